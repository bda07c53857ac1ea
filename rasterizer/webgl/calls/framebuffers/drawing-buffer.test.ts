// The expected values are Chromium's.
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createCanvas } from '../../../index.ts';
import { capturingWarnings, open, pixels, raises } from '../../fixtures/helpers.mjs';
import { evaluate, openForImages, sampleBytes, texture } from '../../fixtures/images.mjs';

const RED = [255, 0, 0, 255];
const CLEAR = [0, 0, 0, 0];

function fill(gl, ...color) {
  gl.clearColor(...color);
  gl.clear(gl.COLOR_BUFFER_BIT);
}

function canvasWith(format, colorSpace, color, attributes = {}) {
  const gl = createCanvas(1, 1).getContext('webgl2', attributes);
  gl.getExtension('EXT_color_buffer_float');
  gl.drawingBufferStorage(gl[format], 1, 1);
  gl.drawingBufferColorSpace = colorSpace;
  fill(gl, ...color);
  return gl.canvas;
}

const shapeOf = (gl) => [gl.drawingBufferFormat, gl.drawingBufferWidth, gl.drawingBufferHeight];

test('storage has its own size until the canvas gets a new one, and keeps its format then', () => {
  const canvas = createCanvas(8, 8);
  const gl = canvas.getContext('webgl2');
  fill(gl, 1, 0, 0, 1);
  gl.drawingBufferStorage(gl.SRGB8_ALPHA8, 4, 2);
  assert.equal([shapeOf(gl), canvas.width, pixels(gl)], [[gl.SRGB8_ALPHA8, 4, 2], 8, CLEAR]);
  assert.equal([...gl.getParameter(gl.VIEWPORT)], [0, 0, 8, 8]);
  canvas.present();
  assert.equal(shapeOf(gl), [gl.SRGB8_ALPHA8, 4, 2]);
  assert.is(PNG.sync.read(canvas.toBuffer()).width, 4);
  canvas.width = 6;
  assert.equal(shapeOf(gl), [gl.SRGB8_ALPHA8, 6, 8]);
});

test('storage is refused without alpha, without its extension, or with an impossible size', () => {
  const gl = open();
  fill(gl, 1, 0, 0, 1);
  for (const side of [0, -1, 16385]) raises(gl, 'INVALID_VALUE', () => gl.drawingBufferStorage(gl.RGBA8, side, 1));
  for (const id of [gl.RGB8, gl.RGBA, gl.RGBA16F]) raises(gl, 'INVALID_ENUM', () => gl.drawingBufferStorage(id, 1, 1));
  assert.equal([shapeOf(gl), pixels(gl)], [[gl.RGBA8, 4, 4], RED]);
  const opaque = open(1, 1, { alpha: false });
  raises(opaque, 'INVALID_OPERATION', () => opaque.drawingBufferStorage(gl.RGBA8, 1, 1));
  const old = open(1, 1, { createWebGL2Context: false });
  for (const [id, extension] of [
    [gl.SRGB8_ALPHA8, 'EXT_sRGB'],
    [gl.RGBA16F, 'EXT_color_buffer_half_float'],
  ]) {
    raises(old, 'INVALID_ENUM', () => old.drawingBufferStorage(id, 1, 1));
    old.getExtension(extension);
    raises(old, 'NO_ERROR', () => old.drawingBufferStorage(id, 1, 1));
    assert.is(old.drawingBufferFormat, id);
  }
});

test('half floats are read as floats, beyond 0 and 1, from four samples too', () => {
  const gl = canvasWith('RGBA16F', 'srgb', [1.5, 0.5, -0.25, 1]).getContext('webgl2');
  const floats = new Float32Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.FLOAT, floats);
  assert.equal([[...floats], gl.getParameter(gl.SAMPLES), gl.getParameter(gl.RED_BITS)], [[1.5, 0.5, -0.25, 1], 4, 16]);
  capturingWarnings(() => raises(gl, 'INVALID_OPERATION', () => pixels(gl)));
});

test('only a change of colour space clears the buffer', () => {
  const gl = open();
  fill(gl, 1, 0, 0, 1);
  for (const name of ['srgb', 'unknown']) gl.drawingBufferColorSpace = name;
  assert.equal([gl.drawingBufferColorSpace, pixels(gl)], ['srgb', RED]);
  gl.drawingBufferColorSpace = 'display-p3';
  assert.equal([gl.drawingBufferColorSpace, pixels(gl)], ['display-p3', CLEAR]);
});

test('a restored context has its colour space, and plain storage', async () => {
  const canvas = canvasWith('RGBA16F', 'display-p3', CLEAR);
  const gl = canvas.getContext('webgl2');
  const loser = gl.getExtension('WEBGL_lose_context');
  canvas.addEventListener('webglcontextlost', (event) => {
    event.preventDefault();
    setTimeout(() => loser.restoreContext());
  });
  loser.loseContext();
  assert.equal(shapeOf(gl), [0, 0, 0]);
  await new Promise((resolve) => canvas.addEventListener('webglcontextrestored', resolve));
  assert.equal([shapeOf(gl), gl.drawingBufferColorSpace], [[gl.RGBA8, 1, 1], 'display-p3']);
});

const ORANGE = [0.8, 0.3, 0.1, 1];

test('a PNG has the stored colours, and says if they are in Display P3', () => {
  for (const [format, stored] of Object.entries({ SRGB8_ALPHA8: [231, 149, 89, 255], RGBA16F: [204, 76, 25, 255] })) {
    for (const colorSpace of ['srgb', 'display-p3']) {
      const png = canvasWith(format, colorSpace, ORANGE).toBuffer();
      assert.ok(
        PNG.sync.read(png).data.every((level, at) => Math.abs(level - stored[at]) <= 1),
        format,
      );
      assert.is(png.includes('cICP\x0c\x0d\0\x01'), colorSpace === 'display-p3');
    }
  }
});

test('an upload from the canvas is converted to the space that is unpacked to', () => {
  const gl = openForImages();
  const upload = (canvas, unpackColorSpace, format = gl.RGBA8, type = gl.UNSIGNED_BYTE) => {
    texture(gl);
    gl.unpackColorSpace = unpackColorSpace;
    gl.texImage2D(gl.TEXTURE_2D, 0, format, gl.RGBA, type, canvas);
    return (type === gl.FLOAT ? evaluate : sampleBytes)(gl, 'texelFetch(image, ivec2(0), 0)');
  };
  const wide = canvasWith('RGBA8', 'display-p3', [204 / 255, 77 / 255, 26 / 255, 1]);
  assert.equal(upload(wide, 'srgb'), [221, 64, 0, 255]);
  assert.equal(upload(wide, 'display-p3'), [204, 77, 26, 255]);
  const bright = [0.625, 0.25, -0.0625, 0.5];
  assert.equal(upload(canvasWith('RGBA16F', 'srgb', bright), 'srgb', gl.RGBA32F, gl.FLOAT), [1.25, 0.5, -0.125, 0.5]);
  assert.equal(upload(canvasWith('RGBA16F', 'display-p3', [1.2, 0.5, -0.1, 1]), 'srgb'), [255, 111, 0, 255]);
});

test.run();
