// The operators on floats, and the sums of products that vectors and matrices are made of (GLSL ES 3.00, 4.5.1).
import {
  type Accuracy,
  blank,
  type Lanes,
  lowered,
  map,
  type Operation,
  raised,
  roundedDown,
  roundedUp,
  set,
  strideOf,
  type Value,
} from './lanes.ts';

export function negate(a: Lanes): Lanes {
  const lanes = blank(a.length);
  for (let at = 0; at < a.length; at += 2) {
    lanes[at] = -a[at + 1];
    lanes[at + 1] = -a[at];
  }
  return lanes;
}

export function add(a: Lanes, b: Lanes, accuracy: Accuracy): Lanes {
  const lanes = blank(Math.max(a.length, b.length));
  const [inA, inB] = [strideOf(a), strideOf(b)];
  for (let at = 0; at < lanes.length; at += 2) {
    lanes[at] = roundedDown(a[at & inA] + b[at & inB], accuracy);
    lanes[at + 1] = roundedUp(a[(at & inA) + 1] + b[(at & inB) + 1], accuracy);
  }
  return lanes;
}

export const subtract = (a: Lanes, b: Lanes, accuracy: Accuracy): Lanes => add(a, negate(b), accuracy);

/** Without rounding. A number times itself is never negative, which its range alone would not tell. */
function product(a: Lanes, b: Lanes): Lanes {
  const lanes = blank(Math.max(a.length, b.length));
  const [inA, inB] = [strideOf(a), strideOf(b)];
  for (let at = 0; at < lanes.length; at += 2) {
    const lowA = a[at & inA];
    const highA = a[(at & inA) + 1];
    const lowB = b[at & inB];
    const highB = b[(at & inB) + 1];
    if (lowA > 0 && lowB > 0) {
      lanes[at] = lowA * lowB;
      lanes[at + 1] = highA * highB;
    } else {
      const low = Math.min(lowA * lowB, lowA * highB, highA * lowB, highA * highB);
      lanes[at] = a === b && low < 0 ? 0 : low;
      lanes[at + 1] = Math.max(lowA * lowB, lowA * highB, highA * lowB, highA * highB);
    }
  }
  return lanes;
}

/** Rounds new lanes in place. */
export function round(lanes: Lanes, accuracy: Accuracy): Lanes {
  for (let at = 0; at < lanes.length; at += 2) {
    lanes[at] = roundedDown(lanes[at], accuracy);
    lanes[at + 1] = roundedUp(lanes[at + 1], accuracy);
  }
  return lanes;
}

export const multiply = (a: Lanes, b: Lanes, accuracy: Accuracy): Lanes => round(product(a, b), accuracy);

/** Whether every sum of some of the terms is a float too: they share a last place that the format can reach. */
function addsExactly(terms: Lanes[], end: number, size: number, { unit }: Accuracy): boolean {
  const shifter = 1.5 * size * unit * 2 ** 52;
  for (const term of terms) {
    const value = term[term.length > 2 ? end : end & 1];
    if (value + shifter - shifter !== value) return false;
  }
  return true;
}

/** The terms may be added in any order, so the error goes by their sizes and not by that of the sum. */
export function dot(a: Value, b: Value, accuracy: Accuracy): Lanes {
  const terms = a.map((lanes, at) => product(lanes, b[at]));
  const lanes = blank(Math.max(...terms.map(({ length }) => length)));
  for (let end = 0; end < lanes.length; end++) {
    let [sum, size, largest] = [0, 0, 0];
    for (const term of terms) {
      const value = term[term.length > 2 ? end : end & 1];
      sum += value;
      size += Math.abs(value);
      if (Math.abs(value) > largest) largest = Math.abs(value);
    }
    const error = size === largest || addsExactly(terms, end, size, accuracy) ? 0 : size * accuracy.unit;
    lanes[end] = end % 2 === 0 ? sum - error : sum + error;
  }
  return round(lanes, accuracy);
}

const isPowerOfTwo = (value: number): boolean => Number.isInteger(Math.log2(Math.abs(value)));

/** It may be a product with a reciprocal, so even 6.0 / 3.0 need not be 2. */
export const quotient: Operation = (result, a, b, _, accuracy) => {
  if (b.low < accuracy.least && b.high > -accuracy.least) return set(result, NaN, NaN);
  const low = Math.min(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
  const high = Math.max(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
  if (b.low === b.high && isPowerOfTwo(b.low)) set(result, roundedDown(low, accuracy), roundedUp(high, accuracy));
  else set(result, lowered(low, 2, accuracy), raised(high, 2, accuracy));
};

export const divide = (a: Lanes, b: Lanes, accuracy: Accuracy): Lanes => map(quotient, accuracy, a, b);

/** Of a matrix with that many rows. */
export const columnsOf = (matrix: Value, rows: number): Value[] =>
  Array.from({ length: matrix.length / rows }, (_, column) => matrix.slice(column * rows, (column + 1) * rows));

export const rowsOf = (matrix: Value, rows: number): Value[] =>
  Array.from({ length: rows }, (_, row) => matrix.filter((_, at) => at % rows === row));

/** `inner` is the number of columns of the left and of rows of the right. A vector is a row or a column, as it suits. */
export function matrixProduct(left: Value, right: Value, inner: number, accuracy: Accuracy): Value {
  const rows = rowsOf(left, left.length / inner);
  return columnsOf(right, inner).flatMap((column) => rows.map((row) => dot(row, column, accuracy)));
}
