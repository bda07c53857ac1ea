// The comparisons of the stencil test, the depth test and shadow lookups.
import type { Format } from '../script/formats.ts';
import type { Interval } from '../tolerances.ts';

/** Whether each comparison passes a value that is less, equal and greater. */
export const COMPARISONS: Record<string, number[]> = {
  NEVER: [],
  LESS: [-1],
  EQUAL: [0],
  LEQUAL: [-1, 0],
  GREATER: [1],
  NOTEQUAL: [-1, 1],
  GEQUAL: [0, 1],
  ALWAYS: [-1, 0, 1],
};

/** How far a stored depth may be from its value: the product is rounded to a float32, and then to either neighbour. */
export const depthRounding = ({ bits }: Format): number => 1.5 / (2 ** bits[0] - 1);

/** How a depth may compare with a stored one. The same number always converts in the same way. */
export function ordersOf([low, high]: Interval, stored: Interval, format: Format): number[] {
  if (low === high && stored[0] === low && stored[1] === low) return [0];
  const isClose = Math.max(low - stored[1], stored[0] - high) <= depthRounding(format);
  // A depth that is kept as a float may be compared with one that was rounded.
  return isClose ? [-1, 0, 1] : [Math.sign(low - stored[0])];
}
