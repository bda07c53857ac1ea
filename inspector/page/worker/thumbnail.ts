// A small picture of a texture.
import type { Texels } from '../../../rasterizer/trace.ts';
import type { Bitmap } from '../../../support/html/bitmap.ts';
import { bitmapOf, colorsOf, rangeIn } from '../../debug/value-picture.ts';

const THUMBNAIL_SIDE = 96;

/** Its rows run from the top, as a canvas takes them. */
export function thumbnailOf(texels: Texels): Bitmap {
  const scale = Math.max(texels.width, texels.height) / THUMBNAIL_SIDE;
  const [width, height] = [texels.width, texels.height].map((side) => Math.max(Math.floor(side / scale), 1));
  const colorAt = colorsOf(texels, texels.range ?? rangeIn(texels));
  return bitmapOf(width, height, (pixel) => {
    const [x, y] = [pixel % width, height - 1 - Math.floor(pixel / width)].map((place) => Math.floor(place * scale));
    return colorAt(y * texels.width + x);
  });
}
