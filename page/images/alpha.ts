// Converts bitmaps between straight and premultiplied alpha, and rounds as Skia does.
import type { Bitmap } from './bitmap.ts';

/** The bitmap itself, if it is premultiplied already. An opaque one shares its pixels with the result. */
export function premultiplied(bitmap: Bitmap): Bitmap {
  if (bitmap.premultiplied) return bitmap;
  return { ...mapColors(bitmap, (level, alpha) => (level * alpha) / 255), premultiplied: true };
}

/** The reverse. What has no alpha becomes black. */
export function unpremultiplied(bitmap: Bitmap): Bitmap {
  if (!bitmap.premultiplied) return bitmap;
  return { ...mapColors(bitmap, divideByAlpha), premultiplied: false };
}

export function isOpaque({ data }: Bitmap): boolean {
  let at = 3;
  while (at < data.length && data[at] === 255) at += 4;
  return at >= data.length;
}

const { fround } = Math;
const STEP = fround(1 / 255);

/** In single precision, which decides the ties. */
function divideByAlpha(level: number, alpha: number): number {
  return alpha === 0 ? 0 : fround(fround(fround(level * STEP) * fround(1 / fround(alpha * STEP))) * 255);
}

function mapColors(bitmap: Bitmap, map: (level: number, alpha: number) => number): Bitmap {
  const { data } = bitmap;
  if (isOpaque(bitmap)) return bitmap;
  const mapped = new Uint8ClampedArray(data);
  for (let at = 0; at < data.length; at += 4) {
    const alpha = data[at + 3];
    if (alpha === 255) continue;
    for (let channel = at; channel < at + 3; channel++) mapped[channel] = map(data[channel], alpha);
  }
  return { ...bitmap, data: new Uint8Array(mapped.buffer) };
}
