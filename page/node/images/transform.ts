// Crops, flips and resizes bitmaps.
import { flipRows } from '../../../support/image/image.ts';
import { imageInfoOf, skiaImageOf } from '../skia/images.ts';
import { skia, withOwned } from '../skia/load.ts';
import type { Bitmap } from '../../images/bitmap.ts';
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

/** With the filters that Chromium picks for each quality. Like it, this filters premultiplied colours. */
export function resize(bitmap: Bitmap, { width, height }: Size, quality: ResizeQuality): Bitmap {
  if (width === bitmap.width && height === bitmap.height) return bitmap;
  const { BlendMode, FilterMode, MipmapMode, LTRBRect, Paint } = skia();
  return withOwned((own) => {
    const image = own(skiaImageOf(bitmap));
    const canvas = own(skia().MakeSurface(width, height)!).getCanvas();
    const paint = own(new Paint());
    paint.setBlendMode(BlendMode.Src);
    const [from, to] = [LTRBRect(0, 0, bitmap.width, bitmap.height), LTRBRect(0, 0, width, height)];
    if (quality === 'high' && width > bitmap.width && height > bitmap.height) {
      canvas.drawImageRectCubic(image, from, to, 1 / 3, 1 / 3, paint);
    } else {
      const filter = quality === 'pixelated' ? FilterMode.Nearest : FilterMode.Linear;
      const shrinks = width < bitmap.width && height < bitmap.height;
      const mipmaps = shrinks && (quality === 'medium' || quality === 'high') ? MipmapMode.Linear : MipmapMode.None;
      canvas.drawImageRectOptions(image, from, to, filter, mipmaps, paint);
    }
    const result = { width, height, premultiplied: bitmap.premultiplied };
    return { ...result, data: canvas.readPixels(0, 0, imageInfoOf(result)) as Uint8Array };
  });
}
