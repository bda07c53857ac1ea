// Where a context from `createContext` follows headless-gl, and one from a canvas follows a browser.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createCanvas, createContext, WebGL2RenderingContext } from '../../index.ts';
import { capturingWarnings, open, pixels, upload, use } from '../fixtures/helpers.mjs';

const openCanvas = (width, height, options) =>
  createCanvas(width, height).getContext('webgl2', { antialias: false, ...options });

const countLit = (gl) =>
  pixels(gl, 0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight).filter((byte) => byte === 255).length / 4;

test("a canvas's widest line is 1, unless its rules say otherwise", () => {
  for (const [gl, width, widest] of [
    [openCanvas(1, 16), 1, 1],
    [openCanvas(1, 16, { rules: { subpixelBits: 4 } }), 1, 1],
    [openCanvas(1, 16, { rules: { maxLineWidth: 255 } }), 8, 255],
    [open(1, 16), 8, 255],
  ]) {
    use(gl, 'void main() { gl_Position = vec4(gl_VertexID * 2 - 1, 0.05, 0, 1); }');
    gl.lineWidth(8);
    gl.drawArrays(gl.LINES, 0, 2);
    assert.is(countLit(gl), width);
    assert.equal([...gl.getParameter(gl.ALIASED_LINE_WIDTH_RANGE), gl.getParameter(gl.LINE_WIDTH)], [1, widest, 8]);
  }
});

test('a point on a canvas may be wider than 255', () => {
  for (const [gl, width] of [
    [openCanvas(400, 1), 300],
    [open(400, 1), 255],
  ]) {
    use(gl, 'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 300.0; }');
    gl.drawArrays(gl.POINTS, 0, 1);
    assert.is(countLit(gl), width);
  }
});

test('the methods of createContext and of its extensions work detached, each on its own context', () => {
  for (const createWebGL2Context of [false, true]) {
    const [gl, other] = [1, 2].map(() => createContext(1, 1, { createWebGL2Context }));
    const { clearColor, clear, readPixels, getExtension, isContextLost } = gl;
    const { resize } = getExtension('STACKGL_resize_drawingbuffer');
    resize(2, 1);
    clearColor(1, 0, 0, 1);
    clear(gl.COLOR_BUFFER_BIT);
    const pixel = new Uint8Array(4);
    readPixels(1, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    assert.equal([...pixel, ...pixels(other)], [255, 0, 0, 255, 0, 0, 0, 0]);
    assert.throws(() => clearColor(1), /needs 4 arguments/);
    const { destroy } = getExtension('STACKGL_destroy_context');
    destroy();
    assert.equal([isContextLost(), other.isContextLost()], [true, false]);
  }
  const { flush } = openCanvas(1, 1);
  assert.throws(flush, (error) => error instanceof TypeError);
});

test('a detached method serves the context once it is restored', async () => {
  const gl = open();
  const { isContextLost } = gl;
  const { loseContext, restoreContext } = gl.getExtension('WEBGL_lose_context');
  const next = (type) => new Promise((resolve) => gl.canvas.addEventListener(type, resolve));
  gl.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
  loseContext();
  await next('webglcontextlost');
  assert.ok(isContextLost());
  restoreContext();
  await next('webglcontextrestored');
  assert.not(isContextLost());
});

test('a patch of a method stays on its context, and one of the prototype reaches the contexts made after it', () => {
  const { prototype } = WebGL2RenderingContext;
  const { flush } = prototype;
  const [patched, plain, ofCanvas] = [open(), open(), openCanvas(1, 1)];
  patched.flush = () => 'own';
  assert.equal([patched.flush(), plain.flush()], ['own', undefined]);
  prototype.flush = function () {
    flush.call(this);
    return this;
  };
  try {
    const later = open();
    assert.is((0, later.flush)(), later);
    assert.is(ofCanvas.flush(), ofCanvas);
  } finally {
    prototype.flush = flush;
  }
});

test('createContext gives null and the reason when the drawing buffer does not fit', () => {
  const warnings = capturingWarnings(() => {
    assert.is(createContext(16384, 16384), null);
    assert.is(createContext(8192, 8192, { multisample: true }), null);
  });
  assert.is(warnings.length, 2);
  assert.match(warnings[0], /A context of 16384x16384 cannot be made.*2 GiB/);
});

test('a canvas that gets a smaller drawing buffer says so once, and is not saved', () => {
  const canvas = createCanvas(16385, 2);
  const warnings = capturingWarnings(() => (canvas.getContext('webgl'), canvas.present()));
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /16385x2 does not fit, so it is 16384x2/);
  for (const save of [() => canvas.toBuffer(), () => canvas.toDataURL(), () => canvas.toBlob(() => {})])
    assert.throws(save, /cannot be saved.*16385x2 does not fit/);
  canvas.width = 3;
  assert.is(canvas.toBuffer().readUInt32BE(16), 3);
  assert.match(capturingWarnings(() => (canvas.height = 20_000))[0], /3x20000 does not fit, so it is 3x16384/);
  assert.throws(() => canvas.toBuffer(), /3x20000/);
});

test('an antialiased picture can be read whole from a context that is full', () => {
  const [width, height] = [4096, 2100];
  const gl = openCanvas(width, height, { antialias: true, depth: false });
  // Only the rows around the first band's end, at 32 MiB, and the last row are drawn.
  const rows = [2047, 2048, 2099];
  gl.enable(gl.SCISSOR_TEST);
  for (const [at, y] of rows.entries()) {
    gl.scissor(width - 1, y, 1, 1);
    gl.clearColor((at + 1) / 255, 0, 0, 0);
    gl.clear(gl.COLOR_BUFFER_BIT);
  }
  gl.held = upload(gl, gl.ARRAY_BUFFER, 1840 * 2 ** 20);
  const bytes = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  assert.is(gl.getError(), gl.NO_ERROR);
  const lastOfRow = (y) => bytes[4 * (width * y + width - 1)];
  assert.equal([0, 2046, 2049, ...rows].map(lastOfRow), [0, 0, 0, 1, 2, 3]);
});

test.run();
