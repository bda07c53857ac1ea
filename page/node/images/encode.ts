// Saves a bitmap as `toDataURL`, `toBlob` and `convertToBlob` do.
import { markedAsDisplayP3 } from '../../../rasterizer/colors.ts';
import { flipRows } from '../../../support/image/image.ts';
import { encodePng } from '../../../support/image/png.ts';
import { skiaImageOf } from '../skia/images.ts';
import { skia } from '../skia/load.ts';
import { premultiplied, unpremultiplied } from '../../images/alpha.ts';
import type { Bitmap } from '../../images/bitmap.ts';
import { inColorSpace } from '../../images/color-space.ts';

/** With Chromium's default qualities. */
const LOSSY_FORMATS = new Map([
  ['image/jpeg', { name: 'JPEG', defaultQuality: 0.92 } as const],
  ['image/webp', { name: 'WEBP', defaultQuality: 0.8 } as const],
]);

/**
 * Takes the page's arguments as they are: an unknown type gives a PNG, and a quality outside 0 to 1 the default. WebP
 * is lossless at 1. The bitmap must not be empty.
 */
export function encodeImage(bitmap: Bitmap, wanted?: unknown, quality?: unknown): { type: string; bytes: Uint8Array } {
  const type = String(wanted).toLowerCase();
  const format = LOSSY_FORMATS.get(type);
  if (format === undefined) {
    const straight = unpremultiplied(bitmap);
    const png = encodePng({ ...straight, data: flipRows(straight) });
    return { type: 'image/png', bytes: bitmap.colorSpace === 'display-p3' ? markedAsDisplayP3(png) : png };
  }
  const isInRange = typeof quality === 'number' && quality >= 0 && quality <= 1;
  const percent = Math.round(100 * (isInRange ? quality : format.defaultQuality));
  // JPEG has no alpha, and premultiplied colours are those of the picture on black.
  const image = skiaImageOf((format.name === 'JPEG' ? premultiplied : unpremultiplied)(inColorSpace(bitmap)));
  try {
    const bytes = image.encodeToBytes(skia().ImageFormat[format.name], percent);
    if (bytes === null)
      throw new RangeError(`A picture of ${bitmap.width}x${bitmap.height} cannot be saved as ${type}.`);
    return { type, bytes };
  } finally {
    image.delete();
  }
}
