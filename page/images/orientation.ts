// Turns a picture upright by its orientation, which is EXIF's number from 1 to 8.
import type { Bitmap } from './bitmap.ts';

type Size = Pick<Bitmap, 'width' | 'height'>;

/** From 5 on, the stored rows are the picture's columns. */
export const uprightSize = ({ width, height }: Size, orientation = 1): Size =>
  orientation < 5 ? { width, height } : { width: height, height: width };

export function upright(stored: Bitmap, orientation = 1): Bitmap {
  if (orientation === 1) return stored;
  const reversesRows = [3, 4, 6, 7].includes(orientation);
  const reversesColumns = [2, 3, 7, 8].includes(orientation);
  const first = (reversesRows ? (stored.height - 1) * stored.width : 0) + (reversesColumns ? stored.width - 1 : 0);
  const steps = [reversesColumns ? -1 : 1, reversesRows ? -stored.width : stored.width];
  const [across, down] = orientation < 5 ? steps : steps.reverse();
  const { width, height } = uprightSize(stored, orientation);
  const from = new Uint32Array(new Uint8Array(stored.data).buffer);
  const to = new Uint32Array(from.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) to[y * width + x] = from[first + y * down + x * across];
  }
  return { ...stored, width, height, data: new Uint8Array(to.buffer) };
}
