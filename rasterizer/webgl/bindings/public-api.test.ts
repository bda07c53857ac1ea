import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import * as exactGl from '../../index.ts';
import { coverViewport, open, pixels, POSITION, use } from '../fixtures/helpers.mjs';

const { createCanvas, installGlobals, WebGL2RenderingContext, WebGLBuffer } = exactGl;

function clear(gl, ...color) {
  gl.clearColor(...color);
  gl.clear(gl.COLOR_BUFFER_BIT);
}

test('the classes are exported, and become globals only on request', () => {
  const gl = open();
  assert.instance(gl, WebGL2RenderingContext);
  assert.instance(gl.createBuffer(), WebGLBuffer);
  assert.is(String(gl.createFramebuffer()), '[object WebGLFramebuffer]');
  assert.is(WebGL2RenderingContext.TEXTURE_3D, 0x806f);
  assert.not('WebGLBuffer' in globalThis);
  installGlobals();
  const names = Object.keys(exactGl).filter((name) => name.startsWith('WebGL'));
  assert.is(names.length, 17);
  for (const name of names) {
    assert.is(globalThis[name], exactGl[name]);
    assert.is(exactGl[name].prototype[Symbol.toStringTag], name);
    if (name !== 'WebGLContextEvent') assert.throws(() => new exactGl[name](), /Illegal constructor/);
  }
});

test('properties that users put on objects change nothing', () => {
  const gl = open();
  Object.assign(use(gl), { executable: null, deleted: true });
  Object.assign(coverViewport(gl), { size: 2, resource: null });
  gl.canvas = 'mine';
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal([pixels(gl), gl.canvas], [[255, 255, 255, 255], 'mine']);
});

test('a PNG is upright and not premultiplied', async () => {
  for (const [premultipliedAlpha, red] of [
    [true, 85],
    [false, 51],
  ]) {
    const canvas = createCanvas(1, 2);
    const gl = canvas.getContext('webgl', { premultipliedAlpha });
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(0, 0, 1, 1);
    clear(gl, 0.2, 0, 0, 0.6);
    const png = canvas.toBuffer();
    assert.equal([...PNG.sync.read(png).data], [0, 0, 0, 0, red, 0, 0, 153]);
    assert.is(canvas.toDataURL(), `data:image/png;base64,${png.toString('base64')}`);
    const blob = await new Promise((resolve) => canvas.toBlob(resolve));
    assert.ok(png.equals(Buffer.from(await blob.arrayBuffer())));
  }
  assert.throws(() => createCanvas(1, 1).toBuffer('image/gif'), /cannot be saved as image\/gif/);
  assert.is(createCanvas(0, 1).toDataURL(), 'data:,');
});

test('presenting clears the picture unless it is preserved, and the same size never does', () => {
  for (const preserveDrawingBuffer of [false, true]) {
    const canvas = createCanvas(2, 2);
    const gl = canvas.getContext('webgl2', { preserveDrawingBuffer });
    clear(gl, 1, 1, 1, 1);
    canvas.setAttribute('width', '2');
    assert.equal(pixels(gl), [255, 255, 255, 255]);
    canvas.present();
    assert.equal(pixels(gl), new Array(4).fill(preserveDrawingBuffer ? 255 : 0));
  }
});

test('built-in attributes and uniforms are active and have no location', () => {
  const gl = open();
  const program = use(gl, 'void main() { gl_Position = vec4(gl_VertexID) * gl_DepthRange.far; }');
  assert.is(gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES), 1);
  assert.equal({ ...gl.getActiveAttrib(program, 0) }, { name: 'gl_VertexID', type: gl.INT, size: 1 });
  assert.is(gl.getAttribLocation(program, 'gl_VertexID'), -1);
  assert.is(gl.getActiveUniform(program, 1).name, 'gl_DepthRange.far');
  assert.is(gl.getUniformLocation(program, 'gl_DepthRange.far'), null);
});

test('an output that the shader never names keeps its pixels', () => {
  const gl = open();
  clear(gl, 0, 1, 0, 1);
  use(gl, POSITION, 'void main() {}');
  coverViewport(gl);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(pixels(gl), [0, 255, 0, 255]);
});

test('a chain of 2,000 operators draws', () => {
  const gl = open();
  const program = use(
    gl,
    POSITION,
    `uniform int one; void main() { color = vec4(2051 ${'- one '.repeat(2000)}) / 255.0; }`,
  );
  gl.uniform1i(gl.getUniformLocation(program, 'one'), 1);
  coverViewport(gl);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(pixels(gl), [51, 51, 51, 51]);
});

test.run();
