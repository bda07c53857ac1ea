// The elementary functions, from series in double precision. They use only operations that IEEE 754 defines exactly,
// so every engine gets the same bits, and they are accurate enough that rounding to float32 gives the nearest value.
// Arguments are float32 values.

/** The sum of `term(0) + x * term(1) + x^2 * term(2) + ...`. */
function series(x: number, terms: number, term: (n: number) => number): number {
  let sum = 0;
  for (let n = terms - 1; n >= 0; n--) sum = sum * x + term(n);
  return sum;
}

const FACTORIALS = [1];
for (let n = 1; n < 20; n++) FACTORIALS.push(n * FACTORIALS[n - 1]);

export function exp2(x: number): number {
  if (Number.isNaN(x)) return x;
  if (Math.abs(x) > 1000) return x > 0 ? Infinity : 0;
  const whole = Math.round(x);
  const scale = Number(1n << BigInt(Math.abs(whole)));
  const fraction = series((x - whole) * Math.LN2, 18, (n) => 1 / FACTORIALS[n]);
  return whole < 0 ? fraction / scale : fraction * scale;
}

/** atanh for |x| below 0.2. */
const smallAtanh = (x: number): number => x * series(x * x, 14, (n) => 1 / (2 * n + 1));

export function log2(x: number): number {
  if (x === 0) return -Infinity;
  if (!(x > 0)) return NaN;
  if (x === Infinity) return x;
  let exponent = 0;
  for (; x > Math.SQRT2; x /= 2) exponent++;
  for (; x < Math.SQRT1_2; x *= 2) exponent--;
  return exponent + 2 * smallAtanh((x - 1) / (x + 1)) * Math.LOG2E;
}

export const exp = (x: number): number => exp2(x * Math.LOG2E);
export const log = (x: number): number => log2(x) * Math.LN2;

export function pow(x: number, y: number): number {
  if (y === 0 || x === 1) return 1;
  // GLSL leaves a negative base undefined; this is what C does with one.
  if (x < 0 && Number.isInteger(y)) return (y % 2 === 0 ? 1 : -1) * pow(-x, y);
  // Small whole powers can fall exactly between two floats, where the least error would round the wrong way.
  if (Number.isInteger(y) && y > 0 && y <= 32) return x * pow(x, y - 1);
  return exp2(y * log2(x));
}

/** Fraction bits in the fixed-point reduction of an angle: enough for the largest float32. */
const ANGLE_BITS = 256n;

function fixedArccotangent(n: bigint): bigint {
  let sum = 0n;
  for (let power = (1n << ANGLE_BITS) / n, k = 1n; power !== 0n; power /= -n * n, k += 2n) sum += power / k;
  return sum;
}

/** By Machin's formula. */
const FIXED_HALF_PI = 8n * fixedArccotangent(5n) - 2n * fixedArccotangent(239n);

/** sin(x + quarters * pi / 2) for x >= 0. */
function shiftedSine(x: number, quarters: number): number {
  if (!Number.isFinite(x)) return NaN;
  if (x > Math.PI / 4) {
    const one = Number(1n << ANGLE_BITS);
    const fixed = BigInt(x * one);
    const nearest = (fixed + FIXED_HALF_PI / 2n) / FIXED_HALF_PI;
    x = Number(fixed - nearest * FIXED_HALF_PI) / one;
    quarters += Number(nearest % 4n);
  }
  const isSine = quarters % 2 === 0;
  const value = (isSine ? x : 1) * series(-x * x, 10, (n) => 1 / FACTORIALS[2 * n + Number(isSine)]);
  return quarters % 4 < 2 ? value : -value;
}

const isNegative = (x: number): boolean => x < 0 || Object.is(x, -0);

/** Extends a function of x >= 0 to an odd one. */
const odd =
  (positive: (x: number) => number) =>
  (x: number): number =>
    isNegative(x) ? -positive(-x) : positive(x);

export const sin = odd((x) => shiftedSine(x, 0));
export const cos = (x: number): number => shiftedSine(Math.abs(x), 1);
export const tan = (x: number): number => sin(x) / cos(x);

export const atan: (x: number) => number = odd((x) => {
  if (x > 1) return Math.PI / 2 - atan(1 / x);
  if (x > 0.2) return 2 * atan(x / (1 + Math.sqrt(1 + x * x)));
  return x * series(-x * x, 14, (n) => 1 / (2 * n + 1));
});

export function atan2(y: number, x: number): number {
  const angle = y === 0 ? 0 : atan(Math.abs(y / x));
  return (isNegative(y) ? -1 : 1) * (isNegative(x) ? Math.PI - angle : angle);
}

export const asin = (x: number): number => atan2(x, Math.sqrt(1 - x * x));
export const acos = (x: number): number => atan2(Math.sqrt(1 - x * x), x);

export const sinh = odd((x) =>
  x < 1 ? x * series(x * x, 10, (n) => 1 / FACTORIALS[2 * n + 1]) : (exp(x) - exp(-x)) / 2,
);
export const cosh = (x: number): number => (exp(x) + exp(-x)) / 2;
export const tanh = odd((x) => (x > 20 ? 1 : sinh(x) / cosh(x)));
export const atanh = odd((x) => (x < 0.2 ? smallAtanh(x) : log((1 + x) / (1 - x)) / 2));
export const asinh = odd((x) => (x < 1 ? atanh(x / Math.sqrt(1 + x * x)) : log(x + Math.sqrt(1 + x * x))));
export const acosh = (x: number): number => (x < 1 ? NaN : log(x + Math.sqrt(x * x - 1)));
