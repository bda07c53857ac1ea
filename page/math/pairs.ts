// Numbers with twice a double's precision, as the sum of a high and a low double, and constants in that form.

/** Where a function leaves its result, so that nothing is allocated. */
export class Pair {
  high = 0;
  low = 0;
}

/** What `a + b` loses by rounding (Knuth). */
export function sumError(a: number, b: number): number {
  const sum = a + b;
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

/** What `a * b` loses by rounding (Dekker). Each factor is split into halves, whose products are exact. */
export function productError(a: number, b: number): number {
  const aScaled = a * 134217729;
  const bScaled = b * 134217729;
  const aHigh = aScaled - (aScaled - a);
  const bHigh = bScaled - (bScaled - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** What is missing from `high / byHigh` as the quotient of two pairs. */
export function quotientError(high: number, low: number, byHigh: number, byLow: number): number {
  const quotient = high / byHigh;
  return (high - quotient * byHigh - productError(quotient, byHigh) + low - quotient * byLow) / byHigh;
}

/** Constants are worked out in fixed point, with this many bits after the point. */
export const BITS = 120n;
export const ONE = 1n << BITS;

export function pairOf(fixed: bigint): Pair {
  const pair = new Pair();
  const high = Number(fixed);
  pair.high = high / Number(ONE);
  pair.low = Number(fixed - BigInt(high)) / Number(ONE);
  return pair;
}

/** The series of atanh(p / q), or with `sign` -1 that of atan(p / q), scaled by `one`. */
export function arcSeries(p: bigint, q: bigint, sign: bigint, one = ONE): bigint {
  let sum = 0n;
  for (let power = (one * p) / q, n = 1n; power !== 0n; n += 2n) {
    sum += power / n;
    power = (power * sign * p * p) / (q * q);
  }
  return sum;
}

/** The terms of the series of exp(x). */
export function exponentialTerms(x: bigint): bigint[] {
  const terms = [ONE];
  while (terms.at(-1) !== 0n) terms.push((terms.at(-1)! * x) / (ONE * BigInt(terms.length)));
  return terms;
}
