import { setTimeout as nextTask } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext, { createCanvas } from '../../../index.ts';
import { coverViewport, link, open, pixels, raises, upload, use, POSITION } from '../../fixtures/helpers.mjs';

const OPAQUE_WHITE = [255, 255, 255, 255];
const INCOMPLETE = [0, 0, 0, 255];

function ready(gl = open()) {
  use(gl);
  coverViewport(gl);
  return gl;
}

test('all five draw calls draw', () => {
  const gl = ready();
  upload(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(9, 0, 1, 2, 0xffff));
  for (const draw of [
    () => gl.drawArrays(gl.TRIANGLES, 0, 3),
    () => gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 2),
    () => gl.drawElements(gl.TRIANGLES, 4, gl.UNSIGNED_SHORT, 2),
    () => gl.drawElementsInstanced(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 2, 2),
    () => gl.drawRangeElements(gl.TRIANGLES, 0, 0, 3, gl.UNSIGNED_SHORT, 2),
  ]) {
    gl.clear(gl.COLOR_BUFFER_BIT);
    raises(gl, 'NO_ERROR', draw);
    assert.equal(pixels(gl, 3, 3), OPAQUE_WHITE);
  }
});

test('a bad draw raises its error and draws nothing', () => {
  const gl = ready();
  raises(gl, 'INVALID_ENUM', () => gl.drawArrays(7, 0, 3));
  raises(gl, 'INVALID_VALUE', () => gl.drawArrays(gl.TRIANGLES, -1, 3));
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.TRIANGLES, 0, 4));
  raises(gl, 'NO_ERROR', () => gl.drawArrays(gl.TRIANGLES, 100, 0));
  raises(gl, 'INVALID_OPERATION', () => gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 0));
  upload(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 1, 2, 3));
  raises(gl, 'INVALID_OPERATION', () => gl.drawElements(gl.TRIANGLES, 4, gl.UNSIGNED_SHORT, 0));
  raises(gl, 'INVALID_OPERATION', () => gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 1));
  raises(gl, 'INVALID_OPERATION', () => gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 4));
  raises(gl, 'INVALID_VALUE', () => gl.drawRangeElements(gl.TRIANGLES, 1, 0, 3, gl.UNSIGNED_SHORT, 0));

  gl.enable(gl.STENCIL_TEST);
  gl.stencilMaskSeparate(gl.BACK, 1);
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.TRIANGLES, 0, 3));
  gl.disable(gl.STENCIL_TEST);
  gl.enableVertexAttribArray(3);
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.TRIANGLES, 0, 3));
  gl.disableVertexAttribArray(3);

  gl.vertexAttribDivisor(0, 2);
  raises(gl, 'NO_ERROR', () => gl.drawArraysInstanced(gl.TRIANGLES, 0, 30, 6));
  raises(gl, 'INVALID_OPERATION', () => gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 7));
  gl.vertexAttribIPointer(0, 2, gl.INT, 0, 0);
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.TRIANGLES, 0, 3));
  assert.equal(pixels(gl), [0, 0, 0, 0]);
});

test('WebGL 1 has no primitive restart', () => {
  const gl = createContext(1, 1);
  link(gl, 'attribute vec4 p; void main() { gl_Position = p; }', 'void main() { gl_FragColor = vec4(1); }');
  coverViewport(gl);
  upload(gl, gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 2, 255));
  raises(gl, 'INVALID_OPERATION', () => gl.drawElements(gl.TRIANGLES, 4, gl.UNSIGNED_BYTE, 0));
  gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 0);
  assert.equal(pixels(gl), OPAQUE_WHITE);
});

test('a deleted buffer lives on in a vertex array that is not bound', () => {
  const gl = open();
  use(gl);
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  const buffer = coverViewport(gl);
  gl.bindVertexArray(null);
  gl.deleteBuffer(buffer);
  upload(gl, gl.ARRAY_BUFFER, 24);
  gl.bindVertexArray(array);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(pixels(gl), OPAQUE_WHITE);
});

function sampling(width, height) {
  const gl = open(width, height);
  use(
    gl,
    POSITION,
    `uniform sampler2D image; void main() { color = texture(image, gl_FragCoord.xy / vec2(${width}, ${height})); }`,
  );
  coverViewport(gl);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  const sample = () => {
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return pixels(gl, 0, 0, width, height);
  };
  return { gl, sample };
}

test('a texture is sampled only while it is complete', () => {
  const { gl, sample } = sampling(1, 1);
  const define = (level, side) =>
    gl.texImage2D(
      gl.TEXTURE_2D,
      level,
      gl.RGBA,
      side,
      side,
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      new Uint8Array(16).fill(255),
    );
  define(0, 2);
  assert.equal(sample(), INCOMPLETE);
  define(1, 1);
  assert.equal(sample(), OPAQUE_WHITE);
  define(1, 2);
  assert.equal(sample(), INCOMPLETE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 0);
  assert.equal(sample(), OPAQUE_WHITE);
});

test('uploads follow the unpack state', () => {
  const { gl, sample } = sampling(1, 2);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 1, 2);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 2);
  gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 1);
  const texels = Uint8Array.of(9, 9, 9, 9, 255, 100, 0, 51, 9, 9, 9, 9, 1, 2, 3, 255);
  const update = (y, data) => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, y, 1, 2, gl.RGBA, gl.UNSIGNED_BYTE, data);
  update(0, texels);
  assert.equal(sample(), [1, 2, 3, 255, 51, 20, 0, 51]);
  raises(gl, 'INVALID_VALUE', () => update(1, texels));
  raises(gl, 'INVALID_OPERATION', () => update(0, texels.subarray(1)));
  raises(gl, 'INVALID_OPERATION', () =>
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null),
  );
});

function counted(gl, target, vertices = 3) {
  const query = gl.createQuery();
  gl.beginQuery(target, query);
  gl.drawArrays(gl.TRIANGLES, 0, vertices);
  gl.endQuery(target);
  return () => [gl.QUERY_RESULT_AVAILABLE, gl.QUERY_RESULT].map((name) => gl.getQueryParameter(query, name));
}

test('occlusion results come at once from createContext, and in a later task from a canvas', async () => {
  const gl = ready();
  assert.equal(counted(gl, gl.ANY_SAMPLES_PASSED)(), [true, 1]);
  assert.equal(counted(gl, gl.ANY_SAMPLES_PASSED, 0)(), [true, 0]);
  const result = counted(ready(createCanvas(4, 4).getContext('webgl2')), gl.ANY_SAMPLES_PASSED);
  assert.is(result()[0], false);
  await nextTask(0);
  assert.equal(result(), [true, 1]);
});

test('exact counts need their extension, and run beside an occlusion query', () => {
  const gl = ready();
  raises(gl, 'INVALID_ENUM', () => gl.beginQuery(0x8914, gl.createQuery()));
  const statistics = gl.getExtension('EXACT_pipeline_statistics');
  gl.beginQuery(gl.ANY_SAMPLES_PASSED, gl.createQuery());
  raises(gl, 'INVALID_OPERATION', () => gl.beginQuery(gl.ANY_SAMPLES_PASSED_CONSERVATIVE, gl.createQuery()));
  const expected = {
    SAMPLES_PASSED: 16,
    VERTICES_SHADED: 3,
    PRIMITIVES_ASSEMBLED: 1,
    PRIMITIVES_CLIPPED: 1,
    FRAGMENTS_SHADED: 16,
  };
  for (const [name, count] of Object.entries(expected))
    assert.equal(counted(gl, statistics[name])(), [true, count], name);
  assert.is(statistics.getStatistics().samplesPassed, 5 * 16);
});

test.run();
