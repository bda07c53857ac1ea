import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { open, pixels, upload, use } from '../../webgl/fixtures/helpers.mjs';

const WIDTH = 8;

test('indices that are drawn again and again give the same, until they or the mode change', () => {
  const gl = open(WIDTH, 1, { antialias: false });
  use(
    gl,
    `void main() { gl_Position = vec4((float(gl_VertexID % ${WIDTH}) + 0.5) / ${WIDTH / 2}.0 - 1.0, 0, 0, 1); gl_PointSize = 1.0; }`,
  );
  const statistics = gl.getExtension('EXACT_pipeline_statistics');
  const drawn = (mode, count) => {
    const before = statistics.getStatistics().verticesShaded;
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawElementsInstanced(gl[mode], count, gl.UNSIGNED_INT, 0, 2);
    const lit = pixels(gl, 0, 0, WIDTH, 1).flatMap((byte, at) => (at % 4 === 0 && byte > 0 ? [at / 4] : []));
    return { lit, shaded: statistics.getStatistics().verticesShaded - before };
  };
  const thrice = (mode, count, expected) => [0, 1, 2].forEach(() => assert.equal(drawn(mode, count), expected));

  // Several batches: 7,001 vertices at pixel 1 that all of them share, and a last one at pixel 5.
  const count = 120_000;
  upload(
    gl,
    gl.ELEMENT_ARRAY_BUFFER,
    Uint32Array.from({ length: count }, (_, i) => (i === count - 1 ? 5 : 1 + WIDTH * (i % 7001))),
  );
  thrice('POINTS', count, { lit: [1, 5], shaded: 2 * 7002 });
  thrice('LINES', count, { lit: [1, 2, 3, 4], shaded: 2 * 7002 });
  thrice('POINTS', 2, { lit: [1], shaded: 4 });
  gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 0, Uint32Array.of(6, 6));
  thrice('POINTS', 2, { lit: [6], shaded: 2 });
});

test.run();
