// The stages together, through the WebGL API, against arithmetic alone.
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from './index.ts';
import { link } from './webgl/fixtures/helpers.mjs';

const SIZE = 128;

/** A context whose draws add 1 to red wherever they cover a sample. Positions are window x and y. */
function counter(options = {}) {
  const gl = createContext(SIZE, SIZE, { createWebGL2Context: true, ...options });
  link(
    gl,
    `attribute vec3 p; void main() { gl_Position = vec4(p.xy / ${SIZE / 2}.0 - 1.0, 0, 1); gl_PointSize = p.z; }`,
    'void main() { gl_FragColor = vec4(1.0 / 255.0); }',
  );
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);

  const hits = (mode, points, indices = points.map((_, i) => i), instances = 1) => {
    gl.bufferData(
      gl.ARRAY_BUFFER,
      new Float32Array(points.flatMap(([x, y, size = 1]) => [x, y, size])),
      gl.STREAM_DRAW,
    );
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(indices), gl.STREAM_DRAW);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawElementsInstanced(gl[mode], indices.length, gl.UNSIGNED_INT, 0, instances);
    const pixels = new Uint8Array(4 * SIZE * SIZE);
    gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels.filter((_, i) => i % 4 === 0);
  };
  return { hits, statistics: () => gl.getExtension('EXACT_pipeline_statistics').getStatistics() };
}

const { hits } = counter();
const covered = (counts) =>
  [...counts.keys()].filter((i) => counts[i] > 0).map((i) => [i % SIZE, Math.floor(i / SIZE)]);
const picture = (test) =>
  Uint8Array.from({ length: SIZE * SIZE }, (_, i) => Number(test(i % SIZE, Math.floor(i / SIZE))));
const onGrid = (steps) => fc.integer({ min: 0, max: SIZE * steps }).map((n) => n / steps);
const point = (steps) => fc.tuple(onGrid(steps), onGrid(steps));

/** A grid of cells, each cut in two, that reaches `margin` past every side. */
function mesh(cells, margin, jitter) {
  const step = (SIZE + 2 * margin) / cells;
  const points = [];
  const indices = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const at = points.push([column, row].map((n) => n * step - margin + (n % cells === 0 ? 0 : jitter()))) - 1;
      if (row < cells && column < cells)
        indices.push(at, at + 1, at + cells + 1, at + 1, at + cells + 1, at + cells + 2);
    }
  }
  return { points, indices };
}

test('a mesh covers each sample once, with its vertices on samples or between them, clipped or not', () => {
  const shifts = fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 162, maxLength: 162 });
  fc.assert(
    fc.property(shifts, fc.constantFrom(0.5, 0.37), fc.constantFrom(0, 24), (steps, unit, margin) => {
      const left = [...steps];
      const { points, indices } = mesh(8, margin, () => left.pop() * unit);
      assert.ok(hits('TRIANGLES', points, indices).every((count) => count === 1));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a triangle covers the samples that its edge functions and the fill rule give', () => {
  for (const horizontalEdge of ['bottom', 'top']) {
    const context = counter({ rules: { horizontalEdge } });
    fc.assert(
      fc.property(
        fc.constantFrom(2, 256).chain((steps) => fc.tuple(point(steps), point(steps), point(steps))),
        (corners) => {
          const [a, b, c] = corners;
          const sign = Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]));
          const isInside = (p, q, x, y) => {
            const [dx, dy] = [sign * (q[0] - p[0]), sign * (q[1] - p[1])];
            const side = dx * (y + 0.5 - p[1]) - dy * (x + 0.5 - p[0]);
            return (
              side > 0 || (side === 0 && (dy < 0 || (dy === 0 && (horizontalEdge === 'bottom' ? dx > 0 : dx < 0))))
            );
          };
          const expected = picture((x, y) => isInside(a, b, x, y) && isInside(b, c, x, y) && isInside(c, a, x, y));
          assert.equal(covered(context.hits('TRIANGLES', corners)), covered(expected));
        },
      ),
      { seed: 2, numRuns: 60 },
    );
  }
});

test('a point covers the samples in its square', () => {
  fc.assert(
    fc.property(point(4), fc.integer({ min: 0, max: 80 }), ([px, py], halves) => {
      const half = Math.max(halves / 2, 1) / 2;
      const within = (sample, centre) => sample + 0.5 >= centre - half && sample + 0.5 < centre + half;
      assert.equal(
        hits('POINTS', [[px, py, halves / 2]]),
        picture((x, y) => within(x, px) && within(y, py)),
      );
    }),
    { seed: 3, numRuns: 60 },
  );
});

test('a line between pixel centres has one pixel a step, with its first and without its last', () => {
  const pixel = fc.tuple(fc.nat(SIZE - 1), fc.nat(SIZE - 1));
  fc.assert(
    fc.property(pixel, pixel, (start, end) => {
      const major = Math.abs(end[0] - start[0]) >= Math.abs(end[1] - start[1]) ? 0 : 1;
      const length = end[major] - start[major];
      const pixels = covered(
        hits(
          'LINES',
          [start, end].map(([x, y]) => [x + 0.5, y + 0.5]),
        ),
      );
      const steps = pixels.map((p) => Math.abs(p[major] - start[major])).sort((a, b) => a - b);
      assert.equal(steps, [...Array(Math.abs(length)).keys()]);
      for (const p of pixels) {
        const ideal = start[1 - major] + ((end[1 - major] - start[1 - major]) * (p[major] - start[major])) / length;
        assert.ok(Math.abs(p[1 - major] - ideal) <= 0.51);
      }
    }),
    { seed: 4, numRuns: 200 },
  );
});

test('a steep strip leaves no gap at a joint that is level with a pixel centre, going down or up', () => {
  const strip = [
    [3.25, 14.2],
    [4.25, 8.5],
    [5.1, 1.8],
  ];
  for (const points of [strip, strip.toReversed()]) {
    const rows = covered(hits('LINE_STRIP', points)).map(([, y]) => y);
    assert.equal(
      rows.filter((y) => y > 5 && y < 12).sort((a, b) => a - b),
      [6, 7, 8, 9, 10, 11],
    );
  }
});

test('a draw longer than the queue shades each vertex once an instance and loses no primitive', () => {
  const context = counter();
  const { points, indices } = mesh(256, 0, () => 0);
  assert.ok(context.hits('TRIANGLES', points, indices, 2).every((count) => count === 2));
  assert.equal(context.statistics(), {
    verticesShaded: 2 * 257 * 257,
    primitivesAssembled: 2 * 2 * 256 * 256,
    primitivesClipped: 0,
    primitivesCulled: 0,
    fragmentsShaded: 2 * SIZE * SIZE,
    samplesPassed: 2 * SIZE * SIZE,
  });
});

test.run();
