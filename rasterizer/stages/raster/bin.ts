// Binning: lists for each tile the primitives that may touch it, in the order in which they were drawn.
import { PRIMITIVE, SUBPIXEL_BITS, SUBPIXELS, TILE_BITS, TILE_SIZE } from '../../core/layouts/records.ts';

const RECORD = PRIMITIVE.size >> 2;
const BOUNDS = PRIMITIVE.bounds >> 2;
const CORNERS_X = PRIMITIVE.cornersX >> 2;
const CORNERS_Y = PRIMITIVE.cornersY >> 2;
const TILE_SHIFT = TILE_BITS + SUBPIXEL_BITS;

/** Entries in all lists together. It is more than the tiles of the largest image, so any one primitive fits. */
const MAX_BIN_ENTRIES = 1 << 18;

/** Pairs of a tile and a primitive's address, before they are sorted by tile. */
const pairs = new Int32Array(2 * MAX_BIN_ENTRIES);
const extent = { minX: 0, maxX: 0 };

/** Sets `extent` to the extent in x of the part of a primitive between two heights, in subpixels. */
function measureExtent(i32: Int32Array, record: number, bottom: number, top: number): void {
  let minX = Infinity;
  let maxX = -Infinity;
  for (let corner = 0; corner < 4; corner++) {
    const next = (corner + 1) & 3;
    const x0 = i32[record + CORNERS_X + corner];
    const y0 = i32[record + CORNERS_Y + corner];
    const x1 = i32[record + CORNERS_X + next];
    const y1 = i32[record + CORNERS_Y + next];
    const low = Math.max(Math.min(y0, y1), bottom);
    const high = Math.min(Math.max(y0, y1), top);
    if (low > high || y0 === y1) continue;
    const slope = (x1 - x0) / (y1 - y0);
    const atLow = x0 + (low - y0) * slope;
    const atHigh = x0 + (high - y0) * slope;
    minX = Math.min(minX, atLow, atHigh);
    maxX = Math.max(maxX, atLow, atHigh);
  }
  extent.minX = (minX - SUBPIXELS) | 0;
  extent.maxX = (maxX + SUBPIXELS) | 0;
}

/** Only one binner can be in use at a time. */
export class Binner {
  readonly tileCount: number;
  /** In all lists together. */
  entryCount = 0;

  constructor(
    readonly columns: number,
    rows: number,
  ) {
    this.tileCount = columns * rows;
  }

  /** Takes the records from word `from` to `to`, or as many as fit, and returns where it stopped. */
  add(i32: Int32Array, from: number, to: number): number {
    const { columns, tileCount } = this;
    let paired = 2 * this.entryCount;
    let record = from;
    for (; record < to && paired + 2 * tileCount <= pairs.length; record += RECORD) {
      const left = i32[record + BOUNDS] >> TILE_BITS;
      const bottom = i32[record + BOUNDS + 1] >> TILE_BITS;
      const right = (i32[record + BOUNDS + 2] - 1) >> TILE_BITS;
      const top = (i32[record + BOUNDS + 3] - 1) >> TILE_BITS;
      // A long, slanted primitive misses most tiles of its bounds.
      const worthMeasuring = (right - left) * (top - bottom) > 1;
      for (let row = bottom; row <= top; row++) {
        let first = left;
        let last = right;
        if (worthMeasuring) {
          measureExtent(i32, record, (row * TILE_SIZE - 1) * SUBPIXELS, (row + 1) * TILE_SIZE * SUBPIXELS);
          first = Math.max(first, extent.minX >> TILE_SHIFT);
          last = Math.min(last, extent.maxX >> TILE_SHIFT);
        }
        for (let tile = row * columns + first; tile <= row * columns + last; tile++) {
          pairs[paired++] = tile;
          pairs[paired++] = record << 2;
        }
      }
    }
    this.entryCount = paired >> 1;
    return record;
  }

  /**
   * Writes the lists of primitives' addresses at word `entries`, and starts afresh. From word `starts` there is one
   * word for each tile and one more: the list of tile `t` runs from the address in word `t` to that in `t + 1`.
   */
  sort(i32: Int32Array, starts: number, entries: number): void {
    const { tileCount, entryCount } = this;
    // A counting sort: turn the counts into the ends of the lists, then fill each list from its end to its start.
    for (let tile = 0; tile <= tileCount; tile++) i32[starts + tile] = 0;
    for (let pair = 0; pair < 2 * entryCount; pair += 2) i32[starts + pairs[pair]]++;
    for (let tile = 0, end = entries << 2; tile <= tileCount; tile++) {
      i32[starts + tile] = end += i32[starts + tile] << 2;
    }
    for (let pair = 2 * entryCount - 2; pair >= 0; pair -= 2) {
      i32[(i32[starts + pairs[pair]] -= 4) >> 2] = pairs[pair + 1];
    }
    this.entryCount = 0;
  }
}
