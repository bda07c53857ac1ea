// Lowering by itself, without rounding/. Variables that hold constants fold all the way, so no code need run.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fragmentSource, linked, VERTEX } from '../fixtures/run.ts';
import { bitsToFloat } from '../wasm/index.ts';
import { Lowering } from './lower.ts';
import { lowerShader } from './shader.ts';

const outputsOf = (code) => lowerShader(new Lowering(linked(VERTEX, fragmentSource(code)), 'fragment')).graph.outputs;
const valuesOf = (code) => outputsOf(code).map(({ known }) => bitsToFloat(known));
const shapeOf = ({ kind, args, known }) => {
  if (known !== undefined) return bitsToFloat(known);
  return kind === 'input' ? 'x' : `${kind}(${args.map(shapeOf).join(', ')})`;
};

test('operators are grouped as they are written', () => {
  assert.is(shapeOf(outputsOf('o = abs(a + b + c + a);')[0]), 'abs(add(add(add(x, x), x), x))');
  assert.is(shapeOf(outputsOf('vec4 t = a * 3.0; o = t * b * 5.0;')[0]), 'mul(mul(mul(x, 3), x), 5)');
});

test('a literal keeps all its digits', () => {
  assert.is(valuesOf('o.x = 0.100000024;')[0], Math.fround(0.100000024));
});

test('arguments are copied in from left to right, and copied back after the body', () => {
  const code = `float g;
    float f(float p, inout float q, out float r) { p += 100.0; q *= 2.0; r = g; return p + q; }
    void main() { g = 3.0; float x = 1.0; o.x = f(x++, g, o.z); o.y = g; o.w = x; }`;
  assert.equal(valuesOf(code), [107, 6, 3, 2]);
});

const DECLARATIONS = `float x = 0.6; vec3 v = vec3(3, 0, 4), i = vec3(0.6, -0.8, 0), n = vec3(0, 1, 0);
  mat4 m = mat4(1, 2, 0, 1, 0, 3, 1, 0, 2, 0, 1, 1, 1, 1, 0, 2);`;

for (const [expression, expected] of [
  ['asin(x), acos(x), atan(x), atan(x, -1.0)', [Math.asin(0.6), Math.acos(0.6), Math.atan(0.6), Math.atan2(0.6, -1)]],
  ['exp(x), log(x), tanh(x), smoothstep(0.0, 1.0, x)', [Math.exp(0.6), Math.log(0.6), Math.tanh(0.6), 0.648]],
  ['normalize(v), distance(v, n)', [0.6, 0, 0.8, Math.sqrt(26)]],
  ['reflect(i, n), dot(v, i)', [0.6, 0.8, 0, 1.8]],
  ['refract(i, n, 0.5), degrees(x)', [0.3, -Math.sqrt(0.91), 0, 108 / Math.PI]],
  ['(inverse(m) * m)[1].xy, (mat3(m) * inverse(mat3(m)))[2].z, determinant(m)', [0, 1, 1, 8]],
]) {
  test(`has the specification's value: ${expression}`, () => {
    valuesOf(`${DECLARATIONS} o = vec4(${expression});`).forEach((value, at) =>
      assert.ok(Math.abs(value - expected[at]) < 1e-5, `component ${at} is ${value}, not ${expected[at]}`),
    );
  });
}

test.run();
