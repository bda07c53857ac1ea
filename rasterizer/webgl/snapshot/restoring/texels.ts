// An image's texels as the arrays that calls take: tightly packed, layer by layer, and within a layer sample by sample.
import { GL } from '../../../core/formats/enums.ts';
import type { Image } from '../../../core/layouts/resources.ts';
import { clientFormat, PIXEL_TYPES } from '../../images/client-formats.ts';
import { convertPixels, packedPixels, pixelsOfImage } from '../../images/convert.ts';
import type { InternalFormat } from '../../images/internal-formats.ts';
import { arrayClass } from '../arrays.ts';
import type { FirstContents } from '../contents.ts';

/** Luminance and alpha are stored as the colour that they sample as. */
const STORED_CHANNELS: Record<number, number[] | undefined> = { [GL.ALPHA]: [3], [GL.LUMINANCE_ALPHA]: [0, 3] };

const FLOAT_ONE = 0x3f800000;

/** In the format's first type, which loses nothing. Null if they are as in a new image. */
export function colorsOf(image: Image, { format, types }: InternalFormat, contents: FirstContents): object | null {
  const { width, height, depth, samples, samplePitch } = image;
  const client = clientFormat(format, types[0]);
  const layerBytes = width * height * samples * client.bytes;
  const bytes = new Uint8Array(layerBytes * depth);
  const from = { ...pixelsOfImage(image, contents.bytes), slicePitch: samplePitch };
  const size = { width, height, depth: depth * samples };
  convertPixels(from, packedPixels(client, bytes, width, height), size, { swizzle: STORED_CHANNELS[format] });
  for (let layer = 0; layer < depth; layer++) {
    if (!contents.has(layer, 'color')) bytes.fill(0, layer * layerBytes, (layer + 1) * layerBytes);
  }
  if (bytes.every((byte) => byte === 0)) return null;
  return new (arrayClass(PIXEL_TYPES[types[0]].arrays[0]))(bytes.buffer);
}

/** The stored bits of one layer. Null if they are as in a new image, or the image has no such aspect. */
export function bitsOf(
  image: Image,
  layer: number,
  aspect: 'depth' | 'stencil',
  contents: FirstContents,
): Uint32Array | null {
  const { width, height, samples, format, rowPitch, samplePitch, slicePitch } = image;
  if (!contents.has(layer, aspect)) return null;
  const { offset, bits } = format[aspect]!;
  const values = new Uint32Array(width * height * samples);
  const { bytes } = contents;
  for (let row = 0, index = 0; row < height * samples; row++) {
    let at = layer * slicePitch + Math.floor(row / height) * samplePitch + (row % height) * rowPitch + offset / 8;
    for (let x = 0; x < width; x++, index++, at += format.bytes) {
      for (let byte = 0; byte < bits / 8; byte++) values[index] |= bytes[at + byte] << (8 * byte);
    }
  }
  const initial = aspect === 'stencil' ? 0 : bits === 32 ? FLOAT_ONE : (1 << bits) - 1;
  return values.every((value) => value === initial) ? null : values;
}
