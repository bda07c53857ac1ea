// The numeric built-in functions and the operators. Each expression gets a band of the picture, from the bottom up.

import type { Version } from '../../kit/program.ts';
import { rows, type Entry, type Table } from '../case.ts';
import { inBothStages } from './both-stages.ts';

/**
 * What the expressions work on: `a` and `b` lie between -1 and 1, `t` between 0 and 1, and `q` steps through exact
 * quarters. `m` and `n` are matrices far from singular.
 */
const FLOAT_INPUTS = `
  vec3 a = (p.x - 0.5) * vec3(1.87, -1.63, 1.21) + vec3(0.013, 0.11, -0.31);
  vec3 b = (fract(p.y * 8.0) - 0.5) * vec3(-1.7, 1.3, 2.1) + vec3(0.07, -0.29, 0.11);
  vec3 t = a * 0.5 + 0.5;
  vec3 q = vec3(i.x - 16, 13 - i.x, i.y - 16) * 0.25;
  mat3 m = mat3(a, b, t) * 0.5 + mat3(1.7);
  mat3 n = mat3(b, t, a);`;

/** `j` and `u` use all 32 bits, `k` is small and positive, and `bytes` shows every bit of an integer. */
const INTEGER_INPUTS = `
  uvec3 u = uint(i.x * 8 + i.y % 8 + 1) * uvec3(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u);
  ivec3 j = ivec3(u.yzx);
  ivec3 k = ivec3(i.x, i.y, i.x ^ i.y) % 31 + 1;`;

const BYTES = `
  vec3 bytes(uvec3 v) { return vec3((v ^ v >> 8 ^ v >> 16 ^ v >> 24) & 255u) / 255.0; }
  vec3 bytes(ivec3 v) { return bytes(uvec3(v)); }
  ---`;

/** Expressions are separated by semicolons. */
function bands(expressions: string, shown: string): string {
  const list = expressions.split(';');
  return list
    .map((expression, band) => `if (i.y * ${list.length} / 32 == ${band}) c = ${shown}(${expression.trim()});`)
    .join('\n');
}

const IN_BOTH_VERSIONS = {
  angles: 'radians(a * 200.0); degrees(a * 0.05)',
  'sin-cos-tan': 'sin(a * 6.0); cos(a * 6.0); tan(a * 1.3)',
  'asin-acos-atan': 'asin(a); acos(a); atan(a * 5.0); atan(a, b)',
  'pow-exp-log': 'pow(t * 2.0, b + 1.0); exp(a * 1.5); log(t * 9.0); exp2(a * 2.5); log2(t * 9.0)',
  roots: 'sqrt(t * 20.0); inversesqrt(t + 0.03)',
  'abs-sign-floor-ceil-fract': 'abs(q); sign(q); floor(q); ceil(q); fract(q); fract(a * 3.0)',
  mod: 'mod(q, 1.5); mod(q, -0.75); mod(a * 4.0, b + 1.5)',
  'min-max-clamp': 'min(a, b); max(a, b); min(a, 0.2); max(a, b.x); clamp(a, -0.4, 0.6); clamp(a, b - 0.3, b + 0.2)',
  'mix-step-smoothstep':
    'mix(a, b, t); mix(a, b, q.x); step(q.zxy, q); step(0.25, q); smoothstep(-0.5, 0.7, a); smoothstep(b - 0.6, b + 0.4, a)',
  geometry:
    'vec3(length(a.x), length(a.xy), length(a)); vec3(distance(a, b), dot(a, b), dot(vec4(a, 1), vec4(b, t.y))); cross(a, b); normalize(a + b)',
  'faceforward-reflect-refract':
    'faceforward(t, a, b); reflect(a, normalize(b)); refract(normalize(a), normalize(b), 0.7); refract(normalize(a), normalize(b), 1.4)',
  comparisons: `vec3(lessThan(q, q.zxy)); vec3(lessThanEqual(q, q.zxy)); vec3(greaterThan(q, q.zxy)); vec3(greaterThanEqual(ivec3(q), ivec3(1)));
    vec3(equal(q, q.yzx)); vec3(notEqual(bvec3(q), bvec3(true, false, true))); vec3(any(lessThan(a, b)), all(lessThan(a, b)), not(lessThan(a, b)).y)`,
  'matrix-products':
    'm * b; b * m; (m * n)[1]; (n * m)[2]; matrixCompMult(m, n)[0]; (mat4(m) * vec4(b, 1)).xzw; vec3(mat2(n) * a.xy, 0); (m / 3.0 - n)[1]',
  'float-operators': 'a + b; a - b.x; a * b; a / (b + 1.5); 2.0 / (t + 0.5); -a',
};

const NEW_IN_300 = {
  hyperbolic: 'sinh(a * 2.0); cosh(a * 2.0); tanh(a * 3.0); asinh(a * 5.0); acosh(t * 5.0 + 1.1); atanh(a * 0.95)',
  'trunc-round-modf': 'trunc(q); round(a * 4.0); roundEven(q); (a = modf(q * 1.5, b), a + b * 0.3)',
  'isnan-isinf-select': `vec3(isinf(uintBitsToFloat(uvec3(0x7f800000u, 0xff800000u, 0x7f7fffffu) - uint(i.x / 16))));
    vec3(isnan(uintBitsToFloat(uvec3(0x7fc00000u, 0x3fc00000u, 0xffc00000u) >> uint(i.x / 16)))); mix(a, b, lessThan(q, b))`,
  'transpose-outer-product':
    'transpose(n)[1]; outerProduct(a, b)[2]; outerProduct(a, b.xy) * t.xy; transpose(mat3x2(n)) * b.xy; (mat2x3(n) * mat4x2(m))[2]',
  'determinant-inverse':
    'vec3(determinant(mat2(m)), determinant(m), determinant(mat4(m) + mat4(0.1))); inverse(m) * t; vec3(inverse(mat2(m)) * t.xy, 0); (inverse(mat4(m[0], a.x * 0.2, m[1], 0.1, m[2], b.y * 0.2, t * 0.3, 2)) * vec4(t, 1)).xyw',
  unpack: `vec3(unpackUnorm2x16(uint(i.x) * 0x07c30835u), 0); vec3(unpackSnorm2x16(uint(i.x) * 0x07c30835u + 0x8000u), 0);
    vec3(unpackHalf2x16(0xb4003000u + uint(i.x) * 0x008100a3u), 0)`,
};

const ON_INTEGERS = {
  'integer-arithmetic-wraps': 'j + j.yzx; j - j.zxy; j * j.yzx; -j; u * u.zxy; u - u.yzx',
  'integer-division': '(j & 0x7fffffff) / k; (j & 0x7fffffff) % k; u / uvec3(k); u % uvec3(k); u / 7u; k * -6 / 3',
  'bitwise-and-shifts': 'j & j.yzx; j | k; u ^ u.yzx; ~j * k; j << k; j >> k; u >> k; u >> 31u',
  'integer-abs-sign-min-max-clamp':
    'abs(j); sign(k - 9); min(j, j.yzx); max(j, 5); min(u, u.yzx); max(u, 0x80000000u); clamp(k - 16, -5, 7); clamp(u, 9u << 20, 9u << 28)',
  'integer-comparisons':
    'ivec3(lessThan(j, j.yzx)) * 255; ivec3(lessThan(u, u.yzx)) * 255; ivec3(j.x >= 0, u.x > 0x80000000u, k.xy == k.yx) * 255',
  'float-bits':
    'floatBitsToInt(q + 0.3); floatBitsToUint(q * 0.1); ivec3(intBitsToFloat(j & 0x7fffff | 0x44000000)); uvec3(uintBitsToFloat(u >> 9 | 0x4f000000u))',
  pack: 'uvec3(packUnorm2x16(a.xy * 1.3), packSnorm2x16(a.xy * 1.3), packHalf2x16(q.xz * 24.0))',
  conversions:
    'ivec3(a * 90.0); uvec3(t * 200.0); floatBitsToInt(vec3(j >> 8)); floatBitsToInt(vec3(u & 0xffffff00u)); ivec3(bvec3(k % 3)) * 200',
};

const onFloats =
  (version: Version) =>
  (expressions: string): Entry =>
    inBothStages(version, FLOAT_INPUTS + bands(expressions, 'show'));

/** The two versions share their library, so one expression from each row is enough to show that 1.00 reaches it. */
const SAMPLER_FOR_100 = Object.values(IN_BOTH_VERSIONS)
  .map((expressions) => expressions.split(';').at(-1))
  .join(';');

export const builtIns: Table = {
  ...rows('300-*', { ...IN_BOTH_VERSIONS, ...NEW_IN_300 }, onFloats(300)),
  ...rows('300-*', ON_INTEGERS, (expressions) =>
    inBothStages(300, `${BYTES}${FLOAT_INPUTS}${INTEGER_INPUTS}${bands(expressions, 'bytes')}`),
  ),
  '100-built-in-functions': onFloats(100)(SAMPLER_FOR_100),
};
