import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { buildRoutine, countUp, createMemory, floatToBits, instantiate, Int, Int4, Variable } from '../wasm/index.ts';
import { cosine, cosineOfSmall, sine, sineOfSmall } from './approximations.ts';

/** Of about four million floats from 0 to NaN, with either sign: how many a fast path serves, and how many wrongly. */
function sweep(fastPath, general) {
  const count = (lanesOf) => {
    const routine = buildRoutine('sweep', () => {
      const total = new Variable(Int.of(0));
      countUp(0, floatToBits(NaN), 2039, (bits) => {
        const x = bits.splat().add(Int4.of(0, 1, 0x80000000, 0x80000001));
        const { value, holds } = fastPath(x.asFloat4());
        const differs = value.asInt4().ne(general(x.asFloat4()).asInt4());
        total.value = total.value.add(lanesOf(holds, differs).signBits().countOnes());
      });
      return total.value;
    });
    return instantiate(routine, createMemory(1))();
  };
  return { served: count((holds) => holds), wrong: count((holds, differs) => holds.and(differs)) };
}

for (const [name, fastPath, general] of [
  ['sine', sineOfSmall, sine],
  ['cosine', cosineOfSmall, cosine],
]) {
  test(`the ${name} of a small angle has the bits of the general one`, () => {
    const { served, wrong } = sweep(fastPath, general);
    assert.ok(served > 2e6);
    assert.is(wrong, 0);
  });
}

test.run();
