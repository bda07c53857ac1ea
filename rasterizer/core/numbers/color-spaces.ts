// Converts colours between the two spaces that a canvas can have. They share sRGB's transfer function and its white,
// and differ in their primaries.
import { fromLinear, linearToSrgb, srgbToLinear, toLinear } from './srgb.ts';

export type ColorSpace = 'srgb' | 'display-p3';

export const isColorSpace = (value: unknown): value is ColorSpace => value === 'srgb' || value === 'display-p3';

/** By the space that it leads to from the other one: the rows of a matrix for linear red, green and blue. */
const MATRICES: Record<ColorSpace, readonly (readonly number[])[]> = {
  srgb: [
    [1.2249402, -0.2249402, 0],
    [-0.042057, 1.042057, 0],
    [-0.0196376, -0.078636, 1.0982736],
  ],
  'display-p3': [
    [0.822462, 0.177538, 0],
    [0.0331942, 0.9668058, 0],
    [0.0170826, 0.0723974, 0.91052],
  ],
};

/** Changes RGBA levels that are not premultiplied. A colour that `to` lacks ends up below 0 or above 1. */
export function convertLevels(levels: Float32Array, from: ColorSpace, to: ColorSpace): void {
  if (from === to) return;
  const rows = MATRICES[to];
  for (let at = 0; at < levels.length; at += 4) {
    const red = toLinear(levels[at]);
    const green = toLinear(levels[at + 1]);
    const blue = toLinear(levels[at + 2]);
    for (let channel = 0; channel < 3; channel++) {
      const row = rows[channel];
      levels[at + channel] = fromLinear(row[0] * red + row[1] * green + row[2] * blue);
    }
  }
}

/** Changes RGBA8 pixels. A colour that `to` lacks is clamped. Premultiplied ones stay so, and are rounded once. */
export function convertBytes(bytes: Uint8Array, from: ColorSpace, to: ColorSpace, premultiplied = false): void {
  if (from === to) return;
  const rows = MATRICES[to];
  const pixel = new Float32Array(4);
  for (let at = 0; at < bytes.length; at += 4) {
    const alpha = bytes[at + 3];
    if (premultiplied && alpha < 255) {
      for (let channel = 0; channel < 3; channel++) pixel[channel] = alpha === 0 ? 0 : bytes[at + channel] / alpha;
      convertLevels(pixel, from, to);
      for (let channel = 0; channel < 3; channel++)
        bytes[at + channel] = Math.min(Math.max(Math.round(pixel[channel] * alpha), 0), 255);
      continue;
    }
    const red = srgbToLinear(bytes[at]);
    const green = srgbToLinear(bytes[at + 1]);
    const blue = srgbToLinear(bytes[at + 2]);
    for (let channel = 0; channel < 3; channel++) {
      const row = rows[channel];
      bytes[at + channel] = linearToSrgb(row[0] * red + row[1] * green + row[2] * blue);
    }
  }
}

export function multiplyLevelsByAlpha(levels: Float32Array): void {
  for (let at = 0; at < levels.length; at += 4) {
    for (let channel = at; channel < at + 3; channel++) levels[channel] *= levels[at + 3];
  }
}

export function divideLevelsByAlpha(levels: Float32Array): void {
  for (let at = 0; at < levels.length; at += 4) {
    const scale = levels[at + 3] === 0 ? 0 : 1 / levels[at + 3];
    for (let channel = at; channel < at + 3; channel++) levels[channel] *= scale;
  }
}

/** Floats are clamped to the range from 0 to 1. */
export function roundedToBytes(colors: Uint8Array | Float32Array): Uint8Array {
  if (colors instanceof Uint8Array) return colors;
  const bytes = new Uint8ClampedArray(colors.length);
  for (let at = 0; at < colors.length; at++) bytes[at] = Math.fround(255 * colors[at]);
  return new Uint8Array(bytes.buffer);
}

/**
 * What an sRGB screen of 8 bits shows of a drawing buffer's RGBA, which is in bytes or in floats. What it cannot show
 * is clamped. Premultiplied colours stay so. It may change `colors`, and return them.
 */
export function toShownBytes(colors: Uint8Array | Float32Array, from: ColorSpace, premultiplied: boolean): Uint8Array {
  if (colors instanceof Uint8Array) {
    convertBytes(colors, from, 'srgb', premultiplied);
    return colors;
  }
  const isScaled = premultiplied && from !== 'srgb';
  if (isScaled) divideLevelsByAlpha(colors);
  convertLevels(colors, from, 'srgb');
  if (isScaled) multiplyLevelsByAlpha(colors);
  return roundedToBytes(colors);
}
