import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fusedByDoubles } from './builder/values.ts';
import { hasInstruction } from './engine/features.ts';
import { buildRoutine, countUp, createMemory, instantiate, Int, Int4, Pointer, Variable } from './index.ts';

const memory = createMemory(1);
const words = new Int32Array(memory.buffer);
const floats = new Float32Array(memory.buffer);

/** A finite float as a whole number of its smallest step, 2^-149. */
function steps(bits) {
  const exponent = (bits >> 23) & 0xff;
  const magnitude = BigInt((bits & 0x7fffff) | (exponent > 0 ? 0x800000 : 0)) << BigInt(Math.max(exponent - 1, 0));
  return bits < 0 ? -magnitude : magnitude;
}

/** a * b + c in whole numbers, rounded to the nearest float, ties to even. */
function exactly(a, b, c) {
  const sum = steps(a) * steps(b) + (steps(c) << 149n);
  const magnitude = sum < 0n ? -sum : sum;
  const dropped = BigInt(Math.max(magnitude.toString(2).length - 24, 149));
  const kept = (magnitude + (1n << (dropped - 1n)) - 1n + ((magnitude >> dropped) & 1n)) >> dropped;
  return Math.fround((sum < 0n ? -1 : 1) * Number(kept) * 2 ** (Number(dropped) - 298));
}

/**
 * Four triples from a vector of random words. Lane 0 is any bits. In lane 1 the product is a hair from half a step of the
 * addend, so the sum is almost a tie. Lane 2 is the same for a subnormal addend. Lane 3 has few bits, for true ties.
 */
function triples(random) {
  const [a, b, c] = [random(), random(), random()];
  const sign = a.and(0x80000000);
  const small = b.and(0x1ff);
  const addend = c.and(Int4.of(-1, 0x9fffffff, 0x807fffff, 0x83ffffff)).or(Int4.of(0, 0x20000000, 0, 0x3c000000));
  // (1 + n * 2^-23) * (1 - n * 2^-23) is just under 1.
  const halfStep = addend.and(0x7f800000).sub(24 << 23);
  const scale = Int4.of(0, -1, 0, 0).select(halfStep, Int4.of(52 << 23));
  const nearTie = [scale.add(small).or(sign), Int4.of(0, 127 << 23, 52 << 23, 0).sub(small.shl(1))];
  const others = [a, b].map((bits) => bits.and(Int4.of(-1, 0, 0, 0x83fff800)).or(Int4.of(0, 0, 0, 0x3c000000)));
  const factors = others.map((other, i) => Int4.of(0, -1, -1, 0).select(nearTie[i], other));
  return [...factors, addend].map((bits) => bits.asFloat4());
}

/** A routine that calls `use` with as many vectors of triples as its argument says. */
function overTriples(use) {
  const module = buildRoutine('triples', (count) => {
    const state = new Variable(Int4.of(1, 2, 3, 4).mul(0x9e3779b1));
    const random = () => {
      let bits = state.value;
      bits = bits.xor(bits.shl(13));
      bits = bits.xor(bits.shrUnsigned(17));
      return (state.value = bits.xor(bits.shl(5))).mul(0x2545f491);
    };
    const total = new Variable(Int.of(0));
    countUp(0, count, 1, (index) => {
      const lanes = use(...triples(random), index);
      if (lanes !== undefined) total.value = total.value.add(lanes.signBits().countOnes());
    });
    return total.value;
  });
  return instantiate(module, memory);
}

test('both ways of fusing round once, where doubles alone round twice', () => {
  const vectors = 800;
  overTriples((a, b, c, index) => {
    const values = [a, b, c, fusedByDoubles(a, b, c), a.fusedMulAdd(b, c)];
    values.forEach((value, i) =>
      Pointer.to(index.mul(80))
        .at(16 * i)
        .store(value),
    );
  })(vectors);
  const roundedTwice = [0, 0, 0, 0];
  for (let triple = 0; triple < 4 * vectors; triple++) {
    const at = 20 * (triple >> 2) + (triple & 3);
    const [a, b, c, plain, quick] = [0, 4, 8, 12, 16].map((offset) => floats[at + offset]);
    if (![a, b, c].every(Number.isFinite)) continue;
    const expected = exactly(words[at], words[at + 4], words[at + 8]);
    assert.equal([plain, quick], [expected, expected], `${a} * ${b} + ${c}`);
    if (Math.fround(a * b + c) !== expected) roundedTwice[triple & 3]++;
  }
  assert.ok(roundedTwice[1] > 100 && roundedTwice[2] > 100, 'the triples have near ties, normal and subnormal');
});

test('zeros, infinities and NaNs fuse as IEEE 754 says', () => {
  const module = buildRoutine('special', () => {
    const [a, b, c] = [0, 4, 8].map((at) => Pointer.to(Int.of(at)).loadSplat().asFloat4());
    Pointer.to(Int.of(16)).store(fusedByDoubles(a, b, c).shuffle([0, 4, 0, 4], a.fusedMulAdd(b, c)));
  });
  const fuse = instantiate(module, memory);
  const special = fc.constantFrom(0, -0, 1, -1, 2 ** 127, Infinity, -Infinity, NaN);
  const property = fc.property(special, special, special, (a, b, c) => {
    floats.set([a, b, c]);
    fuse();
    return [floats[4], floats[5]].every((result) => Object.is(result, Math.fround(a * b + c)));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

if (hasInstruction('f32x4.relaxed_madd')) {
  test("the plain code has the bits of the processor's instruction for 100 million triples", () => {
    const countDifferences = overTriples((a, b, c) =>
      fusedByDoubles(a, b, c).canonical().asInt4().ne(a.fusedMulAdd(b, c).canonical().asInt4()),
    );
    assert.is(countDifferences(25_000_000), 0);
  });
}

test.run();
