// What the four bytes of a pixel mean in each kind of picture, and how each kind is made into colours to show.
import type { PictureKind } from '../report.ts';
import type { Pixels } from './pixels.ts';

export interface Channels {
  names: string[];
  /** The largest value. */
  most: number;
  /** The stored value of one channel of the pixel whose bytes start at `at`. */
  read(data: Uint8ClampedArray, at: number, channel: number): number;
}

const COLOR: Channels = { names: [...'RGBA'], most: 255, read: (data, at, channel) => data[at + channel] };

export const CHANNELS: Record<PictureKind, Channels> = {
  straight: COLOR,
  premultiplied: COLOR,
  depth: {
    names: ['24-bit'],
    most: 2 ** 24 - 1,
    read: (data, at) => (data[at] << 16) | (data[at + 1] << 8) | data[at + 2],
  },
  stencil: { names: ['stencil'], most: 255, read: (data, at) => data[at] },
};

export const isColor = (kind: PictureKind): boolean => CHANNELS[kind] === COLOR;

/** Nine decimals tell any two 24-bit values apart. */
export const depthText = (stored: number): string => (stored / CHANNELS.depth.most).toFixed(9);

export type Range = [least: number, greatest: number];

/** The grey of the greatest value. White is kept for the far plane. */
export const LIGHTEST = 208;

/** The depth or stencil values in use. The far plane is left out, or it would squeeze the rest into a few greys. */
export function rangeOf(kind: PictureKind, sides: Pixels[]): Range {
  const { read, most } = CHANNELS[kind];
  let [least, greatest] = [most, 0];
  for (const { data } of sides) {
    for (let at = 0; at < data.length; at += 4) {
      const value = read(data, at, 0);
      if (kind === 'depth' && value === most) continue;
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
  }
  return [least, Math.max(least, greatest)];
}

/** Depth or stencil as greys, from black at the start of the range. */
export function greysOf(kind: PictureKind, pixels: Pixels, [least, greatest]: Range): Pixels {
  const { read } = CHANNELS[kind];
  const data = new Uint8ClampedArray(pixels.data.length).fill(255);
  for (let at = 0; at < data.length; at += 4) {
    const value = read(pixels.data, at, 0);
    if (value > greatest) continue;
    data[at] = data[at + 1] = data[at + 2] = (LIGHTEST * (value - least)) / Math.max(1, greatest - least);
  }
  return { ...pixels, data };
}

/** Premultiplied colours, which is how a browser holds what it shows. `opaque` shows the stored colours alone. */
export function colorsOf(kind: PictureKind, pixels: Pixels, opaque: boolean): Pixels {
  if (kind === 'premultiplied' && !opaque) return pixels;
  const data = pixels.data.slice();
  for (let at = 0; at < data.length; at += 4) {
    if (opaque) data[at + 3] = 255;
    else for (let channel = 0; channel < 3; channel++) data[at + channel] *= data[at + 3] / 255;
  }
  return { ...pixels, data };
}
