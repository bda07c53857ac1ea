// Nearest and linear filtering of one image (section 3.8.10.2), at a place that is known only to lie in a box.
import { hullOf, type Interval } from '../tolerances.ts';

/** Bounds on the channels of a texel, by its whole coordinates, which may be outside the image. */
export type Grid = (at: number[]) => Interval[];

/** Every list that has one item of each. */
export const combinations = <Item>(lists: Item[][]): Item[][] =>
  lists.reduce<Item[][]>((heads, list) => heads.flatMap((head) => list.map((item) => [...head, item])), [[]]);

function wholeNumbersIn([low, high]: Interval): number[] {
  const numbers = [];
  for (let number = Math.ceil(low); number <= high; number++) numbers.push(number);
  return numbers;
}

/** Each texel that the box, in texels, touches. */
export const texelsIn = (grid: Grid, box: Interval[]): Interval[][] =>
  combinations(box.map(([low, high]) => wholeNumbersIn([Math.floor(low), high]))).map(grid);

export const mixed = (from: Interval[], to: Interval[], weight: number): Interval[] =>
  from.map(([low, high], at) => [low + (to[at][0] - low) * weight, high + (to[at][1] - high) * weight]);

function interpolate(grid: Grid, place: number[], whole: number[] = []): Interval[] {
  if (whole.length === place.length) return grid(whole);
  const first = Math.floor(place[whole.length]);
  const [from, weight] = [interpolate(grid, place, [...whole, first]), place[whole.length] - first];
  return weight === 0 ? from : mixed(from, interpolate(grid, place, [...whole, first + 1]), weight);
}

/** Between texel centres the filter is linear along each axis, so its extremes are at the box's corners or at those. */
export function linearOver(grid: Grid, box: Interval[]): Interval[] {
  const stops = box.map(([low, high]) => [low - 0.5, ...wholeNumbersIn([low - 0.5, high - 0.5]), high - 0.5]);
  return hullOf(combinations(stops).map((place) => interpolate(grid, place)));
}
