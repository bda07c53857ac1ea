// A processor has no SIMD instruction for a sine, cosine, exponential or logarithm, so llvmpipe sums polynomials.
// These have the same coefficients, summed in the same order and fused in the same places.
//
//   exp2(3.25)   is   8 * p(0.25),   where p is of degree 5
//
// docs/internals/shader-arithmetic.md gives the formulas.
import { bitsToFloat, Double2, Float4, floatToBits, type Int4 } from '../wasm/index.ts';

const SIGN = 0x80000000;
const INFINITY_BITS = 0x7f800000;
const FRACTION_BITS = 23;
const EXPONENT_BIAS = 127;
const SMALLEST_NORMAL = 1.1754943508222875e-38;

/** Coefficients run from the constant term up. */
const EXP2_OF_FRACTION = [
  1, 0.6931530732001689, 0.2401536170443754, 0.05582631805329567, 0.008989340090494664, 0.0018775766751914791,
];
const LOG2_OVER_RATIO = [
  2.885390093433092, 0.9617915504041842, 0.5774403394387364, 0.4033438582513299, 0.406718052498846,
];
/** These two are from Stephen Moshier's Cephes library, as is the split of pi/4 into three floats. */
const SINE_TAIL = [-1.6666654611e-1, 8.3321608736e-3, -1.9515295891e-4];
const COSINE_TAIL = [4.166664568298827e-2, -1.388731625493765e-3, 2.443315711809948e-5];
const QUARTER_PI_PARTS = [0.78515625, 2.4187564849853516e-4, 3.774894977445941e-8];
/** Up to here an angle's number of eighths, times either of the first two parts of pi/4, is exact. */
const SMALL_ANGLE = 8192;

type Horner = (x: Float4, coefficients: readonly number[]) => Float4;

const horner: Horner = (x, coefficients) =>
  coefficients.map((value) => Float4.of(value)).reduceRight((sum, term) => x.fusedMulAdd(sum, term));

/**
 * The same in half the time, where every step's result has the exponent of the coefficient that it adds. A bias then
 * leaves the sum just the fraction bits of a float, which rounds it with no conversion to float and back.
 */
function biasedHorner(x: Double2, [first, ...others]: readonly number[]): Double2 {
  const term = Math.fround(first);
  if (others.length === 0) return Double2.of(term);
  const bias = bitsToFloat(floatToBits(term) & INFINITY_BITS) * (3 << 28);
  const higher = x.mul(biasedHorner(x, others));
  return higher.add(term + bias).sub(bias);
}

/** Sums the even and the odd powers apart, which must both suit `biasedHorner`. */
function polynomial(x: Float4, coefficients: readonly number[]): Float4 {
  const [evens, odds] = [0, 1].map((parity) => coefficients.filter((_, i) => i % 2 === parity));
  const sum = (x: Double2, square: Double2): Double2 =>
    biasedHorner(square, odds).mul(x).add(biasedHorner(square, evens));
  return Float4.fromDoubles(sum(x.low(), x.mul(x).low()), sum(x.high(), x.mul(x).high()));
}

/** Truncates as x86 does: a NaN, or anything out of range, gives the lowest integer. */
export function truncateToInt(x: Float4): Int4 {
  return x.lt(0x80000000).select(x.toInt(), Float4.of(-0).asInt4());
}

/** The sine of an even number of eighths of a turn and a `rest`, with `sign` flipping it. */
function reducedSine(eighths: Int4, rest: Float4, sign: Int4 | number, sum: Horner): Float4 {
  const square = rest.mul(rest);
  const sineOfRest = sum(square, SINE_TAIL).mul(square).fusedMulAdd(rest, rest);
  const cosineOfRest = sum(square, COSINE_TAIL).mul(square).mul(square).sub(square.mul(0.5)).add(1);
  return eighths.and(2).eq(0).select(sineOfRest, cosineOfRest).xor(eighths.shl(29).xor(sign).and(SIGN));
}

/** The sine of `|x|` plus some eighths of a turn, with `sign` flipping it. */
function shiftedSine(x: Float4, eighthsAhead: number, sign: Int4 | number): Float4 {
  const eighths = truncateToInt(x.abs().mul(4 / Math.PI))
    .add(1)
    .and(~1);
  const rest = QUARTER_PI_PARTS.reduce((angle, part) => eighths.toFloat().fusedMulAdd(-part, angle), x.abs());
  const value = reducedSine(eighths.add(eighthsAhead), rest, sign, horner);
  return x.abs().lt(Infinity).select(value.min(1).max(-1), Float4.of(NaN));
}

/** The same for a small angle. Exact products need no fusing, and the rest is small enough for `biasedHorner`. */
function shiftedSineOfSmall(x: Float4, eighthsAhead: number, sign: Int4 | number): { value: Float4; holds: Int4 } {
  const scaled = x.abs().mul(4 / Math.PI);
  const eighths = scaled.floor().roundSmallToInt().add(1).and(~1);
  const [first, second, third] = QUARTER_PI_PARTS;
  const count = eighths.toFloat();
  const rest = count.fusedMulAdd(-third, x.abs().sub(count.mul(first)).sub(count.mul(second)));
  const sum: Horner = (square, tail) =>
    Float4.fromDoubles(biasedHorner(square.low(), tail), biasedHorner(square.high(), tail));
  return { value: reducedSine(eighths.add(eighthsAhead), rest, sign, sum), holds: x.abs().le(SMALL_ANGLE) };
}

export const sine = (x: Float4): Float4 => shiftedSine(x, 0, x.asInt4());
export const cosine = (x: Float4): Float4 => shiftedSine(x, 2, 0);
export const sineOfSmall = (x: Float4): ReturnType<typeof shiftedSineOfSmall> => shiftedSineOfSmall(x, 0, x.asInt4());
export const cosineOfSmall = (x: Float4): ReturnType<typeof shiftedSineOfSmall> => shiftedSineOfSmall(x, 2, 0);

export function exp2(x: Float4): Float4 {
  // With the limits on the left, a NaN passes through.
  const clamped = Float4.of(-126.99999).max(Float4.of(128).min(x));
  const whole = clamped.floor();
  const scale = whole.roundSmallToInt().add(EXPONENT_BIAS).shl(FRACTION_BITS).asFloat4();
  return scale.mul(polynomial(clamped.sub(whole), EXP2_OF_FRACTION));
}

export function log2(x: Float4): Float4 {
  const bits = x.asInt4();
  const exponent = bits.shr(FRACTION_BITS).sub(EXPONENT_BIAS).toFloat();
  const mantissa = bits
    .and((1 << FRACTION_BITS) - 1)
    .or(floatToBits(1))
    .asFloat4();
  const ratio = mantissa.sub(1).div(mantissa.add(1));
  const finite = ratio.fusedMulAdd(polynomial(ratio.mul(ratio), LOG2_OVER_RATIO), exponent);
  const positive = x.eq(Infinity).select(x, finite);
  // The reference reads a subnormal number as zero. A mask of all ones is a NaN.
  return x
    .abs()
    .lt(SMALLEST_NORMAL)
    .select(Float4.of(-Infinity), positive.or(x.ge(0).not()));
}

/** A base of zero or NaN gives zero. */
export function power(x: Float4, y: Float4): Float4 {
  return exp2(log2(x).mul(y)).and(x.abs().ge(SMALLEST_NORMAL));
}
