// Hands bitmaps to Skia.
import type { Image, ImageInfo } from 'canvaskit-wasm';
import type { Bitmap } from '../../images/bitmap.ts';
import { skia } from './load.ts';

/** Describes pixels that are laid out as a bitmap's. */
export function imageInfoOf({ width, height, premultiplied }: Omit<Bitmap, 'data'>): ImageInfo {
  const { AlphaType, ColorType, ColorSpace } = skia();
  const alphaType = premultiplied ? AlphaType.Premul : AlphaType.Unpremul;
  return { width, height, alphaType, colorType: ColorType.RGBA_8888, colorSpace: ColorSpace.SRGB };
}

/** A copy of a bitmap that is not empty. The caller must `delete()` it. */
export function skiaImageOf(bitmap: Bitmap): Image {
  return skia().MakeImage(imageInfoOf(bitmap), bitmap.data, bitmap.width * 4)!;
}
