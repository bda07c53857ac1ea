import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext, { createCanvas } from '../../index.ts';
import { spyOn } from '../fixtures/spy.mjs';
import { Batch, IndexBuffer, Shader, VertexBuffer, VertexFormat } from '../index.ts';

const POSITION = new VertexFormat({ position: { type: 'f32', size: 2 } });

function sources(input = 'vec2 position', value = 'position') {
  return {
    vertex: `#version 300 es\nin ${input}; void main() { gl_Position = vec4(vec2(${value}), 0, 1); }`,
    fragment: '#version 300 es\nout lowp vec4 color; void main() { color = vec4(1); }',
  };
}

function open(gl = createContext(2, 2, { createWebGL2Context: true })) {
  return { gl, calls: spyOn(gl), shader: new Shader(gl, sources()) };
}

const cover = () => VertexBuffer.from(POSITION, { position: [-1, -1, 3, -1, -1, 3] }, { name: 'cover' });

function assertDraws(batch, shader) {
  const { gl } = shader;
  const pixel = new Uint8Array(4);
  gl.clear(gl.COLOR_BUFFER_BIT);
  batch.draw(shader);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  assert.equal([...pixel, gl.getError()], [255, 255, 255, 255, gl.NO_ERROR]);
}

test('the cache holds a vertex array for each interface, until its program or a buffer goes', () => {
  const { gl, calls, shader } = open();
  const batch = new Batch('triangles', { vertices: cover() });
  const shaders = [shader, ...[1, 2, 3, 4].map(() => new Shader(gl, sources()))];
  const assertCached = (count) =>
    assert.equal(
      [batch.vertexArrayCount, calls.count('createVertexArray') - calls.count('deleteVertexArray')],
      [count, count],
    );
  for (const each of [...shaders, ...shaders]) assertDraws(batch, each);
  assert.is(calls.count('createVertexArray'), 5);
  assertCached(5);
  shaders[0].release();
  assertCached(4);
  shaders[1].relink({});
  assertCached(3);
  gl.deleteProgram(shaders[2].program);
  assertCached(2);
  const { program } = shaders[3];
  gl.bindAttribLocation(program, 6, 'position');
  gl.linkProgram(program);
  assertCached(1);
  batch.replace({ vertices: cover() });
  assertCached(0);
  assertDraws(batch, shaders[3]);
  assert.throws(() => batch.draw(shaders[0]), /released/);
  assert.throws(() => batch.draw(shaders[2]), /deleted/);
  batch.release();
  assertCached(0);
});

test('wrapping a program again finds its vertex array, and releasing the wrapper keeps the program', () => {
  const { gl, calls, shader } = open();
  const batch = new Batch('triangles', { vertices: cover() });
  for (let frame = 0; frame < 3; frame++) assertDraws(batch, new Shader(gl, shader.program));
  assert.is(calls.count('createVertexArray'), 1);
  new Shader(gl, shader.program).release();
  assertDraws(batch, shader);
});

test('a batch follows its shader into another context, and leaves nothing in the first', () => {
  const [first, second] = [open(), open()];
  const batch = new Batch('triangles', { vertices: cover(), indices: new IndexBuffer([0, 1, 2]) });
  assertDraws(batch, first.shader);
  assertDraws(batch, second.shader);
  assert.equal(
    [batch.vertexArrayCount, first.calls.count('deleteVertexArray'), first.calls.count('deleteBuffer')],
    [1, 1, 2],
  );
  second.gl.getExtension('STACKGL_destroy_context').destroy();
  assertDraws(batch, first.shader);
});

test('a batch still draws after another has taken their buffer to another context', () => {
  const [first, second] = [open(), open()];
  const vertices = cover();
  const [stays, leaves] = [0, 1].map(() => new Batch('triangles', { vertices }));
  vertices.write('position', [0, 0, 0, 0], 0);
  stays.draw(first.shader);
  vertices.write('position', [-1, -1, 3, -1]);
  assertDraws(leaves, second.shader);
  assertDraws(stays, first.shader);
});

test('a batch draws nothing in a lost context, and draws again in the restored one', async () => {
  const canvas = createCanvas(2, 2);
  const { gl, shader } = open(canvas.getContext('webgl2', { antialias: false }));
  const batch = new Batch('triangles', { vertices: cover() });
  assertDraws(batch, shader);
  const extension = gl.getExtension('WEBGL_lose_context');
  canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
  const lost = once(canvas, 'webglcontextlost');
  extension.loseContext();
  batch.draw(shader);
  assert.not(gl.isTexture(cover().bindAsTexture(gl, 'position', 0)));
  await lost;
  await setTimeout();
  const restored = once(canvas, 'webglcontextrestored');
  extension.restoreContext();
  await restored;
  gl.getError();
  assertDraws(batch, shader);
  assert.is(batch.vertexArrayCount, 1);
});

test('a shader can be used while its context is lost, and set up in a handler of its return', async () => {
  const canvas = createCanvas(2, 2);
  canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
  let program;
  canvas.addEventListener('webglcontextrestored', () => (program = shader.program));
  const { gl, shader } = open(canvas.getContext('webgl2', { antialias: false }));
  const extension = gl.getExtension('WEBGL_lose_context');
  extension.loseContext();
  await once(canvas, 'webglcontextlost');
  assert.is(shader.uniform('any'), null);
  await setTimeout();
  extension.restoreContext();
  await once(canvas, 'webglcontextrestored');
  assert.is(shader.program, program);
});

test('an indexed draw passes its known range', () => {
  const { calls, gl, shader } = open();
  const vertices = new VertexBuffer(POSITION, { length: 400 });
  new Batch('points', { vertices, indices: new IndexBuffer([7, 300, 12]) }).draw(shader, { first: 1 });
  assert.equal(calls.all.at(-1), { name: 'drawRangeElements', args: [gl.POINTS, 7, 300, 2, gl.UNSIGNED_SHORT, 2] });
});

test('a batch holds a reference to each of its buffers', () => {
  const [vertices, other] = [cover(), cover()];
  const batch = new Batch('triangles', { vertices });
  assert.is(vertices.references, 2);
  other.release();
  assert.throws(() => batch.replace({ instances: [vertices, other] }), /"cover": it has been released/);
  assert.is(vertices.references, 2);
  batch.release();
  assert.is(vertices.references, 1);
  assert.throws(() => batch.draw(open().shader), /batch: it has been released/);
});

test('misuse names the attribute or buffer, and makes no call that changes anything', () => {
  const { gl, calls, shader } = open();
  const vertices = cover();
  const batch = new Batch('triangles', { vertices });
  const indexed = new Batch('triangles', { vertices, indices: new IndexBuffer([0, 1, 3], { name: 'fan' }) });
  const ofFormat = (position) =>
    new Batch('points', { vertices: new VertexBuffer(new VertexFormat({ position }), { length: 1, name: 'odd' }) });
  const commands = VertexBuffer.from(POSITION, { position: [0, 0] }, { name: 'commands' });
  const instanced = new Batch('points', { instances: { buffer: vertices, divisor: 2 } });
  for (const [misuse, message] of [
    [() => batch.draw(shader, { first: 1, count: 3 }), /needs 4 elements of vertex buffer "cover"/],
    [() => batch.draw(shader, { count: -1 }), /count of a draw is -1/],
    [() => batch.draw(shader.program), /new Shader/],
    [() => indexed.draw(shader), /needs 4 elements of vertex buffer "cover"/],
    [() => indexed.draw(shader, { count: 4 }), /index buffer "fan", which has 3/],
    [() => indexed.drawIndirect(shader, Int32Array.of(2, 1, 0, -1, 0)), /base vertex of -1.*"fan"/],
    [() => instanced.draw(shader, { count: 1, firstInstance: 1, instanceCount: 5 }), /needs 4 elements.*"cover"/],
    [() => instanced.draw(shader), /given a count/],
    [() => batch.draw(new Shader(gl, sources('ivec2 position'))), /"position" of vertex buffer "cover".*ivec2/],
    [() => batch.draw(new Shader(gl, sources('mat2 position', 'position[1]'))), /"position".*mat2/],
    [() => ofFormat({ type: 'u8', fetch: 'integer' }).draw(shader), /"position" of vertex buffer "odd".*vec2/],
    [() => ofFormat({ type: 'u8', fetch: 'integer' }).draw(new Shader(gl, sources('int position'))), /feeds uint/],
    [() => batch.drawIndirect(shader, commands), /indirect buffer "commands": it is too short.*8 bytes.*need 16/],
    [() => indexed.drawIndirect(shader, new Uint32Array(4)), /too short.*need 20/],
    [() => batch.multiDrawIndirect(shader, new Uint32Array(8), { stride: 20 }), /too short.*need 36/],
    [() => batch.multiDrawIndirect(shader, new Uint32Array(8), { stride: 8 }), /stride/],
    [() => batch.drawIndirect(shader, new Uint32Array(8), { offset: 2 }), /multiple of 4/],
    [() => batch.multiDrawIndirect(shader, Uint32Array.of(3, 1, 0, 0, 4, 1, 0, 0)), /"cover"/],
    [() => new Batch('quads'), /"quads"/],
    [() => new Batch('points', { vertex: vertices }), /"vertex"/],
    [() => new Batch('points', { resourceIds: vertices }), /resource ids in vertex buffer "cover"/],
    [() => new Batch('points', { instances: { buffer: vertices, divisor: 0 } }), /divisor of vertex buffer "cover"/],
    [() => shader.relink({ vertex: 'nonsense' }), /vertex shader did not compile/],
    [() => new Shader(createContext(1, 1), sources()), /WebGL 2/],
  ]) {
    assert.throws(misuse, message);
  }
  assert.equal([calls.all, gl.getParameter(gl.CURRENT_PROGRAM)], [[], null]);
  assertDraws(batch, shader);
});

test.run();
