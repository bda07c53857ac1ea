// What the checker runs shaders on. A number is known only to lie in a range, and many invocations run side by side,
// one in each lane, so that the cost of walking the shader's tree is shared among them.

/**
 * The low and the high end for each lane in turn. With only two numbers, it is the same in all lanes. A boolean is 0 or
 * 1. Ends that are NaN stand for a result that GLSL leaves undefined, which may be anything, a NaN included.
 */
export type Lanes = number[];

/** The scalars of a value, in the order in which its type flattens. */
export type Value = Lanes[];

/** One lane's range. */
export interface Range {
  low: number;
  high: number;
}

/** How exactly an implementation has to calculate. */
export interface Accuracy {
  /** The relative error of one operation. */
  unit: number;
  /** A smaller number may be flushed to 0, and a larger one may be infinite. */
  least: number;
  largest: number;
  /** The absolute error of `sin` and `cos`, for which GLSL ES gives none. */
  trigonometry: number;
}

/** GLSL ES 3.00, section 4.5.1. The unit is two steps of a float32, since a compiler may also regroup operations. */
export const HIGHP: Accuracy = { unit: 2 ** -22, least: 2 ** -126, largest: 3.4028234e38, trigonometry: 2 ** -11 };
export const MEDIUMP: Accuracy = { unit: 2 ** -10, least: 2 ** -14, largest: 2 ** 14, trigonometry: 2 ** -7 };

const blanks: Lanes[] = [];

/** A copy of an array of doubles is the cheapest new one. */
export const blank = (length: number): Lanes => (blanks[length] ??= Array.from({ length }, () => 0.5)).slice();

export function inAllLanes(low: number, high = low): Lanes {
  const lanes = blank(2);
  [lanes[0], lanes[1]] = [low, high];
  return lanes;
}

export const [ZERO, ONE, UNDEFINED] = [0, 1, NaN].map((value) => inAllLanes(value));

/** A mask that takes a place in lanes of full length to the place in these. */
export const strideOf = (lanes: Lanes): number => (lanes.length > 2 ? -1 : 0);

export const lowAt = (lanes: Lanes, lane: number): number => lanes[(2 * lane) & strideOf(lanes)];
export const highAt = (lanes: Lanes, lane: number): number => lanes[((2 * lane) & strideOf(lanes)) + 1];

/** Whether the format holds the number, so that no rounding moves it. */
function isHeld(value: number, { unit, largest }: Accuracy): boolean {
  if (unit < MEDIUMP.unit) return Math.fround(value) === value;
  const size = Math.abs(value);
  return size === 0 || (size <= largest && Number.isInteger(size * 2 ** (10 - Math.floor(Math.log2(size)))));
}

/** The least that a result may be, if it is `units` units from `value`. */
export function lowered(value: number, units: number, { unit, least, largest }: Accuracy): number {
  const size = Math.abs(value);
  if (size > largest) return value < 0 ? -Infinity : largest;
  if (size < least) return value < 0 ? -least : 0;
  return value - size * unit * units;
}

export const raised = (value: number, units: number, accuracy: Accuracy): number => -lowered(-value, units, accuracy);

/** For an operation that is correctly rounded. Rounding never takes a result past a number that the format holds. */
export const roundedDown = (value: number, accuracy: Accuracy): number =>
  isHeld(value, accuracy) ? value : lowered(value, 1, accuracy);
export const roundedUp = (value: number, accuracy: Accuracy): number =>
  isHeld(value, accuracy) ? value : raised(value, 1, accuracy);

/** Works out one lane. It is not called with an undefined operand, unless it is `total`. */
export type Operation = (result: Range, a: Range, b: Range, c: Range, accuracy: Accuracy) => void;

export function set(result: Range, low: number, high: number): void {
  result.low = low;
  result.high = high;
}

const [RESULT, A, B, C] = [0, 1, 2, 3].map((): Range => ({ low: 0.5, high: 0.5 }));

/** Applies an operation in each lane. */
export function map(operation: Operation, accuracy: Accuracy, a: Lanes, b = ZERO, c = ZERO, total = false): Lanes {
  const lanes = blank(Math.max(a.length, b.length, c.length));
  const [inA, inB, inC] = [strideOf(a), strideOf(b), strideOf(c)];
  for (let at = 0; at < lanes.length; at += 2) {
    set(A, a[at & inA], a[(at & inA) + 1]);
    set(B, b[at & inB], b[(at & inB) + 1]);
    set(C, c[at & inC], c[(at & inC) + 1]);
    if (total || (A.low <= A.high && B.low <= B.high && C.low <= C.high)) operation(RESULT, A, B, C, accuracy);
    else set(RESULT, NaN, NaN);
    lanes[at] = RESULT.low;
    lanes[at + 1] = RESULT.high;
  }
  return lanes;
}

/** Which lanes are meant: 1 for each that is. */
export type Mask = Uint8Array;

/** In each lane, what `a` has if only `inA` names the lane, and likewise for `b`, or else a range around both. */
export function join(a: Lanes, inA: Mask, b: Lanes, inB: Mask): Lanes {
  if (a === b) return a;
  const lanes = blank(2 * inA.length);
  const [strideA, strideB] = [strideOf(a), strideOf(b)];
  for (let lane = 0, at = 0; lane < inA.length; lane++, at += 2) {
    const [i, j] = [at & strideA, at & strideB];
    lanes[at] = inB[lane] === 0 ? a[i] : inA[lane] === 0 ? b[j] : Math.min(a[i], b[j]);
    lanes[at + 1] = inB[lane] === 0 ? a[i + 1] : inA[lane] === 0 ? b[j + 1] : Math.max(a[i + 1], b[j + 1]);
  }
  return lanes;
}

/** Those lanes of the mask in which the value may be this whole number. */
export const whereMayBe = (lanes: Lanes, value: number, mask: Mask): Mask =>
  mask.map((isIn, lane) => isIn & Number(!(lowAt(lanes, lane) > value || highAt(lanes, lane) < value)));
