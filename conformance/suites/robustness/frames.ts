// Damaged files of captured frames. Their reader also inflates data, and their replay writes images past WebGL's checks.
import { deflateRawSync } from 'node:zlib';
import { HostedCanvas } from '../../../rasterizer/hosted.ts';
import { FrameCapturer } from '../../../scene/capture/frame-capturer.ts';
import { formatRecording } from '../../../scene/recording/format.ts';
import { isDraw } from '../../../scene/recording/methods.ts';
import type { Recording } from '../../../scene/recording/recording.ts';
import { replaySteps } from '../../../scene/recording/replay.ts';
import { closeContext } from '../../../scene/scene.ts';
import { type Random, times } from '../kit/random.ts';
import { mutate, readAndReplay } from './recordings.ts';
import { HOSTILE_NUMBERS, type Trial } from './trial.ts';

const files = new WeakMap<Recording, string>();

/** The frame begins with the recording's last draw, so that its start has what all the others drew. */
function captureLastDraw(recording: Recording): string {
  const { name, size, webgl2, attributes, calls } = recording;
  const canvas = new HostedCanvas(...size, { defer: (action) => action(), warn() {} });
  const gl = canvas.getContext(webgl2 ? 'webgl2' : 'webgl', { ...attributes, threads: 1 }) as WebGL2RenderingContext;
  let frame = 0;
  const capturer = new FrameCapturer(gl, { frameNumber: () => frame });
  const last = calls.findLastIndex(({ call }) => isDraw(call));
  const steps = replaySteps(recording, gl);
  for (let next = 0; steps.next().done !== true; next++) if (next === last) frame++;
  const text = formatRecording(capturer.capture(name, true).recording);
  closeContext(gl);
  return text;
}

/** A few kilobytes that inflate to 4 MiB. */
const BOMB = deflateRawSync(new Uint8Array(4 << 20)).toString('base64');

function mutateLine(random: Random, text: string, pattern: RegExp, change: (line: string) => string): string {
  const lines = text.split('\n');
  const at = random.pick([...lines.keys()].filter((index) => pattern.test(lines[index]))) as number | undefined;
  return at === undefined ? mutate(random, text) : lines.with(at, change(lines[at])).join('\n');
}

function mutateFrame(random: Random, text: string): string {
  const inLine = (pattern: RegExp, change: (line: string) => string) => (): string =>
    mutateLine(random, text, pattern, change);
  const number = JSON.stringify(random.pick(HOSTILE_NUMBERS));
  const edits = {
    anywhere: () => mutate(random, text),
    write: inLine(/^{"start":"(write|addTo|advance)/, (line) => mutate(random, line)),
    image: inLine(/^{"start":"(tex|render|framebuffer|bindFrame)/, (line) => mutate(random, line)),
    length: inLine(/"deflate"/, (line) => line.replace(/"bytes":\d+/, `"bytes":${number}`)),
    stream: inLine(/"deflate"/, (line) => mutate(random, line)),
    bomb: inLine(/"deflate"/, (line) => line.replace(/"deflate":"[^"]*"/, `"deflate":"${BOMB}"`)),
  };
  return edits[random.weighted({ anywhere: 8, write: 5, image: 4, length: 1, stream: 1, bomb: 1 })]();
}

export const framesTrial: Trial = (random, original) => {
  if (!files.has(original)) files.set(original, captureLastDraw(original));
  // With its check, nearly every damaged file would be refused before the replay.
  let text = random.chance(0.9) ? files.get(original)!.replace(/,"check":"\w+"/, '') : files.get(original)!;
  times(random.integer(1, 2), () => (text = mutateFrame(random, text)));
  return readAndReplay(text);
};
