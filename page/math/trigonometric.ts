// Sines and their kin. Each takes a table's nearest angle, and a short series for the rest. The arguments are finite.
import {
  arcSeries,
  BITS,
  exponentialTerms,
  ONE,
  Pair,
  pairOf,
  productError,
  quotientError,
  sumError,
} from './pairs.ts';

/** In a quarter of a turn. */
const STEPS = 32;

/** Machin's formula. */
const fixedPi = (one: bigint): bigint => 16n * arcSeries(1n, 5n, -1n, one) - 4n * arcSeries(1n, 239n, -1n, one);
const FIXED_STEP = fixedPi(ONE) / BigInt(2 * STEPS);
const STEP = pairOf(FIXED_STEP);

const fixedSine = (x: bigint): bigint =>
  exponentialTerms(x).reduce((sum, term, power) => sum + term * [0n, 1n, 0n, -1n][power % 4], 0n);
const QUARTER = Array.from({ length: STEPS + 1 }, (_, step) =>
  step === STEPS ? ONE : fixedSine(BigInt(step) * FIXED_STEP),
);
const HALF = [...QUARTER, ...QUARTER.slice(1, -1).reverse()];
/** For each step of a whole turn. */
const SINES = [...HALF, ...HALF.map((sine) => -sine)].map(pairOf);

/** An angle is a number of steps, less whole turns, and what is left over. */
let steps = 0;
const rest = new Pair();

/** Enough bits of pi to reduce the largest double. */
const LONG_BITS = 1200n;
let longStep: bigint | undefined;

function reduceExactly(x: number): void {
  longStep ??= fixedPi(1n << LONG_BITS) / BigInt(2 * STEPS);
  const fixed = (BigInt(Math.trunc(x)) << LONG_BITS) + (BigInt((x % 1) * 2 ** 20) << (LONG_BITS - 20n));
  const count = (2n * fixed + (x < 0 ? -longStep : longStep)) / (2n * longStep);
  steps = Number(count % BigInt(SINES.length));
  Object.assign(rest, pairOf((fixed - count * longStep) >> (LONG_BITS - BITS)));
}

function reduce(x: number): void {
  if (Math.abs(x) > 1e13) return reduceExactly(x);
  const count = Math.floor(x / STEP.high + 0.5);
  const coarse = x - count * STEP.high;
  const fine = -productError(count, STEP.high) - count * STEP.low;
  steps = count | 0;
  rest.high = coarse + fine;
  rest.low = sumError(coarse, fine);
}

/** The sine of the reduced angle, `shift` steps further on. */
function findSine(shift: number, result: Pair): number {
  const sine = SINES[(steps + shift) & (4 * STEPS - 1)];
  const cosine = SINES[(steps + shift + STEPS) & (4 * STEPS - 1)];
  const r = rest.high;
  const z = r * r;
  const sineLessR = rest.low - r * z * (1 / 6 - z * (1 / 120 - z * (1 / 5040 - z / 362880)));
  const cosineLess1 = -z * (1 / 2 - z * (1 / 24 - z * (1 / 720 - z / 40320)));
  const linear = cosine.high * r;
  const high = sine.high + linear;
  const errors = productError(cosine.high, r) + sumError(sine.high, linear) + sine.low + cosine.low * r;
  const low = errors + cosine.high * sineLessR + sine.high * cosineLess1;
  result.low = sumError(high, low);
  return (result.high = high + low);
}

const [first, second] = [new Pair(), new Pair()];

export const sin = (x: number): number => (reduce(x), findSine(0, first));
export const cos = (x: number): number => (reduce(x), findSine(STEPS, first));

export function tan(x: number): number {
  reduce(x);
  const quotient = findSine(0, first) / findSine(STEPS, second);
  return quotient + quotientError(first.high, first.low, second.high, second.low);
}

/** Neither is 0. */
export function atan2(y: number, x: number): number {
  if (y < 0) return -atan2(-y, x);
  const size = Math.max(y, Math.abs(x));
  if (y / size < 1e-20 && x > 0) return y / x;
  // Powers of two keep the products below in range, and change no digit.
  if (size > 1e100 || size < 1e-100)
    return size > 1 ? atan2(y / 2 ** 300, x / 2 ** 300) : atan2(y * 2 ** 300, x * 2 ** 300);
  // The point is turned back by a rough guess of its angle, in whole steps, and is then close to the x axis.
  const slope = Math.min(y, Math.abs(x)) / size;
  const octant = Math.floor((slope * (1.058 - 0.273 * slope)) / STEP.high + 0.5);
  const quadrant = y > Math.abs(x) ? STEPS - octant : octant;
  const count = x < 0 ? 2 * STEPS - quadrant : quadrant;
  const [sine, cosine] = [SINES[count], SINES[count + STEPS]];
  const across = y * cosine.high - x * sine.high;
  const acrossLow = productError(y, cosine.high) - productError(x, sine.high) + y * cosine.low - x * sine.low;
  const along = x * cosine.high + y * sine.high;
  const t = (across + acrossLow) / along;
  const z = t * t;
  const series = t * z * (1 / 3 - z * (1 / 5 - z * (1 / 7 - z * (1 / 9 - z / 11))));
  return count * STEP.high + (productError(count, STEP.high) + count * STEP.low - series + t);
}

export const atan = (x: number): number => atan2(x, 1);
export const asin = (x: number): number => atan2(x, Math.sqrt((1 - x) * (1 + x)));
export const acos = (x: number): number => atan2(Math.sqrt((1 - x) * (1 + x)), x);
