import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { buildRoutine, createMemory, Float4, instantiate, Int4, Pointer } from '../../compiler/wasm/index.ts';
import { GL, MIRROR_CLAMP_TO_EDGE_EXT } from '../../core/formats/enums.ts';
import { FORMATS } from '../../core/formats/formats.ts';
import { decodeFloat } from '../../core/numbers/small-floats.ts';
import { createSampler, samplerKey, writeTextureRecord } from './index.ts';

const memory = createMemory(2);
const views = {
  u8: new Uint8Array(memory.buffer),
  i32: new Int32Array(memory.buffer),
  f32: new Float32Array(memory.buffer),
};
const [INPUT, OUTPUT, IMAGES] = [512, 768, 1024];
const WRAPS = [GL.REPEAT, GL.CLAMP_TO_EDGE, GL.MIRRORED_REPEAT, MIRROR_CLAMP_TO_EDGE_EXT];
const IMPLICIT = { kind: 'implicit' };

/** A texture whose red is `red(x, y, level)`. The memory around its texels holds 255. */
function texture(width, height, red, state = {}, format = FORMATS.RGBA8) {
  const defaults = { minFilter: GL.LINEAR, magFilter: GL.LINEAR, wrapS: GL.REPEAT, wrapT: GL.REPEAT };
  const sampler = { ...defaults, minLod: -1000, maxLod: 1000, ...state };
  const count = sampler.minFilter > GL.LINEAR ? 32 - Math.clz32(Math.max(width, height)) : 1;
  let end = IMAGES;
  views.u8.fill(255);
  const levels = Array.from({ length: count }, (_, level) => {
    const [w, h] = [width, height].map((side) => Math.max(side >> level, 1));
    const image = { address: end, format, width: w, height: h, rowPitch: 4 * w + 8 };
    for (let y = 0; y < h; y++) {
      for (let x = 0; x < w; x++) views.u8.set([red(x, y, level), 51, 102, 153], end + y * image.rowPitch + 4 * x);
    }
    end += (h + 1) * image.rowPitch;
    return [image];
  });
  return { target: GL.TEXTURE_2D, levels, sampler };
}

/** The four lanes of each value that `use` gives. It gets the sampler, and `inputs` as vectors of floats. */
function run(binding, inputs, use, Output = Float32Array) {
  writeTextureRecord(views, 0, binding);
  views.f32.set(inputs.flat(), INPUT / 4);
  let results;
  const routine = buildRoutine('sampler', (zero) => {
    const heap = Pointer.toConstant(zero);
    const sampler = createSampler(samplerKey(binding), { base: 'float', dimension: '2D' }, heap);
    results = use(
      sampler,
      inputs.map((_, i) =>
        heap
          .at(INPUT + 16 * i)
          .loadVector()
          .asFloat4(),
      ),
    );
    results.forEach((value, i) => Pointer.to(zero.add(OUTPUT + 16 * i)).store(value));
  });
  instantiate(routine, memory)(0);
  return results.map((_, i) => [...new Output(memory.buffer, OUTPUT + 16 * i, 4)]);
}

/** The red of each lane, from 0 to 255. */
function reds(binding, s, t, lod = () => IMPLICIT, offset = undefined) {
  const [red] = run(binding, [s, t], (sampler, coordinates) => sampler.sample({ coordinates, lod: lod(), offset }));
  return red.map((value) => value * 255);
}

const rounded = (values) => values.map(Math.round);
const noise = (x, y) => (Math.imul(x * 31 + y * 977 + 5, 0x9e3779b1) >>> 24) % 255;
const lanes = (arbitrary) => fc.array(arbitrary, { minLength: 4, maxLength: 4 });
const pair = (arbitrary) => fc.tuple(arbitrary, arbitrary);
const anySize = pair(fc.constantFrom(1, 2, 3, 8, 13, 32));
const anyWraps = pair(fc.constantFrom(...WRAPS));

/** Table 3.22 of OpenGL ES 3.0. */
function wrap(mode, texel, size) {
  const modulo = (period) => ((texel % period) + period) % period;
  if (mode === GL.CLAMP_TO_EDGE) return Math.min(Math.max(texel, 0), size - 1);
  if (mode === MIRROR_CLAMP_TO_EDGE_EXT) return Math.min(Math.max(texel, -1 - texel), size - 1);
  return mode === GL.REPEAT ? modulo(size) : Math.min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
}

test('nearest and bilinear lookups agree with plain arithmetic', () => {
  // In 1/256 of a texel, and odd, so that the rounding of the coordinate decides nothing.
  const anyPositions = pair(lanes(fc.integer({ min: -6000, max: 6000 }).map((position) => position | 1)));
  const anyOffset = fc.option(pair(fc.integer({ min: -8, max: 7 })), { nil: undefined, freq: 2 });
  const anyFilter = fc.constantFrom(GL.NEAREST, GL.LINEAR);
  const agrees = (size, wraps, filter, positions, offset) => {
    const binding = texture(...size, noise, { wrapS: wraps[0], wrapT: wraps[1], minFilter: filter, magFilter: filter });
    const [s, t] = positions.map((axis, i) => axis.map((position) => position / 256 / size[i]));
    const texel = (...at) => noise(...at.map((index, i) => wrap(wraps[i], index + (offset?.[i] ?? 0), size[i])));
    const inFloats = wraps.includes(GL.MIRRORED_REPEAT) || wraps.includes(MIRROR_CLAMP_TO_EDGE_EXT);
    const lerp = (a, b, position) => (inFloats ? Number : Math.round)(a + ((b - a) * (position & 255)) / 256);
    reds(binding, s, t, undefined, offset).forEach((actual, lane) => {
      const [u, v] = positions.map((axis) => axis[lane] - (filter === GL.LINEAR ? 128 : 0));
      const row = (y) => lerp(texel(u >> 8, y), texel((u >> 8) + 1, y), u);
      const expected = filter === GL.LINEAR ? lerp(row(v >> 8), row((v >> 8) + 1), v) : texel(u >> 8, v >> 8);
      assert.ok(Math.abs(actual - expected) < 0.002, `${actual} is not ${expected}`);
    });
  };
  fc.assert(fc.property(anySize, anyWraps, anyFilter, anyPositions, anyOffset, agrees), { seed: 1, numRuns: 600 });
});

test('half floats are mixed in fused steps, be they subnormal, infinite or close together, and at any weight', () => {
  const { fround } = Math;
  const anyHalf = fc.oneof(
    { arbitrary: fc.integer({ min: 0, max: 0xffff }), weight: 6 },
    fc.constantFrom(0, 0x8000, 1, 0x3ff, 0x7bff, 0x7c00, 0xfc00),
  );
  const closeHalves = fc
    .tuple(anyHalf, lanes(fc.noBias(fc.integer({ min: -0x400, max: 0x400 }))))
    .map(([middle, steps]) => steps.map((step) => (middle + step) & 0xffff));
  const anyWeights = fc.oneof(
    lanes(fc.constantFrom(0, 0.25, 0.5)),
    lanes(fc.noBias(fc.nat(2 ** 23 - 1)).map((steps) => steps / 2 ** 23)),
    lanes(fc.noBias(fc.nat(2 ** 23 - 1)).map((steps) => steps / 2 ** 24)),
  );
  const agrees = (halves, across, up) => {
    const binding = texture(2, 2, () => 0, { wrapS: GL.CLAMP_TO_EDGE, wrapT: GL.CLAMP_TO_EDGE }, FORMATS.RG16F);
    const [[{ address, rowPitch }]] = binding.levels;
    halves.forEach((bits, i) => (views.i32[(address + (i >> 1) * rowPitch) / 4 + (i & 1)] = bits * 0x10001));
    const inputs = [across, up].map((weights) => weights.map((weight) => (weight + 0.5) / 2));
    const [red, green] = run(binding, inputs, (sampler, coordinates) => sampler.sample({ coordinates, lod: IMPLICIT }));
    const lerp = (from, to, weight) => fround(weight * fround(to - from) + from);
    const [a, b, c, d] = halves.map((bits) => decodeFloat(bits, 16));
    const expected = across.map((weight, lane) => lerp(lerp(a, b, weight), lerp(c, d, weight), up[lane]));
    for (const channel of [red, green]) assert.ok(channel.every((value, lane) => Object.is(value, expected[lane])));
  };
  const anyHalves = fc.oneof(lanes(anyHalf), closeHalves);
  fc.assert(fc.property(anyHalves, anyWeights, anyWeights, agrees), { seed: 7, numRuns: 800 });
});

test('no coordinate or level reads outside the texture', () => {
  const wild = fc.oneof(fc.float(), fc.constantFrom(NaN, Infinity, -Infinity, 1, -1e-9, 2 ** 31, -(2 ** 23)));
  const anyFilters = fc.tuple(
    fc.constantFrom(GL.NEAREST, GL.LINEAR, GL.NEAREST_MIPMAP_NEAREST, GL.LINEAR_MIPMAP_LINEAR),
    fc.constantFrom(GL.NEAREST, GL.LINEAR),
  );
  const anyLod = fc.constantFrom(
    () => IMPLICIT,
    (bias) => ({ kind: 'implicit', bias }),
    (level) => ({ kind: 'explicit', level }),
    (slope) => ({ kind: 'gradient', dx: [slope, slope], dy: [slope, slope] }),
  );
  const staysInside = (size, [wrapS, wrapT], [minFilter, magFilter], lod, ...inputs) => {
    const binding = texture(...size, () => 0, { wrapS, wrapT, minFilter, magFilter });
    const [red] = run(binding, inputs, (sampler, [s, t, z]) => sampler.sample({ coordinates: [s, t], lod: lod(z) }));
    assert.ok(
      red.every((value) => value === 0 || Number.isNaN(value)),
      String(red),
    );
  };
  const property = fc.property(
    anySize,
    anyWraps,
    anyFilters,
    anyLod,
    lanes(wild),
    lanes(wild),
    lanes(wild),
    staysInside,
  );
  fc.assert(property, { seed: 1, numRuns: 600 });
});

/** A quad at the origin of a texture 32 texels square, with this many texels between its pixels. */
const quad = (dudx, dvdy = dudx) => [
  [0, dudx / 32, 0, dudx / 32],
  [0, 0, dvdy / 32, dvdy / 32],
];
const byLevel = (state) => texture(32, 32, (x, y, level) => 40 * level, state);

test('a quad is minified once a pixel covers more than a texel', () => {
  const stripes = texture(32, 32, (x) => 200 * (x & 1), { minFilter: GL.NEAREST });
  assert.is(Math.round(reds(stripes, ...quad(1))[0]), 100);
  assert.is(Math.round(reds(stripes, ...quad(1, 1.01))[0]), 0);
});

test('the nearest level changes at odd powers of the square root of 2', () => {
  const binding = byLevel({ minFilter: GL.NEAREST_MIPMAP_NEAREST });
  const levels = [0.1, 1.41, 1.42, 2.82, 2.83, 1000].map((scale) => reds(binding, ...quad(0.1, scale))[3] / 40);
  assert.equal(rounded(levels), [0, 0, 1, 1, 2, 5]);
});

test('the logarithm of the squared scale is linear between powers of two', () => {
  // 9 is 8 * (1 + 1/8), so the level of detail is (3 + 1/8) / 2.
  const expected = Math.round(40 * 1.5625);
  assert.equal(rounded(reds(byLevel({ minFilter: GL.LINEAR_MIPMAP_LINEAR }), ...quad(3))), Array(4).fill(expected));
});

test('explicit levels, biases and gradients act on each lane, inside the sampler’s limits', () => {
  const binding = byLevel({ minFilter: GL.LINEAR_MIPMAP_LINEAR, minLod: 0.5, maxLod: 4 });
  const sampled = (lod) => rounded(reds(binding, ...quad(2), lod));
  assert.equal(
    sampled(() => ({ kind: 'explicit', level: Float4.of(0, 1, 2.25, 9) })),
    [20, 40, 90, 160],
  );
  assert.equal(
    sampled(() => ({ kind: 'implicit', bias: Float4.of(-3, 0, 1.5, 9) })),
    [20, 40, 100, 160],
  );
  const slopes = () => [Float4.of(0), Float4.of(0, 1 / 16, 1 / 4, 1)];
  assert.equal(
    sampled(() => ({ kind: 'gradient', dx: slopes(), dy: slopes() })),
    [20, 40, 120, 160],
  );
});

test('with levels of their own, some lanes are magnified and others minified', () => {
  const stripes = texture(32, 32, (x) => 200 * (x & 1), { minFilter: GL.NEAREST });
  const lod = () => ({ kind: 'explicit', level: Float4.of(0, 1, -1, 0.1) });
  assert.equal(rounded(reds(stripes, Array(4).fill(1.25 / 32), [0, 0, 0, 0], lod)), [150, 200, 150, 200]);
});

test('texelFetch gives zero outside the texture, and textureSize each level’s size', () => {
  const binding = texture(13, 4, (x, y, level) => 1 + x + 16 * y + 64 * level, { minFilter: GL.LINEAR_MIPMAP_LINEAR });
  const fetch = (x, y, level) =>
    rounded(
      run(binding, [], (sampler) => sampler.fetch([Int4.of(...x), Int4.of(...y)], Int4.of(...level)))[0].map(
        (red) => red * 255,
      ),
    );
  assert.equal(fetch([12, 5, 2, 0], [3, 1, 0, 0], [0, 1, 2, 3]), [61, 86, 131, 193]);
  assert.equal(fetch([13, -1, 0, 0], [0, 0, 4, -(2 ** 31)], [0]), [0, 0, 0, 0]);
  assert.equal(fetch([0, 0, 6, 0], [0, 0, 0, 1], [4, -1, 1, 2]), [0, 0, 0, 0]);
  const sizes = run(binding, [], (sampler) => sampler.size(Int4.of(0, 1, 3, 4)), Int32Array);
  assert.equal(sizes, [
    [13, 6, 1, 0],
    [4, 2, 1, 0],
  ]);
});

test('all four channels arrive; RGB8 has alpha 1, and an incomplete texture is opaque black', () => {
  const color = (binding) =>
    run(binding, quad(1), (sampler, coordinates) => sampler.sample({ coordinates, lod: IMPLICIT })).map(([value]) =>
      Math.round(value * 255),
    );
  for (const wrapS of WRAPS) {
    assert.equal(color(texture(2, 2, () => 7, { wrapS })), [7, 51, 102, 153]);
    assert.equal(color(texture(2, 2, () => 7, { wrapS }, FORMATS.RGB8)), [7, 51, 102, 255]);
  }
  assert.equal(color(null), [0, 0, 0, 255]);
});

test.run();
