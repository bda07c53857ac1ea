// Converts pixels from a file's colour space to sRGB. A colour space is given as the PNG chunks that describe it.
import { deflateSync } from 'node:zlib';
import { chunkOf, PNG_SIGNATURE } from '../../../../support/image/png-structure.ts';
import type { Bitmap } from '../bitmap.ts';
import { decodeWithSkia } from './skia-codec.ts';

export type ColorSpace = Buffer[];

/** P3's primaries, sRGB's curve, RGB, full range (PNG, "cICP"). */
export const DISPLAY_P3: ColorSpace = [chunkOf('cICP', Buffer.of(12, 13, 0, 1))];

export const colorSpaceOfProfile = (profile: Buffer): ColorSpace => [
  chunkOf('iCCP', Buffer.concat([Buffer.from('profile\0\0'), deflateSync(profile)])),
];

/** Skia gets the colours as an opaque PNG, so that premultiplying loses none of them. */
export function convertColors(bitmap: Bitmap, space: ColorSpace): Bitmap {
  const { width, height, data } = bitmap;
  const rows = Buffer.alloc(height * (1 + 3 * width));
  for (let y = 0, from = 0, to = 1; y < height; y++, to++) {
    for (let x = 0; x < width; x++, from++) for (let channel = 0; channel < 3; channel++) rows[to++] = data[from++];
  }
  // The size, 8 bits a level, RGB.
  const header = Buffer.of(0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const pixels = chunkOf('IDAT', deflateSync(rows, { level: 0 }));
  const file = [PNG_SIGNATURE, chunkOf('IHDR', header), ...space, pixels, chunkOf('IEND', Buffer.alloc(0))];
  const converted = decodeWithSkia(Buffer.concat(file));
  for (let at = 3; at < data.length; at += 4) converted.data[at] = data[at];
  return converted;
}
