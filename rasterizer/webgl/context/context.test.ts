import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext, { createCanvas } from '../../index.ts';
import { capturingWarnings, coverViewport, open, pixels, raises, use, POSITION } from '../fixtures/helpers.mjs';

const DOM_TYPES = readFileSync(createRequire(import.meta.url).resolve('typescript/lib/lib.dom.d.ts'), 'utf8');

function declaredMethods(...interfaces) {
  const bodies = interfaces.map((name) => new RegExp(`^interface ${name} \\{[^]*?^\\}`, 'm').exec(DOM_TYPES)[0]);
  const names = bodies.flatMap((body) => [...body.matchAll(/^ {4}(\w+)\(/gm)].map((match) => match[1]));
  // The specification has one more than TypeScript knows.
  return [...new Set([...names, 'drawingBufferStorage'])].sort();
}

function methodsOf(gl) {
  return Object.keys(Object.getPrototypeOf(gl))
    .filter((name) => typeof gl[name] === 'function')
    .sort();
}

test("each version has exactly the methods of TypeScript's interface, on its prototype", () => {
  const base = 'WebGLRenderingContextBase';
  assert.equal(methodsOf(createContext(1, 1)), declaredMethods(base, 'WebGLRenderingContextOverloads'));
  assert.equal(
    methodsOf(open()),
    declaredMethods(base, 'WebGL2RenderingContextBase', 'WebGL2RenderingContextOverloads'),
  );
  assert.is(String(open()), '[object WebGL2RenderingContext]');
  assert.is(createContext(1, 1).constructor.name, 'WebGLRenderingContext');
  assert.is(createContext(1, 1).RGBA32F, undefined);
});

test("createContext has headless-gl's defaults", () => {
  const gl = createContext(3.9, 2);
  assert.equal([gl.drawingBufferWidth, gl.drawingBufferHeight], [3, 2]);
  const { alpha, depth, stencil, antialias, premultipliedAlpha } = gl.getContextAttributes();
  assert.equal([alpha, depth, stencil, antialias, premultipliedAlpha], [true, true, false, false, true]);
  assert.equal([gl.getParameter(gl.DEPTH_BITS), gl.getParameter(gl.STENCIL_BITS)], [24, 0]);
  assert.is(createContext(1, 1, { alpha: false }).getContextAttributes().premultipliedAlpha, false);
  assert.is(createContext(0, 1), null);
  assert.throws(() => createContext(16385, 1), /from 1 to 16384/);
  assert.throws(() => createContext(1, 1, { rules: { subpixelBits: 9 } }), /subpixelBits/);
});

test('require gives the function, with the named exports on it', () => {
  assert.is(createContext.default, createContext);
  assert.is(createContext.createCanvas, createCanvas);
});

test('a canvas keeps one context, and resizing clears it but leaves the viewport', () => {
  const canvas = createCanvas(2, 2);
  const gl = canvas.getContext('webgl2');
  assert.is(canvas.getContext('webgl2'), gl);
  assert.is(canvas.getContext('webgl'), null);
  assert.is(gl.canvas, canvas);
  gl.clearColor(1, 1, 1, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  canvas.width = 5;
  assert.is(gl.drawingBufferWidth, 5);
  assert.equal(pixels(gl), [0, 0, 0, 0]);
  assert.equal([...gl.getParameter(gl.VIEWPORT)], [0, 0, 2, 2]);
});

test('a canvas context explains its errors', () => {
  const gl = createCanvas(1, 1).getContext('webgl');
  assert.match(capturingWarnings(() => gl.lineWidth(0))[0], /INVALID_VALUE in lineWidth/);
});

test('arguments convert as WebIDL says', () => {
  const gl = open();
  gl.viewport('1', 2.9, 2 ** 32 + 3, { valueOf: () => 4 });
  assert.equal([...gl.getParameter(gl.VIEWPORT)], [1, 2, 3, 4]);
  gl.stencilMask(-2);
  assert.is(gl.getParameter(gl.STENCIL_WRITEMASK), 0xfffffffe);
  assert.throws(() => gl.viewport(0, 0, 1), /needs 4 arguments/);
  assert.throws(() => gl.bindBuffer(gl.ARRAY_BUFFER, gl.createTexture()), /Expected a WebGLBuffer/);
  assert.throws(() => gl.compileShader(null), /Expected a WebGLShader/);
});

test('each kind of error is kept once', () => {
  const gl = open();
  gl.enable(0);
  gl.enable(0);
  gl.lineWidth(-1);
  assert.equal([gl.getError(), gl.getError(), gl.getError()], [gl.INVALID_ENUM, gl.INVALID_VALUE, gl.NO_ERROR]);
});

test('extension names match in any case; resize and destroy work', () => {
  const gl = open();
  assert.is(gl.getExtension('stackgl_RESIZE_drawingbuffer'), gl.getExtension('STACKGL_resize_drawingbuffer'));
  assert.is(gl.getExtension('NO_such_extension'), null);
  gl.getExtension('STACKGL_resize_drawingbuffer').resize(7, 3);
  assert.equal([gl.drawingBufferWidth, gl.canvas.height], [7, 3]);
  raises(gl, 'CONTEXT_LOST_WEBGL', () => gl.getExtension('STACKGL_destroy_context').destroy());
  assert.ok(gl.isContextLost());
  raises(gl, 'NO_ERROR', () => gl.clear(-1));
});

test('a buffer that cannot fit is OUT_OF_MEMORY, and keeps its data', () => {
  const gl = open();
  coverViewport(gl);
  raises(gl, 'OUT_OF_MEMORY', () => gl.bufferData(gl.ARRAY_BUFFER, 2 ** 40, gl.STATIC_DRAW));
  assert.is(gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_SIZE), 24);
});

test('an endless shader loses the context, with the reason', () => {
  const gl = open(1, 1);
  use(gl, POSITION, 'uniform float step; void main() { for (float x = 0.; x < 1.; x += step) color += x; }');
  coverViewport(gl);
  let reason = '';
  gl.canvas.addEventListener('webglcontextlost', (event) => (reason = event.statusMessage));
  const [warning] = capturingWarnings(() => {
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.finish();
  });
  assert.ok(gl.isContextLost());
  assert.match(reason, /loop/);
  assert.match(warning, reason);
});

test.run();
