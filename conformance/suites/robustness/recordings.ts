// Damaged recording files. Each must replay, or be refused with a message that names the line or the call.
import { RestoreError } from '../../../rasterizer/restore.ts';
import { SceneError } from '../../../scene/errors.ts';
import { formatRecording, parseRecording } from '../../../scene/recording/format.ts';
import type { Recording } from '../../../scene/recording/recording.ts';
import { replay } from '../../../scene/recording/replay.ts';
import { closeContext } from '../../../scene/scene.ts';
import { type Random, times } from '../kit/random.ts';
import { Guards, HOSTILE_NUMBERS, isRefusedArgument, open, type Trial } from './trial.ts';

const NUMBER = /(?<=[[,:])-?[\d.]+(?=[\],}])/g;
const WORD = /"@?\w+"/g;
const ODD_VALUES = [
  'null',
  'true',
  '[]',
  '{}',
  '[[0]]',
  '{"text":""}',
  '"__proto__"',
  '"constructor"',
  '"NaN"',
  '1e999',
];

function replaceOne(random: Random, text: string, pattern: RegExp, replacement: string): string {
  const match = random.pick([...text.matchAll(pattern)]) as RegExpExecArray | undefined;
  return match ? text.slice(0, match.index) + replacement + text.slice(match.index + match[0].length) : text;
}

export function mutate(random: Random, text: string): string {
  const at = random.integer(0, text.length);
  const lines = text.split('\n');
  const [first, second] = times(2, () => random.integer(0, lines.length - 1));
  const edits = {
    number: () => replaceOne(random, text, NUMBER, JSON.stringify(random.pick(HOSTILE_NUMBERS))),
    word: () => replaceOne(random, text, WORD, random.pick(text.match(WORD) ?? [''])),
    odd: () => replaceOne(random, text, random.pick([NUMBER, WORD]), random.pick(ODD_VALUES)),
    swap: () => lines.with(first, lines[second]).with(second, lines[first]).join('\n'),
    copy: () => lines.with(first, lines[second]).join('\n'),
    character: () => text.slice(0, at) + String.fromCharCode(random.integer(0, 255)) + text.slice(at + 1),
    cut: () => text.slice(0, at) + text.slice(at + random.pick([1, 20, Infinity])),
  };
  return edits[random.weighted({ number: 8, word: 4, odd: 3, swap: 3, copy: 2, character: 1, cut: 1 })]();
}

/** Says how far a damaged file got, and throws if it finds a fault. */
export function readAndReplay(text: string): string {
  let recording: Recording;
  try {
    recording = parseRecording(text, 'damaged.jsonl');
  } catch (error) {
    const isInternal = /Cannot read prop|is not a function|is not iterable/.test(String(error));
    if (error instanceof SceneError && /^damaged\.jsonl:\d+: /.test(error.message) && !isInternal) return 'refused';
    throw error;
  }
  const gl = open(recording);
  const guards = new Guards(gl, 0xa5);
  try {
    replay(recording, gl);
    gl.finish();
    return 'replayed';
  } catch (error) {
    if (!(error instanceof SceneError)) throw error;
    const { cause } = error;
    if (cause instanceof SceneError || cause instanceof RestoreError || isRefusedArgument(cause))
      return 'refused in replay';
    throw error;
  } finally {
    guards.check();
    closeContext(gl);
  }
}

export const recordingsTrial: Trial = (random, original) => {
  let text = formatRecording(original);
  times(random.integer(1, 3), () => (text = mutate(random, text)));
  return readAndReplay(text);
};
