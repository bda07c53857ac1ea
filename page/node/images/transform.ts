// Flips and resizes bitmaps.
import { flipRows } from '../../../support/image/image.ts';
import { imageInfoOf, skiaImageOf } from '../skia/images.ts';
import { skia, withOwned } from '../skia/load.ts';
import type { Bitmap } from '../../images/bitmap.ts';
import type { Size } from './formats/format.ts';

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
    const result = { ...bitmap, width, height };
    return { ...result, data: canvas.readPixels(0, 0, imageInfoOf(result)) as Uint8Array };
  });
}
