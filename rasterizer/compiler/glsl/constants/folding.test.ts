import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileShader } from '../index.ts';
import * as elementary from './elementary.ts';

const PRELUDE = `#version 300 es
#define TWICE(x) ((x) + (x))
struct S { int a; vec2 b[2]; };
const S s = S(1, vec2[](vec2(2, 3), vec2(4, 5)));
`;

// prettier-ignore
const FOLDED = {
  // These bits are headless-gl's.
  'floatBitsToUint(vec2(degrees(1.716), log2(46.167)))': [0x42c4a39c, 0x40b0ebd9],
  'floatBitsToUint(determinant(mat3(-1.675,-0.859,-1.357,-0.018,1.251,0.290,1.979,-0.729,-0.590)))': [0x406f5d7a],
  'floatBitsToUint(determinant(mat4(-1.051,1.810,-0.982,0.217,-0.840,0.673,-1.773,-1.925,-1.633,0.253,0.829,-0.571,1.797,1.073,1.516,-1.743)))': [0xc1f864c3],
  'floatBitsToUint(inverse(mat4(0.619,0.051,1.092,-0.427,1.197,-0.465,0.780,-0.472,-1.457,0.390,-1.436,1.518,-0.475,-1.599,-0.707,0.050))[1][1])': [0xbe60aa94],
  'TWICE(TWICE(3)) + __LINE__': [17],
  '16777216.0 + 1.0': [16777216],
  '0.1': [Math.fround(0.1)],
  '2147483647 + 1': [-2147483648],
  '0xFFFFFFFFu * 0xFFFFFFFFu': [1],
  'ivec3(-7 / 2, -8 >> 1, 017)': [-3, -4, 15],
  'uint(-8) >> 1': [0x7ffffffc],
  'ivec2(vec2(-1.9, 1.9))': [-1, 1],
  'bvec2(0.0, 0.5)': [0, 1],
  's.b[1].yx': [5, 4],
  's == S(1, s.b) ? s.b.length() : 0': [2],
  'mat3x2(2)': [2, 0, 0, 2, 0, 0],
  'mat3(mat2(1, 2, 3, 4))': [1, 2, 0, 3, 4, 0, 0, 0, 1],
  'mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10)': [41, 52, 63],
  'vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6)': [321, 654],
  'mat2(1, 2, 3, 4) * mat2(5, 6, 7, 8)': [23, 34, 31, 46],
  'transpose(mat2x3(1, 2, 3, 4, 5, 6))': [1, 4, 2, 5, 3, 6],
  'outerProduct(vec3(1, 2, 3), vec2(1, 10))': [1, 2, 3, 10, 20, 30],
  'inverse(mat2(1, 2, 3, 4))': [-2, 1, 1.5, -0.5],
  'determinant(mat3(2, 0, 1, 1, 3, 2, 1, 1, 4))': [18],
  'cross(vec3(1, 2, 3), vec3(4, 5, 6))': [-3, 6, -3],
  'roundEven(vec3(2.5, 3.5, -2.5))': [2, 4, -2],
  'mod(vec2(-1, 7), 3.0)': [2, 1],
  'mix(vec2(1, 2), vec2(3, 4), bvec2(true, false))': [3, 2],
  'smoothstep(0.0, 4.0, 1.0)': [0.15625],
  'pow(vec2(2, 9), vec2(10, 0.5))': [1024, 3],
  'floatBitsToInt(-1.0)': [0xbf800000 | 0],
  'packHalf2x16(vec2(1.0, -65520.0))': [0xfc003c00],
  'unpackHalf2x16(0x0001C100u)': [-2.5, 2 ** -24],
  'packSnorm2x16(vec2(-1, 2))': [0x7fff8001],
};

for (const [expression, values] of Object.entries(FOLDED)) {
  test(expression, () => {
    const { shader, log } = compileShader('vertex', `${PRELUDE}void main() { ${expression}; }`, { webgl: 2 });
    assert.is(log, '');
    assert.equal(shader.main.body[0].expression.values, values);
  });
}

// The engine's own functions are within an ulp in double precision, so they round to the same float32.
const anyFloat = fc.oneof(
  fc.float(),
  fc.integer({ min: -1e7, max: 1e7 }).map((n) => Math.fround(n / 1e6)),
);
for (const name of 'sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log log2 atan2 pow'.split(' ')) {
  test(`${name} rounds to the nearest float32`, () => {
    const property = fc.property(anyFloat, anyFloat, (x, y) => {
      if (Math[name].length === 2) fc.pre(Number.isFinite(x) && Number.isFinite(y));
      const ours = Math.fround(elementary[name](x, y));
      const expected = Math.fround(Math[name](x, y));
      return ours === expected || Object.is(ours, expected);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
}

test.run();
