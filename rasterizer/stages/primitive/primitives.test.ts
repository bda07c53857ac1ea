import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { initialRasterState } from '../../core/descriptions/initial.ts';
import { DEFAULT_RULES } from '../../core/descriptions/rules.ts';
import { GL } from '../../core/formats/enums.ts';
import { PRIMITIVE, TILE_LIST, VERTEX } from '../../core/layouts/records.ts';
import { geometryRoutinesOn } from '../../device/cache/geometry-modules.ts';
import { Heap } from '../../device/memory/heap.ts';
import { Arena } from '../../device/memory/arena.ts';
import { Binner } from '../../device/scheduling/binner.ts';
import { JobRunner } from '../../device/scheduling/job-runner.ts';
import { clipLine, clipTriangle, MAX_CORNERS } from './clip.ts';
import { PrimitiveBuffer } from './primitive-buffer.ts';
import { GeometrySettings } from './settings.ts';

const SIZE = 512;
const STRIDE = VERTEX.size / 4 + 4;
const views = new Heap();
const geometry = geometryRoutinesOn(views);
const FIRST = views.allocate(1 << 16, 'any').address / 4;

/** Vertices at the given clip coordinates, each with a copy of them as its four varyings. */
function scene(positions, raster = {}, depthBits = 24, kind = 'triangle') {
  const state = { ...initialRasterState(SIZE, SIZE), ...raster };
  const settings = new GeometrySettings(kind, state, { width: SIZE, height: SIZE, depthBits }, DEFAULT_RULES);
  const out = Object.assign(new PrimitiveBuffer(geometry, FIRST + 1024, 4096), {
    vertexWords: STRIDE,
    interpolated: 4,
  });
  const vertices = new Int32Array(MAX_CORNERS);
  positions.forEach((position, i) => {
    vertices[i] = FIRST + i * STRIDE;
    for (const field of [VERTEX.clip, VERTEX.size]) views.f32.set(position, vertices[i] + field / 4);
  });
  geometry.classify(settings, FIRST, positions.length, STRIDE);
  return { settings, out, vertices };
}

const field = (vertex, offset) => [...views.f32.subarray(vertex + offset / 4, vertex + offset / 4 + 4)];
const number = (min, max) => fc.integer({ min: min * 1000, max: max * 1000 }).map((n) => Math.fround(n / 1000));
const position = fc.tuple(number(-3, 3), number(-3, 3), number(-3, 3), number(-1, 3));
const inside = ([x, y, z, w], margin) => Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= w + margin;

test('clipped vertices lie inside the volume, and carry their varyings with them', () => {
  let checked = 0;
  fc.assert(
    fc.property(fc.array(position, { minLength: 2, maxLength: 3 }), (positions) => {
      const { settings, out, vertices } = scene(positions);
      const count =
        positions.length === 3 ? clipTriangle(out, settings, vertices) : 2 * clipLine(out, settings, vertices);
      for (const vertex of vertices.subarray(0, count)) {
        assert.ok(inside(field(vertex, VERTEX.clip), 1e-5));
        assert.equal(field(vertex, VERTEX.size), field(vertex, VERTEX.clip));
        checked++;
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
  assert.ok(checked > 1000);
});

test('clipping keeps every part of a triangle that is inside the volume', () => {
  const weight = fc.integer({ min: 1, max: 9 });
  let checked = 0;
  fc.assert(
    fc.property(fc.tuple(position, position, position), fc.tuple(weight, weight, weight), (positions, weights) => {
      const point = [0, 1, 2, 3].map((axis) => positions.reduce((sum, p, i) => sum + p[axis] * weights[i], 0));
      if (!inside(point, -0.1)) return;
      const { settings, out, vertices } = scene(positions);
      const corners = [...vertices.subarray(0, clipTriangle(out, settings, vertices))].map((v) =>
        field(v, VERTEX.window),
      );
      const [x, y] = point.map((value) => ((value / point[3] + 1) * SIZE) / 2);
      const sides = corners.map(([x0, y0], i) => {
        const [x1, y1] = corners[(i + 1) % corners.length];
        return (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0);
      });
      assert.ok(corners.length >= 3 && (sides.every((side) => side > -1) || sides.every((side) => side < 1)));
      checked++;
    }),
    { seed: 2, numRuns: 3000 },
  );
  assert.ok(checked > 100);
});

test('a triangle with a vertex that is not finite, or at the eye, is dropped', () => {
  for (const bad of [
    [NaN, 0, 0, 1],
    [0, Infinity, 0, 1],
    [0, 0, 0, 0],
    [0, 0, 0, NaN],
  ]) {
    const { settings, out, vertices } = scene([bad, [0.5, 0, 0, 1], [0, 0.5, 0, 1]]);
    assert.is(clipTriangle(out, settings, vertices), 0, String(bad));
  }
});

test('the viewport and the depth range map the clip volume', () => {
  scene([[-1, 0.5, 1, 2]], { viewport: { x: 10, y: 20, width: 100, height: 40 }, depthNear: 0.25, depthFar: 0.75 });
  assert.equal(field(FIRST, VERTEX.window), [35, 45, 0.625, 0.5]);
});

test('a half subpixel goes to the even neighbour for triangles, and away from zero for lines and points', () => {
  const ties = [-1.5, -0.5, 0.5, 1.5, 2.5].map((subpixels) => ((0.5 + subpixels / 256) * 2) / SIZE - 1);
  const snapped = (kind, read) =>
    ties.map((x) => {
      const {
        settings,
        out,
        vertices: [vertex],
      } = scene([[x, 0, 0, 1]], {}, 24, kind);
      views.f32[vertex + VERTEX.pointSize / 4] = 2;
      if (kind === 'point') geometry.setUpOne(out, settings, vertex, vertex, vertex, vertex);
      return views.i32[read(vertex, out.start)];
    });
  assert.equal(
    snapped('triangle', (vertex) => vertex + VERTEX.snappedX / 4),
    [-2, 0, 0, 2, 2],
  );
  // A point's left side is a pixel from its centre.
  const leftSides = snapped('point', (_, record) => record + PRIMITIVE.cornersX / 4);
  assert.equal(
    leftSides.map((left) => left + 256),
    [-2, -1, 1, 2, 3],
  );
});

test('culling follows the winding, frontFace and cullFace', () => {
  const triangle = [
    [0, 0, 0, 1],
    [1, 0, 0, 1],
    [0, 1, 0, 1],
  ];
  for (const frontFace of [GL.CCW, GL.CW]) {
    for (const cullFace of [GL.FRONT, GL.BACK, GL.FRONT_AND_BACK]) {
      for (const winding of [GL.CCW, GL.CW]) {
        const raster = { cullEnabled: true, cullFace, frontFace };
        const { settings, out, vertices } = scene(winding === GL.CCW ? triangle : triangle.toReversed(), raster);
        const isKept = geometry.setUpOne(out, settings, ...vertices.subarray(0, 3), 0);
        assert.is(isKept, cullFace === (winding === frontFace ? GL.BACK : GL.FRONT));
        if (isKept) assert.is(views.i32[out.start + PRIMITIVE.frontFacing / 4], winding === frontFace ? -1 : 0);
      }
    }
  }
});

test('polygon offset is factor * slope + units * step', () => {
  // Window depth rises by 1/4 over 256 pixels in x, and by 1/8 in y.
  const triangle = [
    [0, 0, 0, 1],
    [1, 0, 0.5, 1],
    [0, 1, 0.25, 1],
  ];
  const offset = (polygonOffsetFactor, polygonOffsetUnits, bits) => {
    const { settings, vertices } = scene(
      triangle,
      { polygonOffsetFill: true, polygonOffsetFactor, polygonOffsetUnits },
      bits,
    );
    return geometry.polygonOffset(settings, ...vertices.subarray(0, 3));
  };
  assert.is(offset(3, 0, 24), 3 / 1024);
  assert.is(offset(0, -5, 24), Math.fround(-10 / 0xffffff));
  assert.is(offset(0, 1, 16), Math.fround(2 / 0xffff));
  assert.is(offset(1, 4, 32), 1 / 1024 + 4 * 2 ** -24);
});

test('binning lists a triangle in every tile that holds a point of it, in drawing order', () => {
  const [arena, jobRunner] = [new Arena(views), new JobRunner(views, 1)];
  const corner = fc.tuple(number(-1, 1), number(-1, 1), fc.constant(0), fc.constant(1));
  fc.assert(
    fc.property(fc.tuple(corner, corner, corner), (positions) => {
      const { settings, out, vertices } = scene(positions);
      for (let i = 0; i < 2; i++) geometry.setUpOne(out, settings, ...vertices.subarray(0, 3), 0);
      const binner = new Binner(views, arena, jobRunner, 2, { width: SIZE, height: SIZE });
      assert.is(binner.add(out.start, out.end), out.end);
      const { lists, count } = binner.sort();
      const byTile = [];
      for (let list = lists; list < lists + count * TILE_LIST.size; list += TILE_LIST.size) {
        const [tile, start, end] = ['tile', 'start', 'end'].map((name) => views.i32[(list + TILE_LIST[name]) / 4]);
        byTile[tile] = [...views.i32.subarray(start / 4, end / 4)];
      }
      const [a, b, c] = [0, 1, 2].map((i) => field(vertices[i], VERTEX.window));
      const side = (p, q, x, y) => Math.sign((q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]));
      for (let y = 0.5; y < SIZE; y += 7) {
        for (let x = 0.5; x < SIZE; x += 7) {
          if (Math.abs(side(a, b, x, y) + side(b, c, x, y) + side(c, a, x, y)) < 3) continue;
          assert.equal(byTile[(y >> 6) * 8 + (x >> 6)], [4 * out.start, 4 * out.start + PRIMITIVE.size]);
        }
      }
    }),
    { seed: 3 },
  );
});

test.run();
