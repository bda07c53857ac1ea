// Finds where two pictures of one size differ, leaving out what the run overlooked, and makes a picture of it.
import type { Point } from '../../html/bitmap.ts';
import { IGNORED, TOLERATED } from '../../image/overlooked.ts';
import type { Channels } from './channels.ts';
import type { Pixels } from './pixels.ts';

/** Differing pixels that lie close together. The sides are those of their outermost pixels. */
export interface Area {
  left: number;
  right: number;
  bottom: number;
  top: number;
  /** The number of its first pixel, counting along the rows from the bottom left. */
  first: number;
}

/** The mark of a pixel whose difference counts. An equal one has 0. */
const DIFFERS = 3;
/** Pixels are gathered into areas on a grid with this many cells along the longer side. */
const GRID_CELLS = 64;
/** No difference is shown darker than this, however much larger another is. */
const FAINTEST = 144;
/** Pure blue is hard to see on black, so it brings this share of green along. */
export const GREEN_IN_BLUE = 0.45;
export const TOLERATED_GREY = 64;

function joined(a: Area, b: Area): Area {
  return {
    left: Math.min(a.left, b.left),
    right: Math.max(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
    top: Math.max(a.top, b.top),
    first: Math.min(a.first, b.first),
  };
}

export class Differences {
  /** The largest difference that counts, in any channel. */
  readonly largest: number = 0;
  /** In the order of their first pixels. */
  readonly areas: Area[];
  readonly marks: Uint8Array;
  readonly #channels: Channels;
  readonly #a: Pixels;
  readonly #b: Pixels;

  constructor(channels: Channels, [a, b]: Pixels[], overlooked?: Pixels) {
    this.#channels = channels;
    this.#a = a;
    this.#b = b;
    this.marks = new Uint8Array(a.width * a.height);
    const [wordsOfA, wordsOfB] = [a, b].map(({ data }) => new Uint32Array(data.buffer));
    for (let pixel = 0; pixel < this.marks.length; pixel++) {
      this.marks[pixel] = overlooked?.data[pixel * 4] ?? 0;
      if (this.marks[pixel] !== 0 || wordsOfA[pixel] === wordsOfB[pixel]) continue;
      this.marks[pixel] = DIFFERS;
      for (let channel = 0; channel < channels.names.length; channel++) {
        this.largest = Math.max(this.largest, this.#gap(pixel, channel));
      }
    }
    this.areas = this.#findAreas();
  }

  pointOf(pixel: number): Point {
    return { x: pixel % this.#a.width, y: Math.floor(pixel / this.#a.width) };
  }

  markAt({ x, y }: Point): number {
    return this.marks[y * this.#a.width + x];
  }

  /** The next differing pixel along the rows, or the one before. It starts again at the other end. */
  pixelAfter({ x, y }: Point, step: 1 | -1): Point {
    const { marks } = this;
    const from = y * this.#a.width + x;
    const candidates =
      step === 1
        ? [marks.indexOf(DIFFERS, from + 1), marks.indexOf(DIFFERS)]
        : [marks.subarray(0, from).lastIndexOf(DIFFERS), marks.lastIndexOf(DIFFERS)];
    return this.pointOf(candidates.find((pixel) => pixel >= 0) ?? from);
  }

  /**
   * Each channel's difference times `gain`, on black. One in alpha, depth or stencil shows in all three, as grey.
   * Ignored pixels are transparent.
   */
  picture(gain: number): Pixels {
    const data = new Uint8ClampedArray(this.marks.length * 4);
    const last = this.#channels.names.length - 1;
    for (let pixel = 0, at = 0; at < data.length; pixel++, at += 4) {
      const mark = this.marks[pixel];
      if (mark !== IGNORED) data[at + 3] = 255;
      if (mark === TOLERATED) data.fill(TOLERATED_GREY, at, at + 3);
      if (mark !== DIFFERS) continue;
      for (let channel = 0; channel < 3; channel++) {
        const gap = Math.max(this.#gap(pixel, Math.min(channel, last)), this.#gap(pixel, last));
        if (gap > 0) data[at + channel] = FAINTEST + ((255 - FAINTEST) * gap * gain) / this.#channels.most;
      }
      data[at + 1] = Math.max(data[at + 1], data[at + 2] * GREEN_IN_BLUE);
    }
    return { ...this.#a, label: `difference ×${gain}`, data };
  }

  #gap(pixel: number, channel: number): number {
    const { read } = this.#channels;
    return Math.abs(read(this.#a.data, pixel * 4, channel) - read(this.#b.data, pixel * 4, channel));
  }

  /** Cells of the grid that hold a difference and touch, if only at a corner, make one area. */
  #findAreas(): Area[] {
    const { width, height } = this.#a;
    const side = Math.ceil(Math.max(width, height) / GRID_CELLS);
    // A spare column keeps the end of one row from touching the start of the next.
    const stride = GRID_CELLS + 1;
    const cells = new Map<number, Area>();
    for (let pixel = 0; pixel < this.marks.length; pixel++) {
      if (this.marks[pixel] !== DIFFERS) continue;
      const { x, y } = this.pointOf(pixel);
      const key = Math.floor(y / side) * stride + Math.floor(x / side);
      const dot = { left: x, right: x, bottom: y, top: y, first: pixel };
      cells.set(key, joined(cells.get(key) ?? dot, dot));
    }
    const neighbours = [-stride, 0, stride].flatMap((row) => [row - 1, row, row + 1]);
    const areas: Area[] = [];
    for (const [start, cell] of cells) {
      let area = cell;
      const waiting = [start];
      for (const key of waiting) {
        const found = cells.get(key);
        if (found === undefined) continue;
        cells.delete(key);
        area = joined(area, found);
        waiting.push(...neighbours.map((offset) => key + offset));
      }
      areas.push(area);
    }
    return areas;
  }
}
