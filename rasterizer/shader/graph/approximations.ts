// Sine, cosine, exponential and logarithm as the reference approximates them: the same coefficients, summed in the
// same order and fused in the same places. docs/shader-arithmetic.md gives the formulas.
import { bitsToFloat, Double2, Float4, floatToBits, type Int4 } from '../../wasm/index.ts';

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

function horner(x: Float4, coefficients: readonly number[]): Float4 {
  return coefficients.map((value) => Float4.of(value)).reduceRight((sum, term) => x.fusedMulAdd(sum, term));
}

/**
 * Added to a double with the exponent of the float `like`, this leaves it just the fraction bits of a float. So a fused
 * step whose result has a known exponent is rounded with no conversion to float and back, in half the time.
 */
const roundingBias = (like: number): number => bitsToFloat(floatToBits(like) & INFINITY_BITS) * (3 << 28);

/** Sums the even and the odd powers apart. No step may take a sum out of the exponent of its lowest coefficient. */
function polynomial(x: Float4, coefficients: readonly number[]): Float4 {
  const [low, high] = (['low', 'high'] as const).map((half) => {
    const square = x.mul(x)[half]();
    const sumFrom = (power: number): Double2 => {
      const [term, bias] = [Math.fround(coefficients[power]), roundingBias(coefficients[power])];
      if (power + 2 >= coefficients.length) return Double2.of(term);
      const higher = square.mul(sumFrom(power + 2));
      return higher.add(term + bias).sub(bias);
    };
    return sumFrom(1).mul(x[half]()).add(sumFrom(0));
  });
  return Float4.fromDoubles(low, high);
}

/** Truncates as x86 does: a NaN, or anything out of range, gives the lowest integer. */
export function truncateToInt(x: Float4): Int4 {
  return x.lt(0x80000000).select(x.toInt(), Float4.of(-0).asInt4());
}

/** The sine of `|x|` plus some eighths of a turn, with `sign` flipping it. */
function wave(x: Float4, eighthsAhead: number, sign: Int4 | number): Float4 {
  const eighths = truncateToInt(x.abs().mul(4 / Math.PI))
    .add(1)
    .and(~1);
  const rest = QUARTER_PI_PARTS.reduce((angle, part) => eighths.toFloat().fusedMulAdd(-part, angle), x.abs());
  const square = rest.mul(rest);
  const sineOfRest = horner(square, SINE_TAIL).mul(square).fusedMulAdd(rest, rest);
  const cosineOfRest = horner(square, COSINE_TAIL).mul(square).mul(square).sub(square.mul(0.5)).add(1);
  const phase = eighths.add(eighthsAhead);
  const value = phase.and(2).eq(0).select(sineOfRest, cosineOfRest).xor(phase.shl(29).xor(sign).and(SIGN));
  return x.abs().lt(Infinity).select(value.min(1).max(-1), Float4.of(NaN));
}

export const sine = (x: Float4): Float4 => wave(x, 0, x.asInt4());
export const cosine = (x: Float4): Float4 => wave(x, 2, 0);

export function exp2(x: Float4): Float4 {
  // With the limits on the left, a NaN passes through.
  const held = Float4.of(-126.99999).max(Float4.of(128).min(x));
  const whole = held.floor();
  const scale = whole.roundSmallToInt().add(EXPONENT_BIAS).shl(FRACTION_BITS).asFloat4();
  return scale.mul(polynomial(held.sub(whole), EXP2_OF_FRACTION));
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
