// Records scenes that use the canvas and lose the context, on exact-gl itself.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext, { createCanvas } from '../../rasterizer/index.ts';
import { render } from '../render.ts';
import { defineScene } from '../scene.ts';
import { formatRecording, parseRecording } from './format.ts';
import { isRecorded } from './methods.ts';
import { record } from './record.ts';
import { sceneOf } from './replay.ts';

const NO_EXTENSIONS = { capabilities: { extensions: [], limits: {} } };

/** Checks that the scene, its recording and that recording's replay all draw `expected`. */
async function check(draw, expected: number[], options = {}) {
  const scene = defineScene({ name: 'test', size: [1, 2], draw });
  const { recording, frame } = await record(scene, createContext, options);
  const reread = parseRecording(formatRecording(recording), 'test');
  for (const { color } of [frame, await render(scene, createContext), await render(sceneOf(reread), createContext)]) {
    assert.equal([...color], expected);
  }
  return recording.calls.map(({ call }) => call);
}

function fill(gl, ...color: number[]) {
  gl.clearColor(...color.map((byte) => byte / 255));
  gl.clear(gl.COLOR_BUFFER_BIT);
}

/** Leaves the bottom row as it is. */
function fillTop(gl, ...color: number[]) {
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(0, 1, 1, 1);
  fill(gl, ...color);
  gl.disable(gl.SCISSOR_TEST);
}

function show(gl, source) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.blitFramebuffer(0, 0, 1, 2, 0, 0, 1, 2, gl.COLOR_BUFFER_BIT, gl.NEAREST);
}

test("records another WebGL canvas as a texture's source, premultiplied or not", async () => {
  const canvas = createCanvas(1, 2);
  fill(canvas.getContext('webgl2'), 51, 0, 0, 51);
  fillTop(canvas.getContext('webgl2'), 0, 200, 0, 100);
  await check((gl) => show(gl, canvas), [0, 255, 0, 100, 255, 0, 0, 51]);
  const draw = (gl) => {
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    show(gl, canvas);
    assert.is(gl.getParameter(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL), true);
  };
  await check(draw, [51, 0, 0, 51, 0, 200, 0, 100]);
});

test('records a picture in the colour space that it was unpacked to, and one of floats', async () => {
  const inP3 = (gl) => {
    gl.unpackColorSpace = 'display-p3';
    show(gl, { width: 1, height: 2, data: Uint8Array.of(255, 0, 0, 255, 9, 9, 9, 255) });
  };
  await check(inP3, [234, 51, 35, 255, 9, 9, 9, 255]);
  const floats = { width: 1, height: 2, data: Float32Array.of(0.2, 0, 2, 1, 0, 0.4, 0, 1) };
  await check((gl) => show(gl, floats), [51, 0, 255, 255, 0, 102, 0, 255]);
});

test("records the scene's own canvas as a source, and a blank one", async () => {
  const draw = (gl) => {
    fillTop(gl, 1, 2, 3, 255);
    show(gl, gl.canvas);
  };
  await check(draw, [1, 2, 3, 255, 0, 0, 0, 0]);
  await check((gl) => (fill(gl, 9, 9, 9, 9), show(gl, createCanvas(1, 2))), Array(8).fill(0));
});

test('records presenting and every change of size, and no size that stays', async () => {
  const clearing = (gl) => {
    fill(gl, 9, 9, 9, 9);
    gl.canvas.present();
    fillTop(gl, 1, 2, 3, 4);
  };
  await check(clearing, [0, 0, 0, 0, 1, 2, 3, 4]);
  const resizing = (gl) => {
    gl.canvas.setAttribute('height', 1);
    fill(gl, 1, 2, 3, 4);
    gl.canvas.width = 1;
    gl.getExtension('STACKGL_resize_drawingbuffer').resize(1, 1);
  };
  assert.equal(await check(resizing, [1, 2, 3, 4]), ['resize', 'clearColor', 'clear']);
});

test('starts again when a lost context is restored, even if the other side cannot lose one', async () => {
  const draw = async (gl) => {
    const next = (type) => new Promise((heard) => gl.canvas.addEventListener(type, heard));
    const [lifeline, old] = [gl.getExtension('WEBGL_lose_context'), gl.createTexture()];
    fill(gl, 9, 9, 9, 9);
    gl.canvas.addEventListener('webglcontextlost', (event) => {
      event.preventDefault();
      setTimeout(() => lifeline.restoreContext());
    });
    const restored = next('webglcontextrestored');
    lifeline.loseContext();
    await restored;
    gl.bindTexture(gl.TEXTURE_2D, old);
    assert.is(gl.getError(), gl.INVALID_OPERATION);
    fillTop(gl, 1, 2, 3, 4);
  };
  const calls = await check(draw, [0, 0, 0, 0, 1, 2, 3, 4], NO_EXTENSIONS);
  assert.equal(calls, ['enable', 'scissor', 'clearColor', 'clear', 'disable']);
});

test('a scene that fails without an extension gets it, for the other side to refuse', async () => {
  const draw = (gl) => gl.getExtension('WEBGL_multi_draw').multiDrawArraysWEBGL(gl.POINTS, [], 0, [], 0, 0);
  assert.equal(await check(draw, Array(8).fill(0), NO_EXTENSIONS), ['getExtension', 'multiDrawArraysWEBGL']);
});

test('can record every method of both contexts and of all their extensions', () => {
  const missing = [false, true].flatMap((createWebGL2Context) => {
    const gl = createContext(1, 1, { createWebGL2Context });
    const standard = gl.getSupportedExtensions().filter((name) => !/^(EXACT_|STACKGL_destroy)/.test(name));
    return [gl, ...standard.map((name) => gl.getExtension(name))].flatMap((holder) =>
      [holder, Object.getPrototypeOf(holder)]
        .flatMap((level) => Object.getOwnPropertyNames(level))
        .filter((name) => typeof holder[name] === 'function' && !(name in {}) && !/^(get|is)/.test(name))
        .filter((name) => !isRecorded(name)),
    );
  });
  assert.equal(missing, []);
});

test.run();
