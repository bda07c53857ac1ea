// The limits of docs/reference/limits.md that a context enforces, each at its value and just past it.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createCanvas, createContext } from '../../index.ts';
import { coverViewport, open, pixels, POSITION, raises, use, useWideVaryings } from '../fixtures/helpers.mjs';

const MIB = 2 ** 20;
const WHITE = [255, 255, 255, 255];
const ENDLESS = 'void main() { while (color.x < 1.0) color.y += 1.0; }';

function quietly(action) {
  const { warn } = console;
  console.warn = () => {};
  try {
    return action();
  } finally {
    console.warn = warn;
  }
}

/** Untouched pages cost no real memory, so these buffers are cheap. They last as long as the context. */
function reserve(gl, bytes) {
  const buffer = gl.createBuffer();
  (gl.reserved ??= []).push(buffer);
  gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
  gl.bufferData(gl.COPY_READ_BUFFER, bytes, gl.STATIC_DRAW);
  return gl.getError() === gl.NO_ERROR ? buffer : null;
}

function fillMemory(gl) {
  for (let bytes = 1024 * MIB; bytes >= 1; bytes /= 2) while (reserve(gl, bytes));
}

test('a drawing buffer has sides up to 16384; a canvas holds a longer one to that', () => {
  assert.is(createContext(16384, 1).drawingBufferWidth, 16384);
  assert.throws(() => createContext(16385, 1), /16385x1.*16384/);
  assert.throws(() => open().getExtension('STACKGL_resize_drawingbuffer').resize(1, 16385), /1x16385.*16384/);
  assert.is(quietly(() => createCanvas(16385, 1).getContext('webgl')).drawingBufferWidth, 16384);
});

test('a resize that finds no memory keeps the old size, and a canvas needs room for one buffer only', () => {
  const gl = open();
  fillMemory(gl);
  const resize = () => gl.getExtension('STACKGL_resize_drawingbuffer').resize(16384, 16384);
  for (let attempt = 0; attempt < 2; attempt++) raises(gl, 'OUT_OF_MEMORY', resize);
  raises(gl, 'OUT_OF_MEMORY', () => (gl.canvas.width = 16384));
  assert.equal([gl.canvas.width, gl.drawingBufferWidth], [4, 4]);

  const canvas = createCanvas(64, 64);
  const other = canvas.getContext('webgl2');
  quietly(() => fillMemory(other));
  canvas.present();
  assert.is(other.drawingBufferWidth, 64);
});

test('textures and renderbuffers have their stated sides', () => {
  const gl = open();
  const bytes = [gl.RGBA, gl.UNSIGNED_BYTE, null];
  for (const target of [gl.TEXTURE_2D, gl.TEXTURE_3D, gl.TEXTURE_2D_ARRAY]) gl.bindTexture(target, gl.createTexture());
  gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
  for (const [limit, make] of [
    [16384, (side) => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, 1, 0, ...bytes)],
    [16384, (side) => gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 1, side)],
    [2048, (side) => gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA, side, 1, 1, 0, ...bytes)],
    [2048, (layers) => gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGBA, 1, 1, layers, 0, ...bytes)],
  ]) {
    make(limit);
    raises(gl, 'INVALID_VALUE', () => make(limit + 1));
  }
  raises(gl, 'OUT_OF_MEMORY', () => gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA32F, 16384, 16384, 2048));
  raises(gl, 'INVALID_VALUE', () =>
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, createCanvas(1e6, 1e6)),
  );
});

test('buffers and images have 1984 MiB between them, and a context that they fill still draws', () => {
  const gl = open();
  use(gl);
  coverViewport(gl);
  assert.is(reserve(gl, 1984 * MIB), null);
  assert.ok(reserve(gl, 1983 * MIB));
  fillMemory(gl);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal([pixels(gl), gl.getError()], [WHITE, gl.NO_ERROR]);
});

test('a draw that runs out of memory leaves the context usable', () => {
  const gl = open();
  useWideVaryings(gl);
  coverViewport(gl);
  fillMemory(gl);
  raises(gl, 'OUT_OF_MEMORY', () => gl.drawArraysInstanced(gl.POINTS, 0, 1, 49152));
  use(gl);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal([pixels(gl), gl.getError()], [WHITE, gl.NO_ERROR]);
});

test('images that are replaced under queued draws do not use up the memory', () => {
  const gl = open();
  use(gl, POSITION, 'uniform sampler2D image; void main() { color = 1.0 - texelFetch(image, ivec2(0), 0); }');
  coverViewport(gl);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  reserve(gl, 1960 * MIB);
  for (let frame = 0; frame < 20; frame++) {
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1024, 1024, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
  assert.equal([pixels(gl), gl.getError()], [WHITE, gl.NO_ERROR]);
});

test('a draw has up to 2^28 vertices in all its instances', () => {
  const gl = open();
  use(gl);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, 17, gl.STATIC_DRAW);
  // Two vertices make no triangle, so the draw at the limit is quick.
  gl.drawArraysInstanced(gl.TRIANGLES, 0, 2, 2 ** 27);
  raises(gl, 'OUT_OF_MEMORY', () => gl.drawArrays(gl.POINTS, 0, 2 ** 28 + 1));
  raises(gl, 'OUT_OF_MEMORY', () => gl.drawArraysInstanced(gl.POINTS, 0, 2 ** 31 - 1, 2 ** 31 - 1));
  raises(gl, 'OUT_OF_MEMORY', () => gl.drawElementsInstanced(gl.POINTS, 17, gl.UNSIGNED_BYTE, 0, (2 ** 28 + 1) / 17));
});

test('an invocation has 2^22 loop iterations', () => {
  for (const [passes, isLost] of [
    [2 ** 22 - 1, false],
    [2 ** 22 + 1, true],
  ]) {
    const gl = open(1, 1);
    const body = 'void main() { for (int i = 0; i < passes; i++) color = sqrt(color + 1.0); }';
    gl.uniform1i(gl.getUniformLocation(use(gl, POSITION, `uniform highp int passes; ${body}`), 'passes'), passes);
    coverViewport(gl);
    quietly(() => (gl.drawArrays(gl.TRIANGLES, 0, 3), gl.finish()));
    assert.is(gl.isContextLost(), isLost);
  }
});

test('reading a canvas with an endless shader in its queue loses that context, and no other', () => {
  const reader = open();
  reader.bindTexture(reader.TEXTURE_2D, reader.createTexture());
  const upload = (canvas) =>
    reader.texImage2D(reader.TEXTURE_2D, 0, reader.RGBA, reader.RGBA, reader.UNSIGNED_BYTE, canvas);
  for (const read of [upload, (canvas) => canvas.toBuffer()]) {
    const gl = open(1, 1);
    use(gl, POSITION, ENDLESS);
    coverViewport(gl);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    quietly(() => read(gl.canvas));
    assert.equal([gl.isContextLost(), reader.getError()], [true, reader.NO_ERROR]);
  }
});

test('NaN and infinite texture coordinates read only texels of their texture', () => {
  const gl = open(8, 8);
  const odd = 'float odd(float i) { return uintBitsToFloat(bits[int(i)]); }';
  const program = use(
    gl,
    POSITION,
    `uniform sampler2D image; uniform highp uint bits[8]; ${odd}
    void main() { color = vec4(texture(image, vec2(odd(gl_FragCoord.x), odd(gl_FragCoord.y))).r == 0.0); }`,
  );
  const values = Float32Array.of(NaN, Infinity, -Infinity, 3e38, -3e38, 2 ** 31, -(2 ** 23), -1e-40);
  gl.uniform1uiv(gl.getUniformLocation(program, 'bits'), new Uint32Array(values.buffer));
  coverViewport(gl);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  // The texture is white and all around it is zero, so any other texel that is read alone shows.
  for (const side of [3, 4]) {
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(64).fill(255));
    for (const wrap of [gl.REPEAT, gl.MIRRORED_REPEAT, gl.CLAMP_TO_EDGE]) {
      for (const filter of [gl.NEAREST, gl.LINEAR]) {
        for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, wrap);
        for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
          gl.texParameteri(gl.TEXTURE_2D, name, filter);
        gl.clearColor(1, 1, 1, 1);
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        assert.is(Math.max(...pixels(gl, 0, 0, 8, 8)), 0, `side ${side}, wrap ${wrap}, filter ${filter}`);
      }
    }
  }
});

test.run();
