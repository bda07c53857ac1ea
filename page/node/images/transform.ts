// Crops, flips and resizes bitmaps.
import { flipRows } from '../../../support/image/image.ts';
import { imageInfoOf, skiaImageOf } from '../skia/images.ts';
import { skia, withOwned } from '../skia/load.ts';
import type { Bitmap } from './bitmap.ts';
import type { Size } from './formats/format.ts';

export interface Rectangle extends Size {
  x: number;
  y: number;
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

export const flipped = (bitmap: Bitmap): Bitmap => ({ ...bitmap, data: flipRows(bitmap) });

/** With the filters that Chromium picks for each quality. */
export function resize(bitmap: Bitmap, { width, height }: Size, quality: ResizeQuality): Bitmap {
  if (width === bitmap.width && height === bitmap.height) return bitmap;
  const { BlendMode, FilterMode, MipmapMode, LTRBRect } = skia();
  return withOwned((own) => {
    // Skia is told that the colours are premultiplied, so that it filters them as they are.
    const image = own(skiaImageOf({ ...bitmap, premultiplied: true }));
    const info = imageInfoOf({ width, height, premultiplied: true });
    const canvas = own(skia().MakeSurface(width, height)!).getCanvas();
    const paint = own(new (skia().Paint)());
    paint.setBlendMode(BlendMode.Src);
    const [from, to] = [LTRBRect(0, 0, bitmap.width, bitmap.height), LTRBRect(0, 0, width, height)];
    if (quality === 'high' && width > bitmap.width && height > bitmap.height) {
      canvas.drawImageRectCubic(image, from, to, 0, 0.5, paint);
    } else {
      const filter = quality === 'pixelated' ? FilterMode.Nearest : FilterMode.Linear;
      const mipmaps = {
        pixelated: MipmapMode.None,
        low: MipmapMode.None,
        medium: MipmapMode.Nearest,
        high: MipmapMode.Linear,
      };
      canvas.drawImageRectOptions(image, from, to, filter, mipmaps[quality], paint);
    }
    return { ...bitmap, width, height, data: canvas.readPixels(0, 0, info) as Uint8Array };
  });
}
