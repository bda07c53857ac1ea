// Runs one of the fuzzers of hostile input over a range of seeds.
import { runInNewContext } from 'node:vm';
import { Random } from '../kit/random.ts';
import { callsTrial } from './calls.ts';
import { framesTrial } from './frames.ts';
import { recordingsTrial } from './recordings.ts';
import { shadersTrial } from './shaders.ts';
import { pickRecording } from './trial.ts';

/** `count` is that of a long run. */
export const FUZZERS = {
  shaders: { trial: shadersTrial, count: 100_000 },
  recordings: { trial: recordingsTrial, count: 10_000 },
  frames: { trial: framesTrial, count: 10_000 },
  calls: { trial: callsTrial, count: 10_000 },
};

export type FuzzerName = keyof typeof FUZZERS;

/** A trial takes milliseconds. One that takes this long has hung. */
const TIME_LIMIT_MS = 60_000;
/** Neighbouring seeds damage the same case, since recording it costs more than a trial. */
const SEEDS_PER_CASE = 10;

// Each context that an endless shader loses would say so.
console.warn = () => {};

/** Yields how far each seed's input got, or an error if it found a fault. */
export async function* fuzz(name: FuzzerName, firstSeed: number, count: number): AsyncGenerator<string | Error> {
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const original = await pickRecording(new Random(Math.floor(seed / SEEDS_PER_CASE)));
    const run = (): string => FUZZERS[name].trial(new Random(-1 - seed), original);
    try {
      // Only a script's timeout can end code that never returns to the event loop.
      yield runInNewContext('run()', { run }, { timeout: TIME_LIMIT_MS }) as string;
    } catch (cause) {
      yield new Error(`${name}, seed ${seed}, from ${original.name}`, { cause });
    }
  }
}
