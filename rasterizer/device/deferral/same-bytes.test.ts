// Whatever is read from a deferring device is what the plain device gives.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { deferring, destroy, deviceOf, plain, workOf } from './fixtures/contexts.mjs';
import { makeRandomCalls } from './fixtures/random-calls.mjs';

/** DEFERRAL_SEEDS asks for a longer search. */
const SEEDS = Number(process.env.DEFERRAL_SEEDS ?? 30);
const STEPS = 120;

function outcome(open, seed, between?) {
  // Only the larger images are zeroed late.
  const side = seed % 6 === 0 ? 131 : 13;
  const gl = open(side, side, { stencil: true, antialias: seed % 2 === 0, preserveDrawingBuffer: seed % 5 === 0 });
  const results = makeRandomCalls(gl, seed, STEPS, (step) => between?.(deviceOf(gl), step));
  const { fragmentsShaded } = workOf(gl);
  destroy(gl);
  return { results, fragmentsShaded };
}

test('random calls read the same, with less work, however often dead commands are dropped or the heap compacted', () => {
  const shaded = { plain: 0, deferring: 0 };
  for (let seed = 1; seed <= SEEDS; seed++) {
    const expected = outcome(plain, seed);
    const late = outcome(deferring, seed);
    assert.equal(late.results, expected.results, `seed ${seed}`);
    const eager = outcome(deferring, seed, (device, step) =>
      step % 50 === 49 ? device.compact() : device.log.dropDead(),
    );
    assert.equal(eager.results, expected.results, `seed ${seed}, dropping at each step`);
    shaded.plain += expected.fragmentsShaded;
    shaded.deferring += late.fragmentsShaded;
  }
  assert.ok(shaded.deferring < shaded.plain, JSON.stringify(shaded));
});

test.run();
