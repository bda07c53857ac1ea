// Turns a result into a picture, for a report.
import type { Image } from '../../../support/image/image.ts';
import { toSrgb } from '../outcome/rounding.ts';
import type { Result, Values } from './results.ts';

/** Colours are held to 0 to 1, and depths are stretched over the greys. */
export function picturesOf({ box: [, , width, height], color, isBytes }: Result, sides: Values[]): Image[] {
  let [near, far] = [1, 0];
  for (const { depth = [] } of color === undefined ? sides : []) {
    for (let at = 0; at < depth.length; at++)
      if (depth[at] < 1) [near, far] = [Math.min(near, depth[at]), Math.max(far, depth[at])];
  }
  const { kind } = color?.image.format ?? {};
  const byteOf = (value: number): number =>
    isBytes || kind === 'int' || kind === 'uint' ? value : 255 * (kind === 'srgb' ? toSrgb(value) : value);
  return sides.map(({ color, depth }) => {
    const data = new Uint8ClampedArray(4 * width * height).fill(255);
    for (let place = 0; place < width * height; place++) {
      const first = 4 * place;
      for (let channel = 0; channel < 3; channel++) {
        data[first + channel] =
          color === undefined ? (255 * (depth![place] - near)) / (far - near || 1) : byteOf(color[4 * place + channel]);
      }
    }
    return { width, height, data: new Uint8Array(data.buffer) };
  });
}
