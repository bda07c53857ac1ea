// The integer operations that Wasm SIMD lacks. Where GLSL leaves a result undefined, these give the reference's.
import { type Float4, type Int, type Int4 } from '../wasm/index.ts';

/** Doubles divide 32-bit integers exactly enough to truncate, and never trap. */
function quotient(a: Int4, b: Int4, signed: boolean): Int4 {
  const [low, high] = [0, 1].map((half) => {
    const [x, y] = [a, b].map((value) => (half === 0 ? value : value.shuffle([1, 1])));
    return signed
      ? x.toDouble().div(y.toDouble()).toInt()
      : x.toDoubleUnsigned().div(y.toDoubleUnsigned()).toIntUnsigned();
  });
  return low.shuffle([0, 2], high);
}

export function divide(a: Int4, b: Int4, signed: boolean): Int4 {
  if (!signed) return quotient(a, b, false).or(b.eq(0));
  // The lowest integer over -1 wraps.
  return b
    .eq(-1)
    .select(a.neg(), quotient(a, b, true))
    .andNot(b.eq(0));
}

/** Reads negative operands as unsigned. */
export function remainder(a: Int4, b: Int4): Int4 {
  return a.sub(quotient(a, b, false).mul(b)).or(b.eq(0));
}

/** Shifts each lane by its own count. */
export function shiftLanes(counts: Int4, shift: (count: Int) => Int4): Int4 {
  const [x, y, z, w] = [0, 1, 2, 3].map((lane) => shift(counts.lane(lane)));
  if ([y, z, w].every(({ node }) => node === x.node)) return x;
  return x.shuffle([0, 5, 0, 5], y).shuffle([0, 3], z.shuffle([2, 7, 2, 7], w));
}

/**
 * What is out of range gives the lowest integer, except for 2^31. The highest integer becomes that as a float, and the
 * Khronos suite relies on getting it back.
 */
export function truncateToSigned(x: Float4): Int4 {
  return x.toIntOrLowest().xor(x.eq(0x80000000));
}

/** Negative numbers wrap. Those too large saturate, which GLSL leaves open and the Khronos suite relies on. */
export function truncateToUint(x: Float4): Int4 {
  const low = x.toIntOrLowest();
  return low.or(x.sub(0x80000000).toIntOrLowest().and(low.shr(31))).or(x.ge(0x100000000));
}
