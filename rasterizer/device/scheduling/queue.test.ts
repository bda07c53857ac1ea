// A pass may still be under way when the next call comes. Whatever needs its pixels must wait for them.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { coverViewport, open, pixels, POSITION, upload, use } from '../../webgl/fixtures/helpers.mjs';
import { pool } from './job-runner.ts';

const SIZE = 256;
const ORANGE = [255, 102, 0, 255];

/** A context whose passes go to the pool, with an orange texture that has only been queued. */
function withQueuedTexture() {
  pool.noteUnsharedTime(1000);
  const gl = open(SIZE, SIZE, { threads: 2, antialias: false });
  coverViewport(gl);
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 3, gl.RGBA8, SIZE, SIZE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const attach = (level) =>
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, level);
  const fill = () => {
    attach(0);
    gl.clearColor(1, 0.4, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
  };
  return { gl, attach, fill };
}

test('a vertex shader samples what was drawn just before', () => {
  const { gl, fill } = withQueuedTexture();
  use(
    gl,
    `uniform sampler2D image; flat out vec4 seen;
    ${POSITION.replace('{', '{ seen = texelFetch(image, ivec2(1), 0);')}`,
    'flat in vec4 seen; void main() { color = seen; }',
  );
  fill();
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(pixels(gl), ORANGE);
});

test('a mip level is complete when it is read, and is made before its source changes', () => {
  for (const changesSource of [false, true]) {
    const { gl, attach, fill } = withQueuedTexture();
    fill();
    gl.finish();
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 1);
    gl.generateMipmap(gl.TEXTURE_2D);
    if (changesSource) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(16));
    attach(1);
    assert.equal(pixels(gl), ORANGE);
  }
});

test('a blit copies what was drawn just before, and its fragments are not counted', () => {
  for (const side of [SIZE, SIZE / 2]) {
    const { gl, fill } = withQueuedTexture();
    fill();
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.blitFramebuffer(0, 0, side, side, 0, 0, SIZE, SIZE, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    use(gl);
    gl.viewport(2, 2, 4, 4);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    assert.equal(pixels(gl), ORANGE);
    const { fragmentsShaded, verticesShaded } = gl.getExtension('EXACT_pipeline_statistics').getStatistics();
    assert.equal([fragmentsShaded, verticesShaded], [16, 3]);
  }
});

test('each queued draw reads its uniform block as it was at the call', () => {
  const gl = open(4, 1, { antialias: false });
  coverViewport(gl);
  use(gl, POSITION, 'uniform Block { vec4 tint; }; void main() { color = tint; }');
  const second = gl.getParameter(gl.UNIFORM_BUFFER_OFFSET_ALIGNMENT);
  const buffer = upload(gl, gl.UNIFORM_BUFFER, new Uint8Array(second + 16));
  const set = (offset, red) => gl.bufferSubData(gl.UNIFORM_BUFFER, offset, Float32Array.of(red / 255));
  const draw = (x, offset) => {
    gl.bindBufferRange(gl.UNIFORM_BUFFER, 0, buffer, offset, 16);
    gl.viewport(x, 0, 1, 1);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
  set(0, 10);
  set(second, 20);
  draw(0, 0);
  draw(1, second);
  draw(2, second);
  set(second, 30);
  draw(3, second);
  set(second, 40);
  assert.equal(
    pixels(gl, 0, 0, 4, 1).filter((_, at) => at % 4 === 0),
    [10, 20, 20, 30],
  );
});

test.run();
