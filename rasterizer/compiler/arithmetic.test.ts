import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CASES, INPUTS } from './fixtures/arithmetic-cases.ts';
import { fingerprint, fragmentSource, linked, run, VERTEX } from './fixtures/run.ts';
import { compileProgram } from './index.ts';

// From headless-gl, by `scripts/shader-arithmetic.ts --record`.
const recorded = JSON.parse(readFileSync(new URL('fixtures/reference-results.json', import.meta.url), 'utf8'));

for (const code of CASES) {
  test(`has the reference's bits: ${code}`, () => assert.is(fingerprint(run(code, INPUTS).floats), recorded[code]));
}

test('a call of a subroutine rounds as a copy of it does', () => {
  const many = `vec4 x = a; ${'x = sin(x);'.repeat(60)} o = c.x > 1e9 ? x : sin(a);`;
  assert.is(fingerprint(run(many, INPUTS).floats), recorded['o = sin(a);']);
});

test('a varying that is constant is not interpolated', () => {
  const vertex = VERTEX.replace('a = inA', 'a = vec4(0.25, inA.yzw)');
  assert.equal(run('o = a;', [[1, 2, 3, 4]], { vertex }).floats, [[0.25, 2, 3, 4]]);
});

test('an invariant output is computed as written', () => {
  const kinds = (qualifier) => {
    const vertex = `#version 300 es
      in vec4 p; ${qualifier}
      void main() { float sum = p.x * p.y + p.x * p.z; gl_Position.x = sum; }`;
    const { graph } = compileProgram(linked(vertex, fragmentSource('').replace('flat in vec4 a, b, c;', ''))).vertex;
    return graph.body.map(({ kind }) => kind).filter((kind) => kind !== 'input');
  };
  assert.equal(kinds('invariant gl_Position;'), ['mul', 'mul', 'add']);
  assert.equal(kinds(''), ['add', 'mul']);
});

test.run();
