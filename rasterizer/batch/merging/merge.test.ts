import bunny from 'bunny';
import fc from 'fast-check';
import { mat3, vec3 } from 'gl-matrix';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../index.ts';
import { spyOn } from '../fixtures/spy.mjs';
import {
  countVertexShaderRuns,
  joinStrips,
  memoryInUse,
  MergedBatch,
  mergeMeshes,
  packAtlas,
  reorderTriangles,
  RESTART,
  Shader,
  VertexBuffer,
  VertexFormat,
} from '../index.ts';

const vector = (size) => ({ type: 'f32', size });
const FORMAT = new VertexFormat({ position: vector(3), normal: vector(3), tangent: vector(4), uv: vector(2) });
const TRIANGLE = {
  position: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  normal: Array(3).fill([1, 1, 1]),
  tangent: Array(3).fill([1, -1, 0, 1]),
  uv: [
    [0, 0],
    [1, 0],
    [0.5, 1],
  ],
};
const vertices = VertexBuffer.from(FORMAT, TRIANGLE);
const scaled = (x) => [x, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** OpenGL ES 3.0, section 2.7.1. */
function trianglesOf(strip) {
  return [...strip]
    .slice(2)
    .map((last, at) => (at % 2 === 0 ? [strip[at], strip[at + 1], last] : [strip[at + 1], strip[at], last]));
}
const hasArea = (triangle) => new Set(triangle).size === 3;

test('a join costs four degenerate triangles, or five after a strip of five', () => {
  const degenerates = (first) =>
    trianglesOf(joinStrips([first, [8, 9, 10, 11]], { by: 'degenerate' })).filter((each) => !hasArea(each));
  assert.is(degenerates([0, 1, 2, 3]).length, 4);
  assert.is(degenerates([0, 1, 2, 3, 4]).length, 5);
});

test('degenerate joins keep every triangle, its winding and its last vertex', () => {
  const strips = fc.array(fc.uniqueArray(fc.nat(70_000), { maxLength: 7 }));
  const property = fc.property(strips, (list) =>
    assert.equal(trianglesOf(joinStrips(list, { by: 'degenerate' })).filter(hasArea), list.flatMap(trianglesOf)),
  );
  fc.assert(property, { seed: 1 });
});

test("a restart is the largest value of the result's type", () => {
  assert.equal(joinStrips([[0, 1, 2], [], [3, 4, 254]], { by: 'restart' }), Uint8Array.of(0, 1, 2, 255, 3, 4, 254));
  assert.equal(
    joinStrips(
      [
        [0, 1, 2],
        [3, 4, 255],
      ],
      { by: 'restart' },
    ),
    Uint16Array.of(0, 1, 2, 65535, 3, 4, 255),
  );
  assert.throws(() => joinStrips([[0, 1, 2], [-1]]), /strip 1/);
  assert.throws(() => joinStrips([], { by: 'glue' }), /restart, degenerate/);
});

test('under any transform, normals stay upright and on the front of their triangle', () => {
  const property = fc.property(fc.array(fc.integer({ min: -4, max: 4 }), { minLength: 12, maxLength: 12 }), (m) => {
    const determinant = mat3.determinant(m);
    fc.pre(determinant !== 0);
    const transform = [0, 3, 6, 9].flatMap((at) => [...m.slice(at, at + 3), Number(at === 9)]);
    const built = new MergedBatch([{ vertices, transform }]);
    const moved = new MergedBatch([{ vertices, transform: scaled(-2) }]).move(0, transform);
    for (const { buffers } of [built, moved]) {
      const read = (name, vertex) => [...buffers.vertices.read(name, vertex, 1)];
      TRIANGLE.position.forEach((corner, at) =>
        assert.ok(vec3.equals(read('position', at), vec3.transformMat4([], corner, transform))),
      );
      const [a, b, c] = [...buffers.indices.read()].map((vertex) => read('position', vertex));
      const face = vec3.cross([], vec3.subtract([], b, a), vec3.subtract([], c, a));
      assert.ok(vec3.equals(read('normal', 0), vec3.normalize([], face)));
      assert.ok(
        vec3.equals(
          read('tangent', 0),
          vec3.normalize([], vec3.subtract([], read('position', 0), read('position', 1))),
        ),
      );
      assert.equal([read('tangent', 0)[3], buffers.indices.read()[2]], [Math.sign(determinant), 2]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a move uploads only its mesh's range, and a frozen merge uploads nothing", () => {
  const gl = createContext(2, 2, { createWebGL2Context: true });
  const shader = new Shader(gl, {
    vertex: 'attribute vec4 position; void main() { gl_Position = position; }',
    fragment: 'void main() { gl_FragColor = vec4(1); }',
  });
  const calls = spyOn(gl);
  const frame = (change) => {
    calls.all.length = 0;
    change().draw(shader);
    assert.is(calls.count('drawRangeElements'), 1);
    return calls.uploads;
  };
  const before = memoryInUse();
  const batch = new MergedBatch([{ vertices }, { vertices }, { vertices }]);
  const bytes = 3 * FORMAT.stride;
  frame(() => batch);
  assert.equal(
    frame(() => batch.move(1, scaled(2))),
    [['bufferSubData', bytes, bytes]],
  );
  assert.equal(
    frame(() => batch.move(2, scaled(-1))),
    [
      ['bufferSubData', 2 * bytes, bytes],
      ['bufferSubData', 6, 3],
    ],
  );
  frame(() => batch.freeze());
  assert.is(calls.all.find(({ name }) => name === 'bufferData').args[2], gl.STATIC_DRAW);
  assert.equal(
    frame(() => batch),
    [],
  );
  assert.throws(() => batch.move(0, scaled(2)), /frozen/);
  batch.release();
  assert.equal(memoryInUse(), before);
});

test('meshes that cannot be merged are named, and nothing is left allocated', () => {
  const bare = VertexBuffer.from(
    new VertexFormat({ position: vector(3) }),
    { position: TRIANGLE.position },
    { name: 'bare' },
  );
  const repeating = vertices.duplicate().write('uv', [2, 0]);
  const region = { offset: [0, 0], scale: [1, 1] };
  const before = memoryInUse();
  for (const [meshes, message] of [
    [[{ vertices }, { vertices: bare }], /mesh 1: attribute "normal" is missing/],
    [[{ vertices }, { vertices, mode: 'lines' }], /mesh 1: it has lines/],
    [[{ vertices, indices: [0, 1, 3] }], /Mesh 0 has index 3/],
    [[{ vertices, transform: scaled(NaN) }], /transform of mesh 0/],
    [[{ vertices, transform: scaled(1).with(11, -1) }], /last row/],
    [[{ vertices: bare, region }], /"bare" needs an attribute "uv"/],
    [[{ vertices: repeating, region }], /"uv" of mesh 0 holds 2/],
  ]) {
    assert.throws(() => mergeMeshes([{ vertices, material: 'fine' }, ...meshes]), message);
  }
  assert.equal(memoryInUse(), before);
});

test('an atlas holds every texel where its region says, inside a border of its own edge', () => {
  const sizes = fc.array(fc.tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9 })), {
    minLength: 1,
    maxLength: 8,
  });
  const property = fc.property(sizes, fc.nat(2), (list, padding) => {
    const images = list.map(([width, height], image) => {
      const texels = Uint32Array.from({ length: width * height }, (_, at) => image * 1000 + at + 1);
      return { width, height, data: new Uint8Array(texels.buffer) };
    });
    const atlas = packAtlas(images, { padding });
    const texels = new Uint32Array(atlas.data.buffer);
    images.forEach(({ width, height }, image) => {
      const { offset, scale } = atlas.regions[image];
      for (let y = -padding; y < height + padding; y++) {
        for (let x = -padding; x < width + padding; x++) {
          const column = Math.floor((offset[0] + (scale[0] * (x + 0.5)) / width) * atlas.width);
          const row = Math.floor((offset[1] + (scale[1] * (y + 0.5)) / height) * atlas.height);
          const nearest = Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1);
          assert.is(texels[row * atlas.width + column], image * 1000 + nearest + 1);
        }
      }
    });
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
  assert.throws(() => packAtlas([{ width: 8, height: 1, data: new Uint8Array(32) }], { maxSize: 8 }), /maxSize is 8/);
  assert.throws(() => packAtlas([{ width: 2, height: 2, data: new Uint8Array(12) }]), /Image 0 has 12 bytes/);
});

test('the cache is first in, first out', () => {
  // Bélády's sequence: 9 misses with three places, and 10 with four. A least-recently-used cache has 10 and 8.
  const sequence = [1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5];
  assert.equal(
    [0, 3, 4, 5].map((size) => countVertexShaderRuns(sequence, size)),
    [12, 9, 10, 5],
  );
  assert.is(countVertexShaderRuns([0, RESTART, 0], 1), 1);
});

test('reordering keeps the triangles, and shades far fewer vertices', async () => {
  const shuffled = bunny.cells.map((_, at, cells) =>
    cells[(at * 1009) % cells.length].map((vertex) => vertex * 100_000),
  );
  const reordered = await reorderTriangles(shuffled.flat());
  const triangles = shuffled.map((_, at) => [...reordered.subarray(at * 3, at * 3 + 3)]);
  assert.equal(triangles.map(String).sort(), shuffled.map(String).sort());
  assert.ok(countVertexShaderRuns(shuffled.flat(), 16) > 2.5 * shuffled.length);
  assert.ok(countVertexShaderRuns(reordered, 16) < 0.8 * shuffled.length);
  assert.match(await reorderTriangles([0, 1]).catch(String), /three indices each/);
});

test.run();
