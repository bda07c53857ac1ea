// Which sample points lie in a convex polygon whose corners may each move a little.
import { hull, type Interval } from '../tolerances.ts';
import { overlap } from './candidates.ts';
import { abs, floorDivide, PIXEL } from './exact.ts';
import type { Region } from './pixel-set.ts';

export interface Corner {
  x: number;
  y: number;
}

/** ax + by + c is positive inside. */
export interface Edge {
  a: bigint;
  b: bigint;
  c: bigint;
}

const [WHOLE, HALF] = [BigInt(PIXEL), BigInt(PIXEL / 2)];

/** Edge n runs from corner n to the next, with the inside on its left. */
export function edgesOf(corners: readonly Corner[]): Edge[] {
  return corners.map((from, at) => {
    const to = corners[(at + 1) % corners.length];
    const [a, b] = [BigInt(from.y - to.y), BigInt(to.x - from.x)];
    return { a, b, c: -(a * BigInt(from.x) + b * BigInt(from.y)) };
  });
}

/** Twice the area, positive if the corners run counter-clockwise. */
export const doubleArea = (edges: Edge[]): bigint => edges.reduce((sum, { c }) => sum + c, 0n);

/** In the taxicab metric: the sum of the edges' extents on both axes. */
export const perimeterOf = (edges: Edge[]): bigint => edges.reduce((sum, { a, b }) => sum + abs(a) + abs(b), 0n);

export const reversed = ({ a, b, c }: Edge): Edge => ({ a: -a, b: -b, c: -c });

/** Moves an edge outwards by as much as its ends can move on each axis. */
export const moved = ({ a, b, c }: Edge, by: number): Edge => ({ a, b, c: c + BigInt(by) * (abs(a) + abs(b)) });

/** Leaves out the samples that lie exactly on the edge. */
export const open = ({ a, b, c }: Edge): Edge => ({ a, b, c: c - 1n });

/** A left edge owns the samples on it, and so does one of the two kinds of horizontal edge. */
export const owns = ({ a, b }: Edge, horizontalEdge: 'bottom' | 'top'): boolean =>
  a > 0n || (a === 0n && b > 0n === (horizontalEdge === 'bottom'));

/** The columns of a row whose sample points are on or inside the edge. */
export function spanOf({ a, b, c }: Edge, row: number): Interval {
  const atFirstSample = a * HALF + b * (BigInt(row) * WHOLE + HALF) + c;
  if (a === 0n) return atFirstSample >= 0n ? [-Infinity, Infinity] : [Infinity, -Infinity];
  const steps = Number(floorDivide(atFirstSample, abs(a) * WHOLE));
  return a > 0n ? [-steps, Infinity] : [-Infinity, steps];
}

/** The pixels whose sample points lie within `margin` of the range, which is in parts of a pixel. */
export const samplesIn = ([low, high]: Interval, margin: number): Interval => [
  Math.ceil((low - margin) / PIXEL - 0.5),
  Math.floor((high + margin) / PIXEL - 0.5),
];

export function boundsOf(corners: readonly Corner[], margin: number, within: Region): Region {
  const [columns, rows] = (['x', 'y'] as const).map((axis) => samplesIn(hull(...corners.map((c) => c[axis])), margin));
  return { columns: overlap(columns, within.columns), rows: overlap(rows, within.rows) };
}
