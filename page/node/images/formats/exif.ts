// Finds the orientation in EXIF data, and turns a picture upright by it.
import type { Bitmap } from '../../../images/bitmap.ts';
import { hasText, type Size } from './format.ts';

const ORIENTATION_TAG = 0x112;
const ENTRY_BYTES = 12;

/** `tiff` starts with its byte order and the offset of its first directory (TIFF 6, section 2). */
export function orientationIn(tiff: Buffer): number | undefined {
  if (tiff.length < 8) return undefined;
  const isLittleEndian = hasText(tiff, 0, 'II');
  const view = new DataView(tiff.buffer, tiff.byteOffset, tiff.length);
  const directory = view.getUint32(4, isLittleEndian);
  if (directory + 2 > tiff.length) return undefined;
  const end = Math.min(tiff.length, directory + 2 + ENTRY_BYTES * view.getUint16(directory, isLittleEndian));
  for (let at = directory + 2; at + ENTRY_BYTES <= end; at += ENTRY_BYTES) {
    if (view.getUint16(at, isLittleEndian) !== ORIENTATION_TAG) continue;
    const value = view.getUint16(at + 8, isLittleEndian);
    return value >= 1 && value <= 8 ? value : undefined;
  }
  return undefined;
}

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
