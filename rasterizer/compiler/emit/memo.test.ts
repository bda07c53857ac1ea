import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { MEMO_ENTRIES } from '../../core/layouts/records.ts';
import { run } from '../fixtures/run.ts';

/** Three quads, whose `a.x` is -1. */
const INPUTS = Array.from({ length: 12 }, () => [-1]);

/** Sums the bits of a formula of `x` over a loop. A maximum with `a.x` changes no value, but may differ by lane. */
function sums(formula, passes, byLane) {
  const x = byLane ? 'max(float(i) * 0.37, a.x)' : 'float(i) * 0.37';
  const loop = `for (int i = 1; i < ${passes}; i++) { float x = ${x}; sum += floatBitsToInt(${formula}); }`;
  return run(`int sum = 0; ${loop} o = vec4(sum & 0xffff, sum >> 16, 0, 0);`, INPUTS).floats;
}

test('remembered results equal computed ones, whatever other shaders have left', () => {
  for (const formula of ['sin(x)', 'cos(x)', 'log2(x)', 'pow(x, 1.5)', 'pow(x, 2.5)', 'pow(1.01, x)']) {
    assert.equal(sums(formula, 100, false), sums(formula, 100, true), formula);
  }
});

test('so do those of a loop that has more than the table holds', () => {
  const [formula, passes] = ['max(sin(x), cos(x))', MEMO_ENTRIES];
  assert.equal(sums(formula, passes, false), sums(formula, passes, true));
});

test.run();
