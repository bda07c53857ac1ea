// The built-in functions that work on each component by itself (GLSL ES 3.00, sections 8.1 to 8.3), with the errors
// that section 4.5.1 grants them.
import { isKnown } from './integers.ts';
import { type Accuracy, lowered, type Operation, raised, type Range, roundedDown, roundedUp, set } from './lanes.ts';

const { PI } = Math;

const sizeOf = ({ low, high }: Range): number => Math.max(-low, high);

/** An error in absolute terms, at an argument and its ideal result. */
type ErrorAt = (argument: number, value: number, accuracy: Accuracy) => number;

const units =
  (count: number): ErrorAt =>
  (_, value, { unit }) =>
    count * unit * Math.abs(value);

/** The specification gives the inverse and the hyperbolic functions no precision, so this is the checker's own. */
const approximate: ErrorAt = (_, value, { unit }) => Math.max(2 ** -10, 8 * unit) * Math.max(1, Math.abs(value));
const exponential: ErrorAt = (argument, value, { unit, least }) => (3 + 2 * Math.abs(argument)) * unit * value + least;
const logarithmic: ErrorAt = (_, value, { unit }) => unit * Math.max(4, 3 * Math.abs(value));

/** For a function that only rises or only falls. Outside its domain it gives NaN, which is then undefined. */
const monotonic =
  (ideal: (argument: number) => number, errorAt: ErrorAt, floor = -Infinity): Operation =>
  (result, { low, high }, _, __, accuracy) => {
    const [first, last] = [ideal(low), ideal(high)];
    const [firstError, lastError] = [errorAt(low, first, accuracy), errorAt(high, last, accuracy)];
    const least = Math.max(floor, Math.min(first - firstError, last - lastError));
    set(result, lowered(least, 0, accuracy), raised(Math.max(first + firstError, last + lastError), 0, accuracy));
  };

const stepwise =
  (lowest: (argument: number) => number, highest = lowest): Operation =>
  (result, { low, high }) =>
    set(result, lowest(low), highest(high));

/** A sine that is ahead by `phase`. Bringing a large angle down to one turn loses its last bits. */
const wave =
  (phase: number): Operation =>
  (result, angle, _, __, { trigonometry, unit }) => {
    const [from, to] = [angle.low + phase, angle.high + phase];
    const passes = (peak: number): boolean => Math.floor((to - peak) / (2 * PI)) >= (from - peak) / (2 * PI);
    const [first, last, error] = [Math.sin(from), Math.sin(to), trigonometry + sizeOf(angle) * unit];
    const [low, high] = [passes(-PI / 2) ? -1 : Math.min(first, last), passes(PI / 2) ? 1 : Math.max(first, last)];
    set(result, Math.max(low - error, -1 - trigonometry), Math.min(high + error, 1 + trigonometry));
  };

const exp2 = monotonic((x) => 2 ** x, exponential, 0);
const log2 = monotonic(Math.log2, logarithmic);

/** Its error is that of exp2(y * log2(x)). 0 to a positive power is 0. */
const pow: Operation = (result, x, y, _, accuracy) => {
  if (x.low < 0 || (x.low === 0 && y.low <= 0)) return set(result, NaN, NaN);
  const reachesZero = x.low <= accuracy.least && y.low > 0;
  set(result, Math.max(x.low, accuracy.least), Math.max(x.high, accuracy.least));
  log2(result, result, y, y, accuracy);
  const { low, high } = result;
  const least = Math.min(low * y.low, low * y.high, high * y.low, high * y.high);
  const most = Math.max(low * y.low, low * y.high, high * y.low, high * y.high);
  set(result, lowered(least, 1, accuracy), raised(most, 1, accuracy));
  exp2(result, result, y, y, accuracy);
  if (reachesZero) result.low = 0;
};

/** The angle of a box is greatest and least at its corners, unless the box meets the cut along the negative x axis. */
const angleOf: Operation = (result, y, x, _, accuracy) => {
  const error = approximate(0, PI, accuracy);
  if (y.low <= 0 && y.high >= 0 && x.low <= 0)
    return x.high >= 0 ? set(result, NaN, NaN) : set(result, -PI - error, PI + error);
  const corners = [y.low, y.high].flatMap((rise) => [Math.atan2(rise, x.low), Math.atan2(rise, x.high)]);
  set(result, Math.min(...corners) - error, Math.max(...corners) + error);
};

const abs: Operation = (result, a) => set(result, Math.max(a.low, -a.high, 0), sizeOf(a));

const cosh: Operation = (result, a, b, c, accuracy) => {
  abs(result, a, b, c, accuracy);
  monotonic(Math.cosh, approximate)(result, result, b, c, accuracy);
};

const fract: Operation = (result, { low, high }, _, __, accuracy) => {
  const whole = Math.floor(low);
  if (whole !== Math.floor(high)) set(result, 0, 1);
  else set(result, roundedDown(low - whole, accuracy), Math.min(1, roundedUp(high - whole, accuracy)));
};

/** x - y * floor(x / y). Close to a multiple of y, the quotient may fall on either side. */
const mod: Operation = (result, x, y, _, accuracy) => {
  if (y.low <= 0 && y.high >= 0) return set(result, NaN, NaN);
  const corners = [x.low / y.low, x.low / y.high, x.high / y.low, x.high / y.high];
  const slack = isKnown(y) && Number.isInteger(Math.log2(Math.abs(y.low))) ? 0 : 2;
  const whole = Math.floor(lowered(Math.min(...corners), slack, accuracy));
  const isExact = isKnown(x) && isKnown(y) && (slack === 0 || Number.isInteger(y.low)) && sizeOf(x) * accuracy.unit < 1;
  const error = whole === 0 || isExact ? 0 : 2 * accuracy.unit * Math.max(sizeOf(x), sizeOf(y));
  if (whole !== Math.floor(raised(Math.max(...corners), slack, accuracy))) {
    const beyond = slack * accuracy.unit * sizeOf(x);
    return set(result, Math.min(0, y.low) - beyond, Math.max(0, y.high) + beyond);
  }
  const [low, high] = [
    x.low - Math.max(whole * y.low, whole * y.high),
    x.high - Math.min(whole * y.low, whole * y.high),
  ];
  set(result, roundedDown(low - error, accuracy), roundedUp(high + error, accuracy));
};

/** It is linear in each argument. Both x * (1 - a) + y * a and x + a * (y - x) are in use. */
const mix: Operation = (result, x, y, a, accuracy) => {
  let [low, high] = [Infinity, -Infinity];
  for (let end = 0; end < 2; end++) {
    const weight = end === 0 ? a.low : a.high;
    const kept = 1 - weight;
    low = Math.min(low, kept * (kept < 0 ? x.high : x.low) + weight * (weight < 0 ? y.high : y.low));
    high = Math.max(high, kept * (kept < 0 ? x.low : x.high) + weight * (weight < 0 ? y.low : y.high));
  }
  const error = sizeOf(a) === 0 ? 0 : accuracy.unit * (sizeOf(x) + 2 * sizeOf(a) * (sizeOf(x) + sizeOf(y)));
  const isNatural = x.low >= 0 && y.low >= 0 && a.low >= 0 && a.high <= 1;
  set(result, isNatural ? Math.max(0, low - error) : low - error, high + error);
};

/** The last step of smoothstep, which rises from 0 to 1. */
export const hermite = monotonic(
  (t) => t * t * (3 - 2 * t),
  (t, value, { unit }) => (t === 1 ? 0 : 3 * unit * value),
  0,
);

/** By name and number of arguments. Integers use `abs`, `sign`, `min` and `max` too. */
export const FUNCTIONS: Record<string, Operation | undefined> = {
  radians1: monotonic((x) => (x * PI) / 180, units(2)),
  degrees1: monotonic((x) => (x * 180) / PI, units(2)),
  sin1: wave(0),
  cos1: wave(PI / 2),
  asin1: monotonic(Math.asin, approximate),
  acos1: monotonic(Math.acos, approximate),
  atan1: monotonic(Math.atan, approximate),
  atan2: angleOf,
  sinh1: monotonic(Math.sinh, approximate),
  cosh1: cosh,
  // It is often made from exp(x), which overflows.
  tanh1: monotonic((x) => (Math.abs(x) > 44 ? NaN : Math.tanh(x)), approximate),
  asinh1: monotonic(
    Math.asinh,
    (x, value, accuracy) => approximate(x, value, accuracy) + 4 * accuracy.unit * Math.min(x, 0) ** 2,
  ),
  acosh1: monotonic(Math.acosh, approximate),
  atanh1: monotonic(Math.atanh, approximate),
  pow2: pow,
  exp1: monotonic(Math.exp, exponential, 0),
  log1: monotonic(Math.log, logarithmic),
  exp21: exp2,
  log21: log2,
  sqrt1: monotonic(Math.sqrt, units(3)),
  inversesqrt1: monotonic((x) => 1 / Math.sqrt(x), units(2)),
  abs1: abs,
  sign1: stepwise(Math.sign),
  floor1: stepwise(Math.floor),
  ceil1: stepwise(Math.ceil),
  trunc1: stepwise(Math.trunc),
  // A half may go either way.
  round1: stepwise((x) => -Math.round(-x), Math.round),
  roundEven1: stepwise((x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x))),
  fract1: fract,
  mod2: mod,
  min2: (result, a, b) => set(result, Math.min(a.low, b.low), Math.min(a.high, b.high)),
  max2: (result, a, b) => set(result, Math.max(a.low, b.low), Math.max(a.high, b.high)),
  clamp3: (result, x, least, most) =>
    least.low > most.high
      ? set(result, NaN, NaN)
      : set(result, Math.min(Math.max(x.low, least.low), most.low), Math.min(Math.max(x.high, least.high), most.high)),
  mix3: mix,
};
