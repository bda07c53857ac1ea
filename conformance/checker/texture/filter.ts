// Nearest and linear filtering (section 3.8.10.2), one axis at a time, at a place that is known only to lie in a range.
import type { Interval } from '../tolerances.ts';

/** The low and the high end of each of four channels. */
export type Bounds = Float64Array;

/** Writes the bounds of the texel, the row, the slice or the level that has this number. */
export type Load = (number: number, into: Bounds) => void;

export const newBounds = (): Bounds => new Float64Array(8);

export const intervalsOf = (bounds: Bounds): Interval[] => [0, 2, 4, 6].map((at) => [bounds[at], bounds[at + 1]]);

/** So that it holds nothing, until something is included. */
export function empty(bounds: Bounds): void {
  for (let at = 0; at < 8; at += 2) {
    bounds[at] = Infinity;
    bounds[at + 1] = -Infinity;
  }
}

export function include(bounds: Bounds, other: Bounds): void {
  for (let at = 0; at < 8; at += 2) {
    bounds[at] = Math.min(bounds[at], other[at]);
    bounds[at + 1] = Math.max(bounds[at + 1], other[at + 1]);
  }
}

/** Includes every mix of the two by a weight from `least` to `most`. */
function includeMixes(bounds: Bounds, from: Bounds, to: Bounds, least: number, most: number): void {
  for (let at = 0; at < 8; at += 2) {
    const lowRise = to[at] - from[at];
    const highRise = to[at + 1] - from[at + 1];
    bounds[at] = Math.min(bounds[at], from[at] + lowRise * (lowRise < 0 ? most : least));
    bounds[at + 1] = Math.max(bounds[at + 1], from[at + 1] + highRise * (highRise < 0 ? least : most));
  }
}

/** Two for each call of `filterAlong` that is under way. */
const SPARE = Array.from({ length: 12 }, newBounds);
let used = 0;

/** Item n lies from n to n + 1, and a linear filter gives it unmixed at its middle. */
export function filterAlong(low: number, high: number, isLinear: boolean, load: Load, into: Bounds): void {
  let here = SPARE[used++];
  let next = SPARE[used++];
  empty(into);
  if (isLinear) {
    let number = Math.floor(low - 0.5);
    load(number, here);
    if (high - 0.5 === number) include(into, here);
    for (; number < high - 0.5; number++) {
      load(number + 1, next);
      includeMixes(into, here, next, Math.max(low - 0.5 - number, 0), Math.min(high - 0.5 - number, 1));
      const passed = here;
      here = next;
      next = passed;
    }
  } else {
    for (let number = Math.floor(low); number <= high; number++) {
      load(number, here);
      include(into, here);
    }
  }
  used -= 2;
}

/** Filters an image of two or three axes. It is made once for many lookups. */
export class Filter {
  readonly #load: (x: number, y: number, z: number, into: Bounds) => void;
  #box: number[] = [];
  #isLinear = false;
  #y = 0;
  #z = 0;

  constructor(load: (x: number, y: number, z: number, into: Bounds) => void) {
    this.#load = load;
  }

  readonly #texel: Load = (x, into) => this.#load(x, this.#y, this.#z, into);

  readonly #row: Load = (y, into) => {
    this.#y = y;
    filterAlong(this.#box[0], this.#box[1], this.#isLinear, this.#texel, into);
  };

  readonly #slice: Load = (z, into) => {
    this.#z = z;
    filterAlong(this.#box[2], this.#box[3], this.#isLinear, this.#row, into);
  };

  /** `box` has the low and the high end on each axis. */
  over(box: number[], isLinear: boolean, into: Bounds): void {
    this.#box = box;
    this.#isLinear = isLinear;
    if (box.length > 4) filterAlong(box[4], box[5], isLinear, this.#slice, into);
    else this.#slice(0, into);
  }
}
