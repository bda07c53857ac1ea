// Exponentials, logarithms and powers. Each takes a table's nearest entry, and a short series for the rest.
// The arguments are finite and in the function's domain.
import { arcSeries, exponentialTerms, ONE, Pair, pairOf, productError, quotientError, sumError } from './pairs.ts';

const STEPS = 64;

const fixedLog = (p: bigint, q: bigint): bigint => 2n * arcSeries(p - q, p + q, 1n);
const FIXED_LN2 = fixedLog(2n, 1n);
const LN2 = pairOf(FIXED_LN2);
const LN10 = pairOf(3n * FIXED_LN2 + fixedLog(5n, 4n));

/** log(1 + i / STEPS), from i = -16 to 32. */
const LOGS = Array.from({ length: 49 }, (_, index) => pairOf(fixedLog(BigInt(48 + index), BigInt(STEPS))));

/** 2 ** (i / STEPS). */
const POWERS: Pair[] = [];
const ROOT_OF_TWO = exponentialTerms(FIXED_LN2 / BigInt(STEPS)).reduce((sum, term) => sum + term);
for (let power = ONE; POWERS.length < STEPS; power = (power * ROOT_OF_TWO) / ONE) POWERS.push(pairOf(power));

const bits = new DataView(new ArrayBuffer(8));

/** 2 ** (i - MIDDLE). */
const MIDDLE = 550;
const POWERS_OF_TWO = new Float64Array(2 * MIDDLE + 1).fill(1);
for (let i = 1; i <= MIDDLE; i++) {
  POWERS_OF_TWO[MIDDLE + i] = POWERS_OF_TWO[MIDDLE + i - 1] * 2;
  POWERS_OF_TWO[MIDDLE - i] = POWERS_OF_TWO[MIDDLE - i + 1] / 2;
}

/** x * 2 ** exponent. It takes two steps, since the result may be in range where the power of two is not. */
function scaled(x: number, exponent: number): number {
  const half = exponent >> 1;
  return x * POWERS_OF_TWO[MIDDLE + half] * POWERS_OF_TWO[MIDDLE + exponent - half];
}

const SUBNORMAL_SCALE = 64;
const logarithm = new Pair();

function findLogarithm(x: number): void {
  const lift = x < 1e-300 ? SUBNORMAL_SCALE : 0;
  bits.setFloat64(0, lift === 0 ? x : scaled(x, lift));
  // Rounding the exponent leaves a fraction from 0.75 to 1.5, so that nothing cancels for x near 1.
  const exponent = ((bits.getInt32(0) + 0x80000) >> 20) - 1023 - lift;
  const fraction = scaled(x, -exponent);
  const step = Math.floor(fraction * STEPS + 0.5);
  const near = step / STEPS;
  // log(fraction / near) = 2 atanh(s)
  const s = (fraction - near) / (fraction + near);
  const sLow = quotientError(fraction - near, 0, fraction + near, sumError(fraction, near));
  const z = s * s;
  const series = 2 * sLow + s * z * (2 / 3 + z * (2 / 5 + z * (2 / 7 + (z * 2) / 9)));
  const table = LOGS[step - 48];
  const whole = exponent * LN2.high;
  const coarse = whole + table.high;
  const high = coarse + 2 * s;
  const errors = productError(exponent, LN2.high) + sumError(whole, table.high) + sumError(coarse, 2 * s);
  const low = errors + exponent * LN2.low + table.low + series;
  logarithm.high = high + low;
  logarithm.low = sumError(high, low);
}

/** exp(high + low) - less. */
function exponential(high: number, low: number, less: 0 | 1): number {
  if (Math.abs(high) > 750) return high > 0 ? Infinity : 0 - less;
  const steps = Math.floor((high * STEPS) / LN2.high + 0.5);
  const count = steps / STEPS;
  const r = high - count * LN2.high + (low - productError(count, LN2.high) - count * LN2.low);
  const series = r + r * r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720 + r / 5040)))));
  const table = POWERS[steps & (STEPS - 1)];
  const rest = table.low + table.high * series;
  const exponent = steps >> 6;
  if (less === 0 || exponent > 60) return scaled(table.high + rest, exponent);
  return scaled(table.high, exponent) - less + scaled(rest, exponent);
}

function logarithmOver(x: number, { high, low }: Pair): number {
  findLogarithm(x);
  return logarithm.high / high + quotientError(logarithm.high, logarithm.low, high, low);
}

export const exp = (x: number): number => exponential(x, 0, 0);
export const expm1 = (x: number): number => exponential(x, 0, 1);
export const log = (x: number): number => (findLogarithm(x), logarithm.high);
export const log2 = (x: number): number => logarithmOver(x, LN2);
export const log10 = (x: number): number => logarithmOver(x, LN10);

export function log1p(x: number): number {
  if (Math.abs(x) < 1e-9) return x - (x * x) / 2;
  findLogarithm(1 + x);
  return logarithm.high + (logarithm.low + sumError(1, x) / (1 + x));
}

export function pow(x: number, y: number): number {
  if (y === 2) return x * x;
  if (x < 0) return Number.isInteger(y) ? (y % 2 === 0 ? 1 : -1) * pow(-x, y) : NaN;
  if (x === 1) return 1;
  findLogarithm(x);
  return exponential(y * logarithm.high, productError(y, logarithm.high) + y * logarithm.low, 0);
}

export function cbrt(x: number): number {
  findLogarithm(Math.abs(x));
  return Math.sign(x) * exponential(logarithm.high / 3, quotientError(logarithm.high, logarithm.low, 3, 0), 0);
}
