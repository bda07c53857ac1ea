// Finds the orientation in EXIF data.
import { hasText } from './format.ts';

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
