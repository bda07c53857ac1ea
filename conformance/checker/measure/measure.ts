// Replays a scene on one side, and reads each texture and buffer that has changed just before it is used.
//
// The side under test can then be handed what the reference has there. From that point the two go on from equal inputs, so
// a difference shows once, where it arises, and not again in all that is made from it.
import type { Frame } from '../../../scene/frame.ts';
import type { Call, Recording } from '../../../scene/recording/recording.ts';
import type { BytesStep, Script, Step, TexelsStep } from '../script/steps.ts';
import { Unjudged } from '../tolerances.ts';
import { Insertions } from './insertions.ts';
import { interleaved } from './packing.ts';

/** Replays a recording on one side. */
export type Replay = (recording: Recording) => Promise<Frame>;

export type MeasuredStep = TexelsStep | BytesStep;

/** The words of each of a step's regions. A buffer has one region, whose last word may be padded. */
export type Words = Uint32Array[];

export interface Measurement {
  /** Its draws and observations are the scene's own, and numbered as in the scene. */
  frame: Frame;
  /** What the side made. */
  made: Map<MeasuredStep, Words>;
  /** What it went on with, where that is something else. */
  handed: Map<MeasuredStep, Words>;
}

export interface Plan {
  handOver?: Map<MeasuredStep, Words>;
  /** Whether the frame is to have counts, depth and stencil. */
  isWhole?: boolean;
  /** Draws that are not made. */
  without?: ReadonlySet<Step>;
  /** The replay ends after this step. */
  last?: Step;
}

/** Of all that is read on a side. */
const MOST_BYTES = 2 ** 30;

/** A program that is deleted while in use goes as soon as another is used, as a measurement does. */
const isLeftOut = ({ call }: Call): boolean => call === 'deleteProgram';

const padded = (bytes: Uint8Array): Uint8Array => {
  const whole = new Uint8Array(4 * Math.ceil(bytes.length / 4));
  whole.set(bytes);
  return whole;
};

export const areEqual = (ours: Words, theirs: Words): boolean =>
  ours.every((words, at) => Buffer.from(words.buffer).equals(Buffer.from(theirs[at].buffer)));

export async function measure(
  { recording, steps }: Script,
  replay: Replay,
  { handOver, isWhole, without, last }: Plan = {},
): Promise<Measurement> {
  const insertions = new Insertions(recording);
  const reads = { made: new Map<MeasuredStep, Call[][]>(), handed: new Map<MeasuredStep, Call[][]>() };
  const skipped = new Set([...(without ?? [])].map(({ index }) => index));
  /** The number that each of the scene's calls has in the scene. */
  const numbers = new Map<Call, number>();
  let next = 0;
  const copyUpTo = (end: number): void => {
    for (; next < end; next++) {
      const call = { ...recording.calls[next] };
      if (!skipped.has(next) && !isLeftOut(call)) insertions.calls.push(call);
      numbers.set(call, next);
    }
  };
  const read = (step: MeasuredStep): Call[][] =>
    step.kind === 'texels' ? insertions.readTexels(step) : [[insertions.readBytes(step)]];
  const write = (step: MeasuredStep, words: Words): boolean => {
    if (step.kind === 'texels') return insertions.writeTexels(step, words);
    insertions.writeBytes(step, new Uint8Array(words[0].buffer, 0, step.size));
    return true;
  };

  for (const step of last === undefined ? steps : steps.slice(0, steps.indexOf(last) + 1)) {
    if (step.kind !== 'texels' && step.kind !== 'bytes') continue;
    copyUpTo(step.index);
    // An error is put down to the next call that is looked at, and one of the scene's must not spoil a read.
    insertions.calls.push({ call: 'checkFramebufferStatus', args: ['FRAMEBUFFER'] });
    reads.made.set(step, read(step));
    // Whether the upload worked is not taken on trust.
    if (handOver?.has(step) && write(step, handOver.get(step)!)) reads.handed.set(step, read(step));
  }
  copyUpTo(last === undefined ? recording.calls.length : last.index + Number(last.kind === 'read'));
  const size = [...reads.made.values()]
    .flat(2)
    .reduce((sum, { args }) => sum + (args.at(-1) as { zeros: number }).zeros, 0);
  if (size > MOST_BYTES)
    throw new Unjudged(`it would have to read ${size} bytes of textures, and the limit is ${MOST_BYTES}`);

  const calls = [...insertions.prelude, ...insertions.calls];
  const frame = await replay({
    ...recording,
    name: `${recording.name} (measured)`,
    calls,
    data: insertions.data,
    readsOnly: !isWhole,
  });
  const observed = new Map(frame.observations.map((observation) => [calls[observation.call], observation]));
  const bytesFrom = (call: Call): Uint8Array => {
    const value = observed.get(call)?.value;
    if (value instanceof Uint8Array) return value.length % 4 === 0 ? value : padded(value);
    throw new Unjudged(`reading a texture or a buffer failed at ${call.call}, with ${value ?? 'no answer'}`);
  };
  const [made, handed] = [reads.made, reads.handed].map(
    (all) =>
      new Map([...all].map(([step, regions]) => [step, regions.map((planes) => interleaved(planes.map(bytesFrom)))])),
  );
  const own = <Entry extends { call: number }>(entries: Entry[]): Entry[] =>
    entries
      .filter(({ call }) => numbers.has(calls[call]))
      .map((entry) => ({ ...entry, call: numbers.get(calls[entry.call])! }));
  return { frame: { ...frame, draws: own(frame.draws), observations: own(frame.observations) }, made, handed };
}
