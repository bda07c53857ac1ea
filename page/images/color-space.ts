// Brings a bitmap into sRGB or Display P3.
import { type ColorSpace, convertBytes } from '../../rasterizer/hosted.ts';
import type { Bitmap } from './bitmap.ts';

/** The bitmap itself, if it is in that space already. */
export function inColorSpace(bitmap: Bitmap, colorSpace: ColorSpace = 'srgb'): Bitmap {
  const from = bitmap.colorSpace ?? 'srgb';
  if (from === colorSpace) return bitmap;
  const data = new Uint8Array(bitmap.data);
  convertBytes(data, from, colorSpace, bitmap.premultiplied);
  return { ...bitmap, data, colorSpace };
}
