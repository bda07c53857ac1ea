// Decodes a PNG that has alpha, for the few cases in which the browser cannot be had to do it at once.
import { convertIndexedToRgb, decode, type DecodedPng, hasPngSignature } from 'fast-png';
import type { Bitmap } from '../../images/bitmap.ts';
import { bitmapOf16Bits } from '../../images/levels.ts';

/** Grey, grey with alpha, RGB or RGBA becomes RGBA. A file without alpha may name one colour as transparent. */
function spread<Samples extends Uint8Array | Uint16Array>(
  png: DecodedPng,
  from: ArrayLike<number>,
  to: Samples,
): Samples {
  const channels = from.length / (png.width * png.height);
  const [colors, opaque] = [channels < 3 ? 1 : 3, 2 ** (8 * to.BYTES_PER_ELEMENT) - 1];
  const key = png.transparency ?? [-1];
  for (let at = 0, into = 0; into < to.length; at += channels, into += 4) {
    let isKey = true;
    for (let channel = 0; channel < 3; channel++) {
      to[into + channel] = from[at + (channel % colors)];
      isKey &&= to[into + channel] === key[channel % colors];
    }
    to[into + 3] = channels > colors ? from[at + colors] : isKey ? 0 : opaque;
  }
  return to;
}

/** Its levels as they are, whatever colour space it names. Undefined for any other file, and for grey of under 8 bits. */
export function readPng(file: Uint8Array): Bitmap | undefined {
  if (!hasPngSignature(file)) return undefined;
  let png: DecodedPng;
  try {
    png = decode(file);
  } catch {
    return undefined;
  }
  const { width, height, depth, palette } = png;
  if (depth === 16) return bitmapOf16Bits(width, height, spread(png, png.data, new Uint16Array(4 * width * height)));
  const isIndexed = palette !== undefined && png.channels === 1;
  if (!isIndexed && depth < 8) return undefined;
  const data = spread(png, isIndexed ? convertIndexedToRgb(png) : png.data, new Uint8Array(4 * width * height));
  return { width, height, data, premultiplied: false };
}
