// Bounds on a lookup's scale factor (section 3.8.10.1).
import { hull, type Interval } from '../tolerances.ts';
import { onFace, placeOn } from './cube.ts';

/** For x and for y, each change in the texture coordinates that an implementation may take as the derivative. */
export type Steps = [x: number[][], y: number[][]];

/** A derivative may be taken along either row and either column of the quad. */
export function stepsIn(quad: number[][]): Steps {
  const step = (from: number, to: number): number[] => quad[to].map((value, axis) => value - quad[from][axis]);
  return [
    [step(0, 1), step(2, 3)],
    [step(0, 2), step(1, 3)],
  ];
}

/** Steps of a direction as steps on a face: by the quotient rule at each of the directions, and as differences. */
export function stepsOnFace(face: number, directions: number[][], steps: Steps): Steps {
  const projected = (step: number[]): number[][] =>
    directions.flatMap((direction) => {
      const [[s, t, major], [ds, dt, dMajor]] = [onFace(face, direction), onFace(face, step)];
      const [from, to] = [direction, direction.map((value, axis) => value + step[axis])].map((end) =>
        placeOn(face, end),
      );
      const slope = [ds * major - s * dMajor, dt * major - t * dMajor].map((value) => value / (2 * major * major));
      return [slope, [to[0] - from[0], to[1] - from[1]]];
    });
  return [steps[0].flatMap(projected), steps[1].flatMap(projected)];
}

/**
 * The steps are in texels, and each may be off by `error`. The ideal factor is the length of the longer step; an
 * implementation may use anything from the largest of their components to the sum of the largest on each axis.
 */
export function scaleFactor(steps: Steps, error: number, isIdeal: boolean): Interval {
  const sizes = (measure: (step: number[]) => number): Interval => {
    const [x, y] = steps.map((choices) => hull(...choices.map(measure)));
    return [Math.max(0, Math.max(x[0], y[0]) - error), Math.max(x[1], y[1]) + error];
  };
  if (isIdeal) return sizes((step) => Math.hypot(...step));
  const axes = steps[0][0].map((_, axis) => sizes((step) => Math.abs(step[axis])));
  return [Math.max(...axes.map(([low]) => low)), axes.reduce((sum, [, high]) => sum + high, 0)];
}
