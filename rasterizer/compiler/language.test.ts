import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { run } from './fixtures/run.ts';
import { Float4 } from './wasm/index.ts';

const LANES = [[0], [1], [2], [3]];
const reds = (code, inputs = LANES, setting = {}) => run(code, inputs, setting).floats.map(([red]) => red);

test('break and continue act on each lane alone', () => {
  const code = `int n = int(a.x);
    for (int i = 0; i < LIMIT; i++) { if (i == n) continue; if (i > 2 * n) break; o.x += float(i + 1); }`;
  // The first loop is unrolled and the second is not.
  for (const limit of [8, 100]) assert.equal(reds(code.replace('LIMIT', limit)), [0, 1 + 3, 1 + 2 + 4 + 5, 28 - 4]);
});

test('a return leaves nested loops, and masks the writes after it', () => {
  const code = `float g;
    int find(int n, out int steps) {
      for (int i = 0; i < 50; i++) for (int j = 0; j < 50; j++) { steps++; if (i * 50 + j == n) return i; }
      g = a.x * 2.0;
      return -1;
    }
    void main() { int steps; o.x = float(find(int(a.x), steps)); o.y = float(steps); o.z = g; }`;
  assert.equal(run(code, [[0], [120], [3000], [49]]).floats, [
    [0, 1, 0, 0],
    [2, 121, 0, 0],
    [-1, 2500, 6000, 0],
    [0, 50, 0, 0],
  ]);
});

test('switch falls through, with default anywhere', () => {
  const code = `float late;
    switch (int(a.x)) { case 1: late = a.x * 100.0; default: o.x += 10.0 + late; break; case 2: o.x += 2.0; case 3: o.x += 3.0; }`;
  assert.equal(reds(code), [10, 110, 5, 3]);
});

test('&&, || and ?: run only the side that a lane needs', () => {
  const code = `float n, once;
    bool p = a.x > 1.0 && (once = a.x * 1000.0) > 0.0, q = a.x > 0.0 || (n += 10.0) > 0.0;
    o.x = once; float r = a.x == 1.0 ? n++ : n--; o.x += n;`;
  assert.equal(reds(code), [9, 1, 1999, 2999]);
});

test('dynamic indices are clamped, in registers, in memory and in tables', () => {
  const inputs = [[-5], [1], [2], [1e9]];
  for (const size of [4, 300]) {
    const code = `vec2 v[${size}]; int i = int(a.x);
      for (int k = 0; k < ${size}; k++) v[k].x = float(k);
      if (i != 2) v[i].yx[i] += 0.5;
      o.x = v[i].x + 1000.0 * v[i].y + v[1].y;`;
    assert.equal(reds(code, inputs), [500, 1.5, 2, size - 0.5]);
  }
  assert.equal(reds('const float t[6] = float[](9., 8., 7., 6., 5., 4.); o.x = t[int(a.x)];', inputs), [9, 8, 7, 4]);
});

test("uniform arrays and std140 blocks are read at each lane's own index", () => {
  const counting = Array.from({ length: 64 }, (_, i) => i);
  const uniforms = 'struct S { vec3 v; float f; }; uniform S s[3]; void main() { o.x = s[int(a.x)].f; }';
  assert.equal(reds(uniforms, LANES, { uniforms: counting }), [3, 7, 11, 11]);
  const block = `layout(std140) uniform B { float f[2]; layout(row_major) mat2x3 m; };
    void main() { int i = int(a.x); o = vec4(f[i], m[i][i], m[1].zy); }`;
  assert.equal(run(block, LANES, { block: counting }).floats, [
    [0, 8, 17, 13],
    [4, 13, 17, 13],
    [4, 17, 17, 13],
    [4, 17, 17, 13],
  ]);
});

test('integer division and shifts agree with arithmetic and never trap', () => {
  const code = `int x = int(a.x) << 16 | int(a.y), y = int(b.x) << 16 | int(b.y);
    ivec4 r = ivec4(x / y, uint(x) / uint(y), uint(x) % uint(y), x >> (y & 31));
    o = vec4(r >> SHIFT & 0xffff);`;
  const integers = fc.oneof(
    fc.integer(),
    fc.integer({ min: -9, max: 9 }).filter((n) => n !== 0),
  );
  const pairs = [[-(2 ** 31), -1], ...fc.sample(fc.tuple(integers, integers), { seed: 1, numRuns: 199 })];
  const inputs = pairs.map(([x, y]) => [x >> 16, x & 0xffff, 0, 0, y >> 16, y & 0xffff]);
  for (const shift of [0, 16]) {
    const expected = pairs.map(([x, y]) =>
      [x / y, (x >>> 0) / (y >>> 0), (x >>> 0) % (y >>> 0), x >> y].map((r) => (r >> shift) & 0xffff),
    );
    assert.equal(run(code.replace('SHIFT', shift), inputs).floats, expected);
  }
  assert.equal(run('int z = int(a.x); o = vec4(7 / z, 7 % z, int(7u / uint(z)), 0);', [[0]]).floats, [[0, -1, -1, 0]]);
});

test('derivatives are fine, and see discarded and uncovered neighbours', () => {
  const code = `if (a.x == 1.0) discard;
    float v; for (int i = 0; i < int(a.x); i++) v += a.x;
    o.xy = vec2(dFdx(v), dFdy(v));`;
  const { floats, discarded } = run(code, [[0], [1], [2], [5]], { covered: [1, 1, 1, 0] });
  assert.equal(discarded, [false, true, false, false]);
  assert.equal(
    [floats[0], floats[2]],
    [
      [1, 4, 0, 0],
      [21, 4, 0, 0],
    ],
  );
});

test('an endless loop is reported, unless only helpers are left in it', () => {
  const code = 'float x = a.x; while (x != 1.0) { x = -x; if (x == 7.0) discard; } o.x = x + dFdx(x);';
  assert.is(run(code, [[1], [-1], [2], [1]]).endless, true);
  assert.is(run(code, [[1], [-1], [2], [7]], { covered: [1, 1, 0, 1] }).endless, false);
  assert.is(run('o = a; for (;;) {}', LANES).endless, true);
});

test('a float too large for a uint saturates', () => {
  const { bits } = run('o = vec4(uvec4(a) >> 16);', [[2 ** 32, 1e20, 2 ** 31, 65536]]);
  assert.equal([...new Float32Array(Uint32Array.from(bits[0]).buffer)], [65535, 65535, 32768, 1]);
});

test('the highest int survives being a float, and anything larger becomes the lowest', () => {
  const { bits } = run('o = vec4(ivec4(a) >> 16);', [[2 ** 31, 2 ** 31 + 256, NaN, -(2 ** 31)]]);
  assert.equal([...new Float32Array(Uint32Array.from(bits[0]).buffer)], [32767, -32768, -32768, -32768]);
});

test('a NaN has one bit pattern', () => {
  const isCanonical = (value) => `floatBitsToUint(${value}) == 0x7fc00000u`;
  const { bits } = run(`float n = a.x / a.x; o = vec4(${['n', '-n', 'sqrt(a.y)', 'a.y'].map(isCanonical)});`, [
    [0, -1],
  ]);
  assert.equal(bits, [[0x3f800000, 0x3f800000, 0x3f800000, 0]]);
});

test('texture functions hand the sampler the right operands', () => {
  const known = (values) => values?.map((value) => value.known);
  const seen = (type, call) => {
    let request;
    const answer = (value) => ((request = value), [0, 1, 2, 3].map((i) => Float4.of(i)));
    const sampler = () => ({
      sample: ({ coordinates, reference, lod, offset }) =>
        answer([
          known(coordinates),
          reference?.known,
          lod.kind,
          (lod.bias ?? lod.level)?.known ?? known(lod.dy),
          offset,
        ]),
      fetch: (coordinates, level) => answer([known(coordinates), level.known]),
      size: (level) => answer([level.known]),
    });
    run(`uniform highp ${type} s; void main() { o.x = float(${call}); }`, LANES, { sampler });
    return request;
  };
  const none = undefined;
  assert.equal(seen('sampler2D', 'textureProjOffset(s, vec4(2, 4, 9, 2), ivec2(1, -2), 3.0)'), [
    [1, 2],
    none,
    'implicit',
    3,
    [1, -2],
  ]);
  assert.equal(seen('sampler2DShadow', 'textureProjLod(s, vec4(2, 4, 1, 2), 5.0)'), [[1, 2], 0.5, 'explicit', 5, none]);
  assert.equal(seen('samplerCubeShadow', 'texture(s, vec4(1, 2, 3, 4))'), [[1, 2, 3], 4, 'implicit', none, none]);
  assert.equal(seen('sampler2DArrayShadow', 'textureGradOffset(s, vec4(1, 2, 3, 4), vec2(5), vec2(6, 7), ivec2(1))'), [
    [1, 2, 3],
    4,
    'gradient',
    [6, 7],
    [1, 1],
  ]);
  assert.equal(seen('sampler2DArray', 'texelFetchOffset(s, ivec3(1, 2, 3), 4, ivec2(5, 6))'), [[6, 8, 3], 4]);
  assert.equal(seen('isampler3D', 'textureSize(s, 2)'), [2]);
});

test("a loop's counter picks from an array of samplers, inside a structure", () => {
  const vertex = 'void main() {}';
  const fragment = `#version 100
    precision highp float;
    struct Layer { float weight; sampler2D maps[2]; }; uniform Layer layers[2];
    vec4 first(Layer layer) { return texture2D(layer.maps[0], vec2(0)); }
    void main() {
      for (int i = 0; i < 80; i++) if (i < 2) gl_FragColor += texture2D(layers[i].maps[1], vec2(0));
      gl_FragColor += 100.0 * first(layers[1]);
    }`;
  const sampler = (slot) => ({ sample: () => [0, 1, 2, 3].map(() => Float4.of(slot)) });
  assert.equal(reds(fragment, [[0]], { vertex, sampler }), [1 + 3 + 200]);
});

test('a shader past a limit is refused with a reason', () => {
  const doubling = Array.from({ length: 40 }, (_, i) => `void f${i + 1}() { f${i}(); f${i}(); }`).join('');
  assert.throws(() => run(`void f0() {} ${doubling} void main() { f40(); }`, LANES), /more than 250000 operations/);
  const nested = (inner) =>
    `${'if (a.x > 0.0) { for (int i = 0; i < int(a.x); i++) {'.repeat(20)}${inner}${'}}'.repeat(20)}`;
  const deep = Array.from({ length: 40 }, (_, i) => `void f${i + 1}() { ${nested(`f${i}();`)} }`).join('');
  assert.throws(() => run(`void f0() {} ${deep} void main() { f40(); }`, LANES), /levels of nesting/);
  assert.throws(() => run('vec4 x[60000], y[60000], z[60000];', LANES), /scalars in its arrays/);
});

test.run();
