// A processor has no SIMD instruction for a sine, cosine, exponential or logarithm, so llvmpipe sums polynomials.
// These have the same coefficients, summed in the same order and fused in the same places.
//
//   exp2(3.25)   is   8 * p(0.25),   where p is of degree 5
//
// docs/internals/shader-arithmetic.md gives the formulas.
import { Float4, floatToBits, type Int4 } from '../wasm/index.ts';

const SIGN = 0x80000000;
const FRACTION_BITS = 23;
const EXPONENT_BIAS = 127;
/** Adding this leaves a whole number in a float's lowest bits. */
const ROUNDING_BIAS = 0xc00000;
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

const horner = (x: Float4, coefficients: readonly number[]): Float4 =>
  coefficients.map((value) => Float4.of(value)).reduceRight((sum, term) => x.fusedMulAdd(sum, term));

/** Sums the even and the odd powers apart. */
function polynomial(x: Float4, coefficients: readonly number[]): Float4 {
  const [evens, odds] = [0, 1].map((parity) => coefficients.filter((_, i) => i % 2 === parity));
  return horner(x.mul(x), odds).fusedMulAdd(x, horner(x.mul(x), evens));
}

/** The sine of `|x|` plus some eighths of a turn, with `sign` flipping it. */
function shiftedSine(x: Float4, eighthsAhead: number, sign: Int4 | number): Float4 {
  const scaled = x.abs().mul(4 / Math.PI);
  const nearest = scaled.toIntOrLowest().add(1).and(~1);
  const rest = QUARTER_PI_PARTS.reduce((angle, part) => nearest.toFloat().fusedMulAdd(-part, angle), x.abs());
  // The top bit is the sign, and the next tells whether the cosine of the rest is wanted.
  const quadrant = nearest.add(eighthsAhead).shl(29).xor(sign);
  const square = rest.mul(rest);
  // Halving is exact, so it rounds the same whether it is fused or not.
  const cosineOfRest = square.fusedMulAdd(-0.5, horner(square, COSINE_TAIL).mul(square).mul(square)).add(1);
  const sineOfRest = horner(square, SINE_TAIL).mul(square).fusedMulAdd(rest, rest);
  const value = quadrant.add(quadrant).shr(31).select(cosineOfRest, sineOfRest).xor(quadrant.and(SIGN));
  // The upper limit is 1, or a NaN for an angle that is not finite. On this side of `min` and `max`, a NaN passes.
  return Float4.of(-1).max(value.min(rest.fusedMulAdd(0, 1)));
}

export const sine = (x: Float4): Float4 => shiftedSine(x, 0, x.asInt4().and(SIGN));
export const cosine = (x: Float4): Float4 => shiftedSine(x, 2, 0);

export function exp2(x: Float4): Float4 {
  // With the limits on the left, a NaN passes through.
  const clamped = Float4.of(-126.99999).max(Float4.of(128).min(x));
  const whole = clamped.floor();
  const scale = whole
    .add(ROUNDING_BIAS + EXPONENT_BIAS)
    .asInt4()
    .shl(FRACTION_BITS)
    .asFloat4();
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
  // The reference reads a subnormal number as zero.
  return x
    .abs()
    .lt(SMALLEST_NORMAL)
    .select(Float4.of(-Infinity), positive.or(x.ge(0).not()));
}

/** A base of zero or NaN gives zero. */
export function power(x: Float4, y: Float4): Float4 {
  return exp2(log2(x).mul(y)).and(x.abs().ge(SMALLEST_NORMAL));
}
