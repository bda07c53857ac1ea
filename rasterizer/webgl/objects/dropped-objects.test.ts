// Objects that a program drops without deleting them.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { inspect } from 'node:util';
import { cachedDataVersionTag } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createCanvas } from '../../index.ts';
import { coverViewport, open, pixels, POSITION, raises, upload, use, useWideVaryings } from '../fixtures/helpers.mjs';

const MIB = 2 ** 20;
const FLAGS_AT_START = cachedDataVersionTag();
const SHOW_TEXTURE = 'uniform sampler2D image; void main() { color = texelFetch(image, ivec2(0), 0); }';

function bindTexture(gl, rgba) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 1, 1);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(rgba));
  return texture;
}

/** Leaves just under 100 of the context's 1,984 MiB. Pages that are never written cost no real memory. */
function nearlyFull(gl = open()) {
  gl.filler = makeBuffer(gl, 1884);
  return gl;
}

/** Asking for more than is free makes the context look for dropped objects. */
function forceCollection(gl) {
  raises(gl, 'OUT_OF_MEMORY', () => upload(gl, gl.COPY_WRITE_BUFFER, 1983.9 * MIB));
}

function makeBuffer(gl, mebibytes) {
  const buffer = upload(gl, gl.ARRAY_BUFFER, mebibytes * MIB);
  gl.bindBuffer(gl.ARRAY_BUFFER, null);
  return buffer;
}

/** Each takes 64 MiB, and returns what the user goes on holding. */
const LARGE = {
  'a buffer': (gl) => void makeBuffer(gl, 64),
  'a texture that a living program has drawn with'(gl) {
    const program = use(gl, POSITION, SHOW_TEXTURE);
    coverViewport(gl);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 4096, 4096);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.bindTexture(gl.TEXTURE_2D, null);
    return program;
  },
  'a renderbuffer and a framebuffer that refer to each other'(gl) {
    const renderbuffer = Object.assign(gl.createRenderbuffer(), { framebuffer: gl.createFramebuffer() });
    gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 4096, 4096);
    gl.bindFramebuffer(gl.FRAMEBUFFER, renderbuffer.framebuffer);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer);
    gl.bindRenderbuffer(gl.RENDERBUFFER, null);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  },
  'a deleted buffer in the vertex array of the last draw'(gl) {
    use(gl);
    gl.bindVertexArray(gl.createVertexArray());
    const buffer = upload(gl, gl.ARRAY_BUFFER, 64 * MIB);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(0);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.bindVertexArray(null);
    gl.deleteBuffer(buffer);
    return buffer;
  },
  'a buffer in a transform feedback object'(gl) {
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, gl.createTransformFeedback());
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, makeBuffer(gl, 64));
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, null);
    gl.bindBuffer(gl.TRANSFORM_FEEDBACK_BUFFER, null);
  },
};

for (const [name, make] of Object.entries(LARGE)) {
  test(`the memory of ${name} is freed without a return to the event loop`, () => {
    const gl = nearlyFull();
    gl.held = make(gl);
    assert.is(gl.getError(), gl.NO_ERROR);
    makeBuffer(gl, 90);
    assert.is(gl.getError(), gl.NO_ERROR);
  });
}

test('a loop that yields, by a microtask or by a task, never runs out, and its new buffers are zeros', async () => {
  for (const pause of [() => null, setImmediate]) {
    const gl = nearlyFull();
    const bytes = new Uint8Array(4);
    for (let frame = 0; frame < 60; frame++) {
      upload(gl, gl.ARRAY_BUFFER, 4 * MIB);
      gl.getBufferSubData(gl.ARRAY_BUFFER, 0, bytes);
      assert.equal([frame, gl.getError(), ...bytes], [frame, gl.NO_ERROR, 0, 0, 0, 0]);
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, Uint8Array.of(1, 2, 3, 4));
      await pause();
    }
  }
});

test('what is bound, attached or queued lasts, with its contents and the properties that the user gave it', () => {
  const gl = open(2, 1);
  const framebuffer = gl.createFramebuffer();
  (() => {
    gl.bindVertexArray(Object.assign(gl.createVertexArray(), { label: 'array' }));
    use(gl, POSITION, SHOW_TEXTURE).label = 'program';
    coverViewport(gl).label = 'corners';
    gl.bindBuffer(gl.ARRAY_BUFFER, null);
    const attached = Object.assign(bindTexture(gl, [9, 8, 7, 6]), { label: 'attached' });
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, attached, 0);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.deleteTexture(attached);
    bindTexture(gl, [1, 2, 3, 4]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    bindTexture(gl, [5, 6, 7, 8]).label = 'bound';
  })();
  // The second of these finds the texture of the queued draw dropped.
  gl.held = [makeBuffer(gl, 200), makeBuffer(gl, 1)];
  for (let count = 0; count < 4; count++) upload(gl, gl.COPY_READ_BUFFER, new Uint8Array(16).fill(255));
  forceCollection(gl);
  for (let count = 0; count < 4; count++) upload(gl, gl.COPY_READ_BUFFER, new Uint8Array(16).fill(255));
  gl.viewport(1, 0, 1, 1);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(pixels(gl, 0, 0, 2, 1), [1, 2, 3, 4, 5, 6, 7, 8]);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  assert.equal(pixels(gl), [9, 8, 7, 6]);
  const objects = [
    ...[gl.VERTEX_ARRAY_BINDING, gl.CURRENT_PROGRAM, gl.TEXTURE_BINDING_2D].map((name) => gl.getParameter(name)),
    gl.getVertexAttrib(0, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
    gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME),
  ];
  assert.is(objects.map(({ label }) => label).join(), 'array,program,bound,corners,attached');
  assert.is(gl.isTexture(objects.at(-1)), false);
  raises(gl, 'INVALID_OPERATION', () => gl.bindTexture(gl.TEXTURE_2D, objects.at(-1)));
});

test('objects of every kind can be collected', async () => {
  const gl = open();
  const references = (() => {
    const program = use(gl);
    const [array, buffer] = [gl.createVertexArray(), coverViewport(gl)];
    gl.bindVertexArray(array);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const query = gl.createQuery();
    gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
    gl.endQuery(gl.ANY_SAMPLES_PASSED);
    const others = ['Sampler', 'Framebuffer', 'Renderbuffer', 'TransformFeedback'].map((kind) => gl[`create${kind}`]());
    const all = [program, ...gl.getAttachedShaders(program), array, buffer, query, bindTexture(gl, [0, 0, 0, 0])];
    gl.bindVertexArray(null);
    coverViewport(gl);
    gl.bindTexture(gl.TEXTURE_2D, null);
    gl.useProgram(null);
    return [...all, ...others, gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)].map((object) => new WeakRef(object));
  })();
  await setImmediate();
  forceCollection(gl);
  assert.equal(references.flatMap((reference) => reference.deref() ?? []).map(String), []);
});

/** Drops four buffers of 20 MiB. After each lies something that a draw needs. */
function scatter(gl) {
  use(gl, POSITION, SHOW_TEXTURE);
  const dropped = [makeBuffer(gl, 20)];
  coverViewport(gl);
  dropped.push(makeBuffer(gl, 20));
  upload(gl, gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 2));
  dropped.push(makeBuffer(gl, 20));
  bindTexture(gl, [1, 2, 3, 4]);
  dropped.push(makeBuffer(gl, 20));
  // The device makes working memory for the first draw.
  gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 0);
  gl.finish();
}

test('the gaps that dropped objects leave are joined, and what lay between them is whole', () => {
  const gl = nearlyFull(open(2, 1));
  scatter(gl);
  upload(gl, gl.PIXEL_UNPACK_BUFFER, Uint8Array.of(5, 6, 7, 8));
  // This overwrites all the places where those things lay.
  gl.held = upload(gl, gl.COPY_WRITE_BUFFER, new Uint8Array(95 * MIB).fill(255));
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0);
  gl.viewport(1, 0, 1, 1);
  gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 0);
  assert.equal([gl.getError(), ...pixels(gl, 0, 0, 2, 1)], [gl.NO_ERROR, 1, 2, 3, 4, 5, 6, 7, 8]);
  const bytes = new Uint8Array(95 * MIB);
  gl.getBufferSubData(gl.COPY_WRITE_BUFFER, 0, bytes);
  assert.ok(Buffer.alloc(bytes.length, 255).equals(bytes));
});

test('a canvas gets its whole size where dropped objects lay', () => {
  const canvas = createCanvas(4096, 1);
  const gl = canvas.getContext('webgl2', { antialias: false, depth: false });
  scatter(nearlyFull(gl));
  canvas.height = 4096;
  assert.equal([gl.drawingBufferWidth, gl.drawingBufferHeight], [4096, 4096]);
});

test('a draw gets the memory of dropped objects', () => {
  const gl = open();
  useWideVaryings(gl);
  makeBuffer(gl, 1980);
  gl.drawArraysInstanced(gl.POINTS, 0, 1, 49152);
  assert.is(gl.getError(), gl.NO_ERROR);
});

test("a collection leaves V8's flags and the user's WeakRefs alone, and heeds no default of util.inspect", () => {
  const gl = nearlyFull();
  const reference = new WeakRef({});
  const defaults = { ...inspect.defaultOptions };
  inspect.defaultOptions = { colors: true, maxArrayLength: 1, numericSeparator: true, breakLength: 1, sorted: true };
  try {
    gl.held = Array.from({ length: 1200 }, (_, at) => upload(gl, gl.COPY_READ_BUFFER, Uint16Array.of(at)));
    for (let count = 0; count < 2; count++) makeBuffer(gl, 64);
  } finally {
    inspect.defaultOptions = defaults;
  }
  assert.is(gl.getError(), gl.NO_ERROR);
  const value = new Uint16Array(1);
  gl.held.forEach((buffer, at) => {
    gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
    gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, value);
    assert.is(value[0], at);
  });
  assert.ok(reference.deref());
  assert.equal([typeof gc, runInNewContext('typeof gc')], ['undefined', 'undefined']);
  assert.is(cachedDataVersionTag(), FLAGS_AT_START);
});

test('outside Node, memory is freed once the engine has reported its objects collected', () => {
  const [{ text }] = buildSync({
    entryPoints: [join(import.meta.dirname, '../../index.ts')],
    bundle: true,
    write: false,
    globalName: 'exactGl',
    define: { process: 'undefined' },
    logLevel: 'error',
  }).outputFiles;
  const input = `${text}
    const gl = exactGl.createCanvas(1, 1).getContext('webgl');
    (async () => {
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, ${1884 * MIB}, gl.STATIC_DRAW);
      for (let frame = 0; frame < 8; frame++) {
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ARRAY_BUFFER, ${20 * MIB}, gl.STATIC_DRAW);
        gc();
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
      console.log(String(gl.getError()));
    })();`;
  assert.is(execFileSync(process.execPath, ['--expose-gc'], { input, encoding: 'utf8' }), '0\n');
});

test.run();
