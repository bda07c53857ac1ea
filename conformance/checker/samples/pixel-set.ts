// The pixels that the checker is asked about. Everything that it does for a draw is limited to them.
import type { Interval } from '../tolerances.ts';

/** The first and last column, and the first and last row. */
export interface Region {
  columns: Interval;
  rows: Interval;
}

export class PixelSet {
  /** In rising order. A pixel's number is its row times the width, and its column. */
  readonly numbers: Uint32Array;
  readonly width: number;
  readonly rows: Interval;

  constructor(numbers: Iterable<number>, width: number) {
    [this.numbers, this.width] = [Uint32Array.from(new Set(numbers)).sort(), width];
    this.rows = [Math.floor(this.numbers[0] / width), Math.floor(this.numbers.at(-1)! / width)];
  }

  /** The place of the first that is no less. */
  #search(number: number): number {
    let [low, high] = [0, this.numbers.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.numbers[middle] < number) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  has(x: number, y: number): boolean {
    return this.numbers[this.#search(y * this.width + x)] === y * this.width + x;
  }

  /** The columns of those in a stretch of a row. */
  inRow(y: number, [first, last]: Interval): number[] {
    const [start, columns] = [y * this.width, [] as number[]];
    const end = start + Math.min(last, this.width - 1);
    for (let at = this.#search(start + Math.max(first, 0)); this.numbers[at] <= end; at++)
      columns.push(this.numbers[at] - start);
    return columns;
  }

  touches({ columns: [first, last], rows }: Region): boolean {
    for (let y = Math.max(rows[0], this.rows[0]); y <= Math.min(rows[1], this.rows[1]); y++) {
      const start = y * this.width;
      if (this.numbers[this.#search(start + Math.max(first, 0))] <= start + Math.min(last, this.width - 1)) return true;
    }
    return false;
  }

  with(other: PixelSet | undefined): PixelSet {
    return other === undefined || other === this ? this : new PixelSet([...this.numbers, ...other.numbers], this.width);
  }
}
