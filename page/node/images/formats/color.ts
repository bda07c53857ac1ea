// Converts pixels from a file's colour space to sRGB or Display P3. A colour space is given as the PNG chunks that describe it.
import { deflateSync } from 'node:zlib';
import { chunkOf, PNG_SIGNATURE } from '../../../../support/image/png-structure.ts';
import type { Bitmap } from '../../../images/bitmap.ts';
import { decodeWithSkia } from './skia-codec.ts';

export type ColorSpace = Buffer[];

export const colorSpaceOfProfile = (profile: Buffer): ColorSpace => [
  chunkOf('iCCP', Buffer.concat([Buffer.from('profile\0\0'), deflateSync(profile)])),
];

/** Skia gets the colours as an opaque PNG, so that premultiplying loses none of them. A grey profile needs a grey PNG. */
export function convertColors(bitmap: Bitmap, space: ColorSpace, target: Bitmap['colorSpace'], isGrey = false): Bitmap {
  const { width, height, data } = bitmap;
  const channels = isGrey ? 1 : 3;
  const rows = Buffer.alloc(height * (1 + channels * width));
  for (let y = 0, from = 0, to = 1; y < height; y++, to++) {
    for (let x = 0; x < width; x++, from += 4) {
      for (let channel = 0; channel < channels; channel++) rows[to++] = data[from + channel];
    }
  }
  // The size, 8 bits a level, and the colour type.
  const header = Buffer.of(0, 0, 0, 0, 0, 0, 0, 0, 8, isGrey ? 0 : 2, 0, 0, 0);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const pixels = chunkOf('IDAT', deflateSync(rows, { level: 0 }));
  const file = [PNG_SIGNATURE, chunkOf('IHDR', header), ...space, pixels, chunkOf('IEND', Buffer.alloc(0))];
  return withAlpha(decodeWithSkia(Buffer.concat(file), target), bitmap);
}

/** Changes `colors`, which nobody else may have yet. */
export function withAlpha(colors: Bitmap, { data }: Bitmap): Bitmap {
  for (let at = 3; at < data.length; at += 4) colors.data[at] = data[at];
  return colors;
}
