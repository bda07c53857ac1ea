// SIMD code for the floats of 16, 11 and 10 bits that core/numbers/small-floats.ts describes, each in a lane's low bits.
import {
  EXPONENT_BIAS,
  FLOAT_FRACTION_BITS,
  FLOAT_INFINITY,
  REBIAS,
  type Rounding,
  SMALL_FLOATS,
  type SmallFloat,
} from '../core/numbers/small-floats.ts';
import { type Float4, Int4 } from './wasm/index.ts';

/** How many of the smallest subnormal number make 1. */
const subnormalSteps = (fractionBits: number): number => 1 << (EXPONENT_BIAS - 1 + fractionBits);

/** Exact. Ignores the high 16 bits. */
export function halfToFloat(bits: Int4): Float4 {
  const { fractionBits, sign, infinity } = SMALL_FLOATS[16];
  const magnitude = bits.and(sign - 1);
  const normal = magnitude.shl(FLOAT_FRACTION_BITS - fractionBits).add(REBIAS << FLOAT_FRACTION_BITS);
  const notFinite = magnitude.ge(infinity).and(FLOAT_INFINITY);
  const subnormal = magnitude.toFloat().mul(1 / subnormalSteps(fractionBits));
  const unsigned = magnitude.lt(1 << fractionBits).select(subnormal, normal.or(notFinite).asFloat4());
  return unsigned.or(bits.and(sign).shl(16));
}

function roundToNearest(magnitude: Float4, { fractionBits, infinity }: SmallFloat): Int4 {
  const dropped = FLOAT_FRACTION_BITS - fractionBits;
  const bits = magnitude.asInt4();
  const odd = bits.shrUnsigned(dropped).and(1);
  const rounded = bits.add((1 << (dropped - 1)) - 1 - (REBIAS << FLOAT_FRACTION_BITS)).add(odd);
  const normal = rounded.shr(dropped).min(infinity);
  const subnormal = magnitude.mul(subnormalSteps(fractionBits)).roundSmallToInt();
  return normal.lt(1 << fractionBits).select(subnormal, normal);
}

function roundTowardZero(magnitude: Float4, { fractionBits, infinity }: SmallFloat): Int4 {
  const dropped = FLOAT_FRACTION_BITS - fractionBits;
  const normal = magnitude
    .asInt4()
    .shrUnsigned(dropped)
    .sub(REBIAS << fractionBits);
  const subnormal = magnitude.mul(subnormalSteps(fractionBits)).floor().roundSmallToInt();
  const finite = normal.lt(1 << fractionBits).select(subnormal, normal.min(infinity - 1));
  return finite.sub(magnitude.eq(Infinity));
}

/** Gives the bits of `encodeSmallFloat` in each lane. */
export function toSmallFloat(value: Float4, width: number, rounding: Rounding): Int4 {
  const format = SMALL_FLOATS[width];
  const { sign, nan } = format;
  const magnitude = sign === 0 ? value.max(0) : value.abs();
  const unsigned = (rounding === 'nearest' ? roundToNearest : roundTowardZero)(magnitude, format);
  const isNumber = value.eq(value);
  return isNumber.select(sign === 0 ? unsigned : unsigned.or(value.asInt4().shrUnsigned(16).and(sign)), Int4.of(nan));
}
