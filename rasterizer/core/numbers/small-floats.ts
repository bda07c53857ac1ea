// Floats of 16, 11 and 10 bits, and the shared-exponent format (OpenGL ES 3.0, sections 2.1.2 to 2.1.4 and 3.8.3.2).
// All have five exponent bits. Only the 16-bit one has a sign.

const EXPONENT_BIAS = 15;
const NOT_FINITE = 31;
const SHARED_FRACTION_BITS = 9;
const LARGEST_SHARED = 65408;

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

const powerOfTwo = (exponent: number): number => float32Value((exponent + 127) << 23);
const exponentOf = (value: number): number => ((float32Bits(value) >>> 23) & 0xff) - 127;

export function fractionBitsOf(width: number): number {
  return width === 16 ? 10 : width - 5;
}

export function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** The value of a float that is `width` bits wide: 32, 16, 11 or 10. */
export function decodeFloat(bits: number, width: number): number {
  if (width === 32) return float32Value(bits);
  const fractionBits = fractionBitsOf(width);
  const exponent = (bits >> fractionBits) & NOT_FINITE;
  const fraction = bits & ((1 << fractionBits) - 1);
  const sign = (bits & 0x8000) !== 0 ? -1 : 1;
  if (exponent === NOT_FINITE) return fraction === 0 ? sign * Infinity : NaN;
  const significand = exponent === 0 ? 2 * fraction : fraction + (1 << fractionBits);
  return sign * significand * powerOfTwo(exponent - EXPONENT_BIAS - fractionBits);
}

/** As in the reference's uploads, halves round to even, and the unsigned floats round down and are never subnormal. */
export function encodeFloat(number: number, width: number): number {
  if (width === 32) return float32Bits(number);
  const value = Math.fround(number);
  const fractionBits = fractionBitsOf(width);
  const infinity = NOT_FINITE << fractionBits;
  if (Number.isNaN(value)) return infinity | (1 << (fractionBits - 1));
  const exponent = Math.min(Math.max(exponentOf(value) + EXPONENT_BIAS, 1), NOT_FINITE);
  const significand = Math.abs(value) * powerOfTwo(EXPONENT_BIAS + fractionBits - exponent);
  const start = (exponent - 1) << fractionBits;
  if (width === 16)
    return ((float32Bits(value) >>> 16) & 0x8000) | Math.min(start + roundHalfEven(significand), infinity);
  if (value < powerOfTwo(1 - EXPONENT_BIAS)) return 0;
  return value === Infinity ? infinity : Math.min(start + Math.floor(significand), infinity - 1);
}

/** The half float next to a number on the side of zero, as a number. */
export function truncateToHalf(number: number): number {
  const nearest = encodeFloat(number, 16);
  return decodeFloat(Math.abs(decodeFloat(nearest, 16)) > Math.abs(Math.fround(number)) ? nearest - 1 : nearest, 16);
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
