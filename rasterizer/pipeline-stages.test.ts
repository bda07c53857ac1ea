import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assemble, clip, coverage, facing, polygonOffset, toWindow } from './pipeline.ts';

test('assembly follows the specification in each mode, by name or by enum', () => {
  assert.equal(assemble('TRIANGLES', 7), [
    [0, 1, 2],
    [3, 4, 5],
  ]);
  assert.equal(assemble(5, 5), [
    [0, 1, 2],
    [2, 1, 3],
    [2, 3, 4],
  ]);
  assert.equal(assemble('TRIANGLE_FAN', [9, 8, 7, 6]), [
    [9, 8, 7],
    [9, 7, 6],
  ]);
  assert.equal(assemble('LINE_LOOP', Uint8Array.of(0, 1, 2, 255, 3, 4), { restartIndex: 255 }), [
    [0, 1],
    [1, 2],
    [2, 0],
    [3, 4],
    [4, 3],
  ]);
  assert.equal([assemble('POINTS', 2), assemble('LINES', 0)], [[[0], [1]], []]);
});

test('clipping cuts positions and varyings at the same place', () => {
  const inside = [
    [0, 0, 0, 1, 10],
    [1, 0, 0, 1, 20],
    [0, 1, 0, 1, 30],
  ];
  assert.equal(clip(inside), inside);
  assert.equal(clip(inside.with(0, [0, 0, -2, 1, 10])), [
    [0.5, 0, -1, 1, 15],
    inside[1],
    inside[2],
    [0, 0.5, -1, 1, 20],
  ]);
  assert.equal(
    clip([
      [0, 0, 0, 1],
      [4, 2, 0, 1],
    ]),
    [
      [0, 0, 0, 1],
      [1, 0.5, 0, 1],
    ],
  );
  assert.equal(
    [clip([[0, 0, 2, 1]]), clip([[0, 0, 1, 1]]), clip(inside.map((v) => v.with(2, 2)))],
    [[], [[0, 0, 1, 1]], []],
  );
});

test('the viewport, facing and polygon offset follow their formulas', () => {
  assert.equal(toWindow([1, -1, 1, 2], [10, 20, 100, 40], { depthRange: [0, 0.5] }), [85, 30, 0.375]);
  const triangle = [
    [0, 0, 0],
    [4, 0, 0.5],
    [0, 4, 0.25],
  ];
  assert.equal(
    [facing(triangle), facing(triangle.toReversed()), facing(triangle, { frontFace: 'CW' })],
    ['front', 'back', 'back'],
  );
  assert.is(
    facing([
      [0, 0],
      [4, 0],
      [2, 0.001],
    ]),
    null,
  );
  assert.is(polygonOffset(triangle, 3, 0), (3 * 0.5) / 4);
  assert.is(polygonOffset(triangle, 0, 1, { depthBits: 32 }), 2 ** -24);
});

test('a triangle covers the samples that its edge functions say, across tiles', () => {
  const corner = fc.tuple(fc.integer({ min: -20, max: 150 }), fc.integer({ min: -20, max: 150 }));
  fc.assert(
    fc.property(fc.array(corner, { minLength: 3, maxLength: 3 }), (corners) => {
      const covered = new Set(coverage(corners, { size: [130, 130] }).map(([x, y]) => y * 130 + x));
      for (let at = 0; at < 130 * 130; at++) {
        const [x, y] = [(at % 130) + 0.5, Math.floor(at / 130) + 0.5];
        const side = ([x0, y0], [x1, y1]) => Math.sign((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0));
        const sides = [side(corners[0], corners[1]), side(corners[1], corners[2]), side(corners[2], corners[0])];
        if (!sides.includes(0) && covered.has(at) !== (Math.abs(sides[0] + sides[1] + sides[2]) === 3)) return false;
      }
      return true;
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a point covers its square, and a line leaves out its last pixel', () => {
  assert.equal(coverage([[3, 3]], { pointSize: 2 }), [
    [2, 2],
    [3, 2],
    [2, 3],
    [3, 3],
  ]);
  assert.equal(
    coverage([
      [0.5, 1.5],
      [3.5, 1.5],
    ]),
    [
      [0, 1],
      [1, 1],
      [2, 1],
    ],
  );
});

test('arguments of the wrong shape are refused in words', () => {
  assert.throws(() => assemble('QUADS', 4), /Use one of POINTS/);
  assert.throws(() => assemble('LINES', [0, 1.5]), /whole numbers/);
  assert.throws(() => clip([[0, 0, 0]]), /\[x, y, z, w\]/);
  assert.throws(
    () =>
      clip([
        [0, 0, 0, 1],
        [0, 0, 0, 1, 5],
      ]),
    /same number of varyings/,
  );
  assert.throws(() => toWindow([1, 1, 1, 0], [0, 0, 8, 8]), /no window coordinates/);
  assert.throws(
    () =>
      facing([
        [0, 0],
        [1, 1],
      ]),
    /3 vertices/,
  );
  assert.throws(() => coverage([[NaN, 0]]), /Clip the primitive first/);
});

test.run();
