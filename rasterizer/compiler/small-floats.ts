// IEEE 754 half-precision floats, each in the low 16 bits of a lane.
import { type Float4, Int4 } from './wasm/index.ts';

/** The difference between the two exponent biases, 127 and 15, in a float's exponent field. */
const REBIAS = 112 << 23;
const EXTRA_FRACTION_BITS = 13;
const HALF_INFINITY = 0x7c00;
const HALF_NAN = 0x7e00;
const SMALLEST_NORMAL_HALF = 0x0400;
const SUBNORMAL_STEPS_IN_ONE = 1 << 24;

/** Exact. Ignores the high 16 bits. */
export function halfToFloat(bits: Int4): Float4 {
  const magnitude = bits.and(0x7fff);
  const normal = magnitude.shl(EXTRA_FRACTION_BITS).add(REBIAS);
  const notFinite = magnitude.ge(HALF_INFINITY).and(0x7f800000);
  const subnormal = magnitude.toFloat().mul(1 / SUBNORMAL_STEPS_IN_ONE);
  const unsigned = magnitude.lt(SMALLEST_NORMAL_HALF).select(subnormal, normal.or(notFinite).asFloat4());
  return unsigned.or(bits.and(0x8000).shl(16));
}

/** Rounds half to even, and overflows to infinity. Every NaN gives the same bits. */
export function floatToHalf(value: Float4): Int4 {
  const magnitude = value.abs().asInt4();
  const odd = magnitude.shrUnsigned(EXTRA_FRACTION_BITS).and(1);
  const rounded = magnitude.add((1 << (EXTRA_FRACTION_BITS - 1)) - 1 - REBIAS).add(odd);
  const normal = rounded.shr(EXTRA_FRACTION_BITS).min(HALF_INFINITY);
  const subnormal = value.abs().mul(SUBNORMAL_STEPS_IN_ONE).roundSmallToInt();
  const unsigned = normal.lt(SMALLEST_NORMAL_HALF).select(subnormal, normal);
  return value.eq(value).select(unsigned.or(value.asInt4().shrUnsigned(16).and(0x8000)), Int4.of(HALF_NAN));
}
