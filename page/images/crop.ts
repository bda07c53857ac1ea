// Cuts a rectangle out of a bitmap.
import type { Bitmap } from './bitmap.ts';

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What lies outside the bitmap is transparent. */
export function crop(bitmap: Bitmap, { x, y, width, height }: Rectangle): Bitmap {
  if (x === 0 && y === 0 && width === bitmap.width && height === bitmap.height) return bitmap;
  const data = new Uint8Array(4 * width * height);
  const [left, right] = [Math.max(x, 0), Math.min(x + width, bitmap.width)];
  for (let row = Math.max(y, 0); left < right && row < Math.min(y + height, bitmap.height); row++) {
    const start = row * bitmap.width;
    data.set(bitmap.data.subarray(4 * (start + left), 4 * (start + right)), 4 * ((row - y) * width + left - x));
  }
  return { ...bitmap, width, height, data };
}
