// Draws a recorded frame again and again. It runs in Node and in a page.
import { readColor } from '../../../scene/read-color.ts';
import type { Recording } from '../../../scene/recording/recording.ts';
import { replay } from '../../../scene/recording/replay.ts';
import type { Drawing } from '../../frames.ts';

/** Restores the frame's start and draws it once, which decodes its calls. A timed frame makes only those calls. */
function setUp(recording: Recording, gl: WebGL2RenderingContext): () => void {
  const calls: (() => unknown)[] = [];
  replay(recording, gl, {
    watch(_index, _method, _args, call) {
      calls.push(call);
      return call();
    },
  });
  const drawFrame = (): void => calls.forEach((call) => call());

  // A repeat starts from the state in which the frame ended. A page in a steady animation does the same.
  const first = readColor(gl);
  drawFrame();
  if (readColor(gl).some((byte, at) => byte !== first[at])) {
    throw new Error(`The frame of ${recording.name} draws another picture when it is repeated, so it cannot be timed.`);
  }
  return drawFrame;
}

/** headless-gl ignores `antialias`, so no side is given it. */
export function drawingOfRecording(recording: Recording): Drawing {
  const { size, webgl2, attributes } = recording;
  return {
    surface: { size, webgl2, attributes: { ...attributes, antialias: false } },
    setUp: (gl) => setUp(recording, gl),
  };
}
