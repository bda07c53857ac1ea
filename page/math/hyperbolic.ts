// The hyperbolic functions and their inverses, in forms that do not cancel near 0. The arguments are finite.
import { exp, expm1, log, log1p } from './exponential.ts';

/** From here on, exp(-x) is lost beside exp(x), and 1 beside x * x from its square. */
const LARGE = 22;
const HUGE = 1e9;

/** exp(x) / 2, even where exp(x) would overflow. */
const halfExp = (x: number): number => (x < 700 ? exp(x) / 2 : (exp(x / 2) / 2) * exp(x / 2));

export function sinh(x: number): number {
  const size = Math.abs(x);
  if (size > LARGE) return Math.sign(x) * halfExp(size);
  const e = expm1(size);
  return (Math.sign(x) * (e + e / (e + 1))) / 2;
}

export function cosh(x: number): number {
  const half = halfExp(Math.abs(x));
  return half + 0.25 / half;
}

export function tanh(x: number): number {
  const e = expm1(2 * Math.min(Math.abs(x), LARGE));
  return (Math.sign(x) * e) / (e + 2);
}

export function asinh(x: number): number {
  const size = Math.abs(x);
  return Math.sign(x) * (size > HUGE ? log(size) + Math.LN2 : log1p(size + (x * x) / (1 + Math.sqrt(1 + x * x))));
}

export function acosh(x: number): number {
  return x > HUGE ? log(x) + Math.LN2 : log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
}

export function atanh(x: number): number {
  const size = Math.abs(x);
  return (Math.sign(x) * log1p((2 * size) / (1 - size))) / 2;
}
