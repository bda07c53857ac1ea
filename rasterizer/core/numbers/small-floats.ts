// Floats of 16, 11 and 10 bits, and the shared-exponent format (OpenGL ES 3.0, sections 2.1.2 to 2.1.4 and 3.8.3.2).
// All have five exponent bits. Only the 16-bit one has a sign. compiler/small-floats.ts has the same as SIMD code.

export const EXPONENT_BIAS = 15;
/** What an exponent field gains on the way to a 32-bit float. */
export const REBIAS = 127 - EXPONENT_BIAS;
export const FLOAT_FRACTION_BITS = 23;
export const FLOAT_INFINITY = 0x7f800000;
const LEADING_ONE = 1 << FLOAT_FRACTION_BITS;
const NOT_FINITE = 31;
export const SHARED_FRACTION_BITS = 9;
export const LARGEST_SHARED = 65408;

const word = new Uint32Array(1);
const float = new Float32Array(word.buffer);

export function float32Bits(value: number): number {
  float[0] = value;
  return Number.isNaN(value) ? 0x7fc00000 : word[0];
}

export function float32Value(bits: number): number {
  word[0] = bits;
  return float[0];
}

const powerOfTwo = (exponent: number): number => float32Value((exponent + 127) << FLOAT_FRACTION_BITS);
const exponentOf = (value: number): number => ((float32Bits(value) >>> FLOAT_FRACTION_BITS) & 0xff) - 127;

export interface SmallFloat {
  readonly fractionBits: number;
  /** Bit patterns. `sign` is 0 for an unsigned float, and `nan` is the one NaN that is ever written. */
  readonly sign: number;
  readonly infinity: number;
  readonly nan: number;
}

function smallFloat(fractionBits: number, sign: number): SmallFloat {
  const infinity = NOT_FINITE << fractionBits;
  return { fractionBits, sign, infinity, nan: infinity | (1 << (fractionBits - 1)) };
}

/** By width. */
export const SMALL_FLOATS: Readonly<Record<number, SmallFloat>> = {
  16: smallFloat(10, 0x8000),
  11: smallFloat(6, 0),
  10: smallFloat(5, 0),
};

/** `nearest` takes ties to even and overflows to infinity. `toward-zero` gives infinity only for infinity. */
export type Rounding = 'nearest' | 'toward-zero';

export function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** The value of a float that is `width` bits wide: 32, 16, 11 or 10. */
export function decodeFloat(bits: number, width: number): number {
  if (width === 32) return float32Value(bits);
  const { fractionBits } = SMALL_FLOATS[width];
  const exponent = (bits >> fractionBits) & NOT_FINITE;
  const fraction = bits & ((1 << fractionBits) - 1);
  const sign = (bits & 0x8000) !== 0 ? -1 : 1;
  if (exponent === NOT_FINITE) return fraction === 0 ? sign * Infinity : NaN;
  const significand = exponent === 0 ? 2 * fraction : fraction + (1 << fractionBits);
  return sign * significand * powerOfTwo(exponent - EXPONENT_BIAS - fractionBits);
}

/** The bits of a float that is `width` bits wide: 16, 11 or 10. An unsigned one takes a negative number as zero. */
export function encodeSmallFloat(number: number, width: number, rounding: Rounding): number {
  const { fractionBits, sign, infinity, nan } = SMALL_FLOATS[width];
  const bits = float32Bits(number) | 0;
  const magnitude = bits & 0x7fffffff;
  if (magnitude > FLOAT_INFINITY) return nan;
  if (bits < 0 && sign === 0) return 0;
  // Below the lowest exponent, the leading 1 is written out and each missing step drops one more bit.
  const missing = Math.max(REBIAS + 1 - (magnitude >> FLOAT_FRACTION_BITS), 0);
  const wide = missing > 0 ? (magnitude & (LEADING_ONE - 1)) | LEADING_ONE : magnitude - REBIAS * LEADING_ONE;
  const dropped = Math.min(FLOAT_FRACTION_BITS - fractionBits + missing, 30);
  const unsigned =
    rounding === 'nearest' || magnitude === FLOAT_INFINITY
      ? Math.min((wide + (1 << (dropped - 1)) - 1 + ((wide >> dropped) & 1)) >> dropped, infinity)
      : Math.min(wide >> dropped, infinity - 1);
  return ((bits >> 16) & sign) | unsigned;
}

/** As in the reference's uploads, halves round to even, and the unsigned floats round down and are never subnormal. */
export function encodeFloat(number: number, width: number): number {
  if (width === 32) return float32Bits(number);
  if (width === 16) return encodeSmallFloat(number, width, 'nearest');
  return Math.fround(number) < powerOfTwo(1 - EXPONENT_BIAS) ? 0 : encodeSmallFloat(number, width, 'toward-zero');
}

/** The half float next to a number on the side of zero, as a number. */
export function truncateToHalf(number: number): number {
  return decodeFloat(encodeSmallFloat(number, 16, 'toward-zero'), 16);
}

/** What one step of each channel of an RGB9_E5 texel is worth. */
export function sharedExponentStep(texel: number): number {
  return powerOfTwo((texel >>> 27) - EXPONENT_BIAS - SHARED_FRACTION_BITS);
}

/** An RGB9_E5 texel. */
export function encodeSharedExponent(color: ArrayLike<number>): number {
  const [red, green, blue] = [0, 1, 2].map((i) => (color[i] > 0 ? Math.min(Math.fround(color[i]), LARGEST_SHARED) : 0));
  const largest = Math.max(red, green, blue);
  let exponent = Math.max(exponentOf(largest) + 1 + EXPONENT_BIAS, 0) << 27;
  if (Math.round(largest / sharedExponentStep(exponent)) === 1 << SHARED_FRACTION_BITS) exponent += 1 << 27;
  const steps = (value: number): number => Math.round(value / sharedExponentStep(exponent));
  return (exponent | (steps(blue) << 18) | (steps(green) << 9) | steps(red)) >>> 0;
}
