// Bounds on a lookup's level of detail (section 3.8.10.1).
import { ANYTHING, product, type Interval } from '../tolerances.ts';

/** How each texture coordinate changes along x, and along y. */
export type Steps = Interval[][];

/** The specification sets no precision for the logarithm, so this is the checker's own. */
const LEVEL_ERROR = 1 / 8;

export const leastSize = (range: Interval): number => Math.max(range[0], -range[1], 0);
export const mostSize = (range: Interval): number => Math.max(-range[0], range[1]);

/** For a positive divisor. */
export const quotient = (a: Interval, [low, high]: Interval): Interval => product(a, [1 / high, 1 / low]);

/** The step of a direction as one on a face, by the quotient rule. Both are given along the face's s and t, and out of it. */
export function stepOnFace([s, t, major]: Interval[], step: Interval[]): Interval[] {
  if (!(major[0] > 0)) return [ANYTHING, ANYTHING];
  return [s, t].map((minor, axis) => {
    const turned = product(quotient(minor, major), step[2]);
    return quotient([(step[axis][0] - turned[1]) / 2, (step[axis][1] - turned[0]) / 2], major);
  });
}

/**
 * Before any bias. The ideal scale factor is the length of the longer step, in texels. An implementation may use anything
 * from the largest of their components to the sum of the largest on each axis.
 */
export function baseLevelOf([alongX, alongY]: Steps, size: number[], isIdeal: boolean): Interval {
  let [low, high] = [0, 0];
  const squares = [0, 0, 0, 0];
  for (let axis = 0; axis < alongX.length; axis++) {
    const [x, y, texels] = [alongX[axis], alongY[axis], size[axis]];
    low = Math.max(low, leastSize(x) * texels, leastSize(y) * texels);
    high += Math.max(mostSize(x), mostSize(y)) * texels;
    squares[0] += (leastSize(x) * texels) ** 2;
    squares[1] += (leastSize(y) * texels) ** 2;
    squares[2] += (mostSize(x) * texels) ** 2;
    squares[3] += (mostSize(y) * texels) ** 2;
  }
  if (isIdeal) [low, high] = [Math.sqrt(Math.max(squares[0], squares[1])), Math.sqrt(Math.max(squares[2], squares[3]))];
  return low <= high ? [Math.log2(low) - LEVEL_ERROR, Math.log2(high) + LEVEL_ERROR] : ANYTHING;
}
