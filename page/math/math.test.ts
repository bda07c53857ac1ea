import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf } from '../fixtures/pages.ts';
import { EXACT_MATH as ours } from './index.ts';

/** How many doubles apart two numbers are. */
function ulps(a, b) {
  if (Object.is(a, b)) return 0;
  const [x, y] = new BigInt64Array(Float64Array.of(a, b).buffer);
  return Number.isNaN(a + b) ? Infinity : Math.abs(Number(x - y));
}

const ANY = fc.oneof(
  fc.double(),
  fc.constantFrom(0, -0, 1, -1, 2, 0.5, NaN, Infinity, -Infinity, Math.PI, Math.PI / 2, 709.9, -745, 1e13 + 0.25),
  ...[1, 4, 800, 1e12].map((size) => fc.integer().map((n) => (size * n) / 2 ** 31)),
  fc.integer({ min: -9999, max: 9999 }).map((n) => 1 + n * 2 ** -52),
);

// The engine's are not exact either. Its log10(0.5858867652714252), for one, is two units from the truth.
for (const name of Object.keys(ours)) {
  test(`${name} is within rounding of the engine's`, () => {
    const most = name.endsWith('h') ? 4 : /^a|log10/.test(name) ? 2 : 1;
    const property = fc.property(ANY, ANY, (x, y) => ulps(ours[name](x, y), Math[name](x, y)) <= most);
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });
}

test('results that are exact come out exact', () => {
  for (let n = -1074; n < 1024; n++) assert.equal([ours.pow(2, n), ours.log2(2 ** n)], [2 ** n, n]);
  for (let n = -22; n <= 22; n++) assert.equal([ours.pow(10, n), ours.log10(Number(`1e${n}`))], [Number(`1e${n}`), n]);
  for (let n = -999; n < 1000; n++) assert.equal([ours.cbrt(n * n * n), ours.pow(n, 3)], [n, n * n * n]);
  for (let n = 1; n < 1000; n++) assert.is(ours.pow(n * n, 0.5), n);
  const { PI, E, LN2, LN10 } = Math;
  assert.equal(
    [ours.sin(PI / 2), ours.cos(PI), ours.atan2(3, 3), ours.atan(1), ours.atan2(1, -1)],
    [1, -1, PI / 4, PI / 4, 0.75 * PI],
  );
  assert.equal([ours.exp(1), ours.log(E), ours.log(2), ours.log(10)], [E, 1, LN2, LN10]);
});

test('a page has these functions, which convert their arguments', async () => {
  const { log } = await logOf(`<script>log(Math.sin('2.5'), [1, 2].map(Math.exp), Math.pow('3', '1.7'))</script>`);
  assert.equal(log, [ours.sin(2.5), [ours.exp(1), ours.exp(2)], ours.pow(3, 1.7)]);
});

test.run();
