// Compares two images byte for byte. Coordinates are GL's, from the bottom left.
import { BYTES_PER_PIXEL, type Image } from './image.ts';

export type Rgba = [red: number, green: number, blue: number, alpha: number];

export interface ImageDifference {
  /** How many pixels differ by more than the tolerance in at least one channel. */
  pixels: number;
  /** The largest difference in each channel, among those pixels. */
  largest: Rgba;
  /** The smallest rectangle that holds them. */
  box: { x: number; y: number; width: number; height: number };
  /** The leftmost of them in the lowest row. */
  first: { x: number; y: number; actual: Rgba; expected: Rgba };
}

/** Null when no channel of any pixel differs by more than `tolerance` levels. Colour counts under alpha 0 too. */
export function compareImages(actual: Image, expected: Image, tolerance = 0): ImageDifference | null {
  const { width, height } = actual;
  if (width !== expected.width || height !== expected.height) {
    throw new Error(`Cannot compare a ${width}x${height} image with a ${expected.width}x${expected.height} one.`);
  }
  if (Buffer.compare(actual.data, expected.data) === 0) return null;

  const largest: Rgba = [0, 0, 0, 0];
  const gap: Rgba = [0, 0, 0, 0];
  let first: ImageDifference['first'] | undefined;
  let [pixels, left, right, top] = [0, width, 0, 0];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += BYTES_PER_PIXEL) {
      for (let c = 0; c < BYTES_PER_PIXEL; c++) gap[c] = Math.abs(actual.data[at + c] - expected.data[at + c]);
      if (Math.max(gap[0], gap[1], gap[2], gap[3]) <= tolerance) continue;
      for (let c = 0; c < BYTES_PER_PIXEL; c++) largest[c] = Math.max(largest[c], gap[c]);
      first ??= { x, y, actual: pixelAt(actual, at), expected: pixelAt(expected, at) };
      pixels++;
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = y;
    }
  }
  if (first === undefined) return null;
  return { pixels, largest, box: { x: left, y: first.y, width: right - left + 1, height: top - first.y + 1 }, first };
}

function pixelAt({ data }: Image, at: number): Rgba {
  return [data[at], data[at + 1], data[at + 2], data[at + 3]];
}
