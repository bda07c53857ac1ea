import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../../rasterizer/index.ts';
import { openContext } from '../../../scene/scene.ts';
import { framesOf } from '../../frames.ts';
import { drawingOfRecording } from './replay.ts';

const clearColor = (...args) => ({ call: 'clearColor', args });
const CLEAR = { call: 'clear', args: ['COLOR_BUFFER_BIT'] };

async function opened(start, calls) {
  const surface = { size: [2, 1], webgl2: true, attributes: { antialias: true } };
  const drawing = drawingOfRecording({ name: 'frame', ...surface, start, calls, data: new Map() });
  const gl = openContext(drawing.surface, createContext);
  return { gl, frames: await framesOf(drawing, gl) };
}

test("a timed frame makes the frame's calls, and not those of its start", async () => {
  const { gl, frames } = await opened([clearColor(1, 0, 0, 1)], [CLEAR]);
  frames.draw();
  assert.equal([...frames.image.data], [255, 0, 0, 255, 255, 0, 0, 255]);
  gl.clearColor(0, 1, 0, 1);
  frames.draw();
  assert.equal([...frames.image.data], [0, 255, 0, 255, 0, 255, 0, 255]);
});

test('a page that asks for antialiasing has none, as on headless-gl', async () => {
  const { gl } = await opened([], [CLEAR]);
  assert.is(gl.getParameter(gl.SAMPLES), 0);
});

test('a frame that draws another picture the second time is refused', async () => {
  const error = await opened([clearColor(1, 0, 0, 1)], [CLEAR, clearColor(0, 0, 1, 1)]).catch((thrown) => thrown);
  assert.match(error.message, 'draws another picture when it is repeated');
});

test.run();
