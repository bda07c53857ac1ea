// Turns numbers of any format into colours that can be looked at.
import type { PixelValues, Texels } from '../../rasterizer/trace.ts';
import type { Bitmap } from '../../support/html/bitmap.ts';

export type Range = readonly [black: number, white: number];
export type Rgb = readonly number[];

export const NON_FINITE: Rgb = [255, 0, 255];
/** For a pixel that has no value. */
export const UNTOUCHED: Rgb = [18, 24, 48];

/** The lowest and the highest finite value in the channels from `first` up to `end`. */
export function rangeIn(texels: Texels | PixelValues, first = 0, end = Math.min(texels.channels, 3)): Range {
  const { values } = texels;
  let [low, high] = [Infinity, -Infinity];
  for (let pixel = 0; pixel < values.length / 4; pixel++) {
    if ('reached' in texels && texels.reached[pixel] === 0) continue;
    for (let at = 4 * pixel + first; at < 4 * pixel + end; at++) {
      if (values[at] < low && values[at] > -Infinity) low = values[at];
      if (values[at] > high && values[at] < Infinity) high = values[at];
    }
  }
  return low > high ? [0, 1] : low === high ? [Math.min(low, 0), high > 0 ? high : low + 1] : [low, high];
}

/** One channel is shown as grey, and so is the `only` one that is asked for. */
export function colorsOf(texels: Texels | PixelValues, [black, white]: Range, only?: number): (pixel: number) => Rgb {
  const { values, channels } = texels;
  const shown = only !== undefined ? [only, only, only] : channels === 1 ? [0, 0, 0] : [0, 1, 2];
  return (pixel) => {
    if ('reached' in texels && texels.reached[pixel] === 0) return UNTOUCHED;
    const color = shown.map((channel) =>
      channel < channels || only !== undefined ? values[4 * pixel + channel] : black,
    );
    return color.every(Number.isFinite) ? color.map((value) => (255 * (value - black)) / (white - black)) : NON_FINITE;
  };
}

export function bitmapOf(width: number, height: number, colorAt: (pixel: number) => Rgb): Bitmap {
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const color = colorAt(pixel);
    for (let channel = 0; channel < 3; channel++) data[4 * pixel + channel] = color[channel];
  }
  return { width, height, data };
}

/** The picture, darkened, with the pixels marked at which the shader had a NaN or an infinity. */
export function withNonFinite(colorAt: (pixel: number) => Rgb, lines: PixelValues | null): (pixel: number) => Rgb {
  return (pixel) => {
    const color = lines?.reached[pixel] === 1 ? NON_FINITE : colorAt(pixel);
    return color === NON_FINITE ? color : color.map((level) => Math.min(level, 255) / 3);
  };
}
