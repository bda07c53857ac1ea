// Pixels with more than 8 bits a channel, as a 16-bit PNG has. Their bitmap holds bytes like any other, and the finer
// levels are kept beside those. So whatever changes the bytes also drops the levels.
import { decodeFloat, encodeSmallFloat, roundedToBytes } from '../../rasterizer/hosted.ts';
import type { Bitmap } from './bitmap.ts';

const LEVELS = new WeakMap<Uint8Array, Float32Array>();

/** Laid out as the bytes are, and 1 where those are 255. */
export const finerLevelsOf = ({ data }: Bitmap): Float32Array | undefined => LEVELS.get(data);

export function bitmapOfLevels(layout: Omit<Bitmap, 'data'>, levels: Float32Array): Bitmap {
  const data = roundedToBytes(levels);
  LEVELS.set(data, levels);
  return { ...layout, data };
}

let halfFloats: Float32Array | undefined;

/** For RGBA of 16 bits, not premultiplied. Chromium keeps such levels as half floats. */
export function bitmapOf16Bits(width: number, height: number, samples: Uint16Array): Bitmap {
  const nearest = (_: unknown, sample: number): number =>
    decodeFloat(encodeSmallFloat(sample / 0xffff, 16, 'nearest'), 16);
  halfFloats ??= Float32Array.from({ length: 0x10000 }, nearest);
  const levels = new Float32Array(samples.length);
  for (let at = 0; at < levels.length; at++) levels[at] = halfFloats[samples[at]];
  return bitmapOfLevels({ width, height, premultiplied: false }, levels);
}
