// Copies a block of pixels from one layout to another, for uploads, readbacks and texture copies.
// sRGB values pass as they are stored.
import type { Box } from '../../core/descriptions/blit.ts';
import { isInteger, withoutSrgb, type Channel, type PixelFormat } from '../../core/formats/formats.ts';
import { readTexel, writeTexel } from '../../core/formats/texels.ts';
import type { Image } from '../../core/layouts/resources.ts';
import { decodeFloat, encodeSmallFloat, float32Bits } from '../../core/numbers/small-floats.ts';
import type { Device } from '../../device/index.ts';
import { type ByteShuffle, canShuffle, copyRows } from '../../device/transfer/shuffle.ts';
import type { Swizzle } from './client-formats.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

export type { Box };

/** Pixel (x, y, z) is at `start + z * slicePitch + y * rowPitch + x * format.bytes`. A pitch may be negative. */
export interface Pixels {
  readonly format: PixelFormat;
  readonly bytes: Uint8Array;
  readonly start: number;
  readonly rowPitch: number;
  readonly slicePitch: number;
}

type RowConverter = (from: Uint8Array, at: number, to: Uint8Array, into: number, width: number) => void;

/** A channel of the destination, and the channel of the source that fills it. */
interface ChannelMapping {
  readonly to: Channel;
  readonly from: Channel | undefined;
}

export function pixelsOfImage({ format, rowPitch, slicePitch }: Image, bytes: Uint8Array): Pixels {
  return { format: withoutSrgb(format), bytes, start: 0, rowPitch, slicePitch };
}

export function packedPixels(format: PixelFormat, bytes: Uint8Array, width: number, height: number): Pixels {
  return { format, bytes, start: 0, rowPitch: width * format.bytes, slicePitch: width * height * format.bytes };
}

/** The same pixels, counted from (x, y, z). */
export function offsetBy(pixels: Pixels, x: number, y: number, z = 0): Pixels {
  const { format, bytes, start, rowPitch, slicePitch } = pixels;
  return { format, bytes, start: start + z * slicePitch + y * rowPitch + x * format.bytes, rowPitch, slicePitch };
}

export function flippedVertically(pixels: Pixels, height: number): Pixels {
  return { ...offsetBy(pixels, 0, height - 1), rowPitch: -pixels.rowPitch };
}

function channelsOf({ channels, depth, stencil }: PixelFormat): readonly Channel[] {
  return channels.length > 0 ? channels : [depth, stencil].filter((channel) => channel !== undefined);
}

/** The bytes of a pixel that has no channel from the source: opaque black. */
function blankPixel(format: PixelFormat): Uint8Array {
  const bytes = new Uint8Array(format.bytes);
  writeTexel(format, bytes, 0, [0, 0, 0, 1]);
  return bytes;
}

function mappingsOf(source: PixelFormat, destination: PixelFormat, swizzle: Swizzle): ChannelMapping[] {
  const given = channelsOf(source);
  return channelsOf(destination).map((to, index) => ({ to, from: given[swizzle[index]] }));
}

/** Where each byte comes from, if the channels keep their values and either stay in place or are whole bytes. */
function byteShuffle(source: PixelFormat, destination: PixelFormat, swizzle: Swizzle): ByteShuffle | 'copy' | null {
  const mappings = mappingsOf(source, destination, swizzle);
  const keepsValues =
    source.encoding === destination.encoding &&
    mappings.every(({ from, to }) => from === undefined || from.bits === to.bits);
  const needsClamping = destination.depth !== undefined && destination.encoding === 'float';
  if (!keepsValues || needsClamping) return null;
  if (source.bytes === destination.bytes && mappings.every(({ from, to }) => from?.offset === to.offset)) return 'copy';
  if (mappings.some(({ from, to }) => ((from?.offset ?? 0) | to.offset | to.bits) % 8 !== 0)) return null;
  return shuffleOf(source.bytes, destination, mappings);
}

function shuffleOf(sourceBytes: number, destination: PixelFormat, mappings: ChannelMapping[]): ByteShuffle {
  const origins = new Array<number>(destination.bytes).fill(-1);
  for (const { from, to } of mappings) {
    if (from) for (let byte = 0; byte < to.bits / 8; byte++) origins[to.offset / 8 + byte] = from.offset / 8 + byte;
  }
  return { sourceBytes, origins, blank: [...blankPixel(destination)] };
}

function isFourToFour(source: PixelFormat, destination: PixelFormat, swizzle: Swizzle): boolean {
  return source.channels.length === 4 && destination.channels.length === 4 && swizzle.every((from, to) => from === to);
}

/** What `rowConverter` does from floats to half floats, for a device to do. Null for other formats. */
function halvingShuffle(source: PixelFormat, destination: PixelFormat, swizzle: Swizzle): ByteShuffle | null {
  const hasFloats = ({ encoding, channels }: PixelFormat, bits: number): boolean =>
    encoding === 'float' && channels.at(0)?.bits === bits;
  if (!hasFloats(source, 32) || !hasFloats(destination, 16)) return null;
  const halves = { ...source, channels: source.channels.map(({ offset }) => ({ offset: offset / 2, bits: 16 })) };
  const toHalves = isFourToFour(source, destination, swizzle) ? 'toward-zero' : 'nearest';
  return { ...shuffleOf(source.bytes / 2, destination, mappingsOf(halves, destination, swizzle)), toHalves };
}

function moveBytes({ sourceBytes, origins, blank }: ByteShuffle): RowConverter {
  const step = origins.length;
  return (from, at, to, into, width) => {
    for (let byte = 0; byte < step; byte++) {
      const origin = origins[byte];
      if (origin < 0) for (let x = 0; x < width; x++) to[into + x * step + byte] = blank[byte];
      else for (let x = 0; x < width; x++) to[into + x * step + byte] = from[at + x * sourceBytes + origin];
    }
  };
}

/**
 * As in the reference: a wider channel repeats the bits, a narrower depth is cut, and a narrower colour is
 * rounded, to a byte first.
 */
function rescale(value: number, from: number, to: number, isDepth: boolean): number {
  // Only this conversion goes by way of float32.
  if (from === 32 && to === 24) return Math.trunc(Math.fround(Math.fround(value / 0xffffffff) * 0xffffff));
  if (from > 8 && to < 8) return rescale(rescale(value, from, 8, false), 8, to, false);
  if (from > to) return isDepth ? value >>> (from - to) : Math.round((value * ((1 << to) - 1)) / ((1 << from) - 1));
  let repeated = 0;
  for (let shift = to - from; shift > -from; shift -= from) repeated |= shift < 0 ? value >>> -shift : value << shift;
  return repeated;
}

function loadWord(bytes: Uint8Array, at: number, count: number): number {
  let word = 0;
  for (let byte = 0; byte < count; byte++) word |= bytes[at + byte] << (8 * byte);
  return word;
}

/** For normalized formats, whose pixels fit a word. */
function rescaleChannels(source: PixelFormat, destination: PixelFormat, mappings: ChannelMapping[]): RowConverter {
  const blank = loadWord(blankPixel(destination), 0, destination.bytes);
  const isDepth = destination.depth !== undefined;
  return (from, at, to, into, width) => {
    for (let x = 0; x < width; x++) {
      const given = loadWord(from, at + x * source.bytes, source.bytes);
      let word = blank;
      for (const { from: input, to: output } of mappings) {
        if (input === undefined) continue;
        const value = rescale(
          (given << (32 - input.offset - input.bits)) >>> (32 - input.bits),
          input.bits,
          output.bits,
          isDepth,
        );
        word = (word & ~(((1 << output.bits) - 1) << output.offset)) | (value << output.offset);
      }
      for (let byte = 0; byte < destination.bytes; byte++)
        to[into + x * destination.bytes + byte] = word >>> (8 * byte);
    }
  };
}

/** Between four floats and four half floats. Here alone the reference cuts a float short, and does not round it. */
function recodeFloats(toHalf: boolean): RowConverter {
  return (from, at, to, into, width) => {
    const input = new DataView(from.buffer, from.byteOffset + at);
    const output = new DataView(to.buffer, to.byteOffset + into);
    for (let index = 0; index < 4 * width; index++) {
      if (toHalf)
        output.setUint16(2 * index, encodeSmallFloat(input.getFloat32(4 * index, true), 16, 'toward-zero'), true);
      else output.setUint32(4 * index, float32Bits(decodeFloat(input.getUint16(2 * index, true), 16)), true);
    }
  };
}

function convertViaNumbers(
  source: PixelFormat,
  destination: PixelFormat,
  swizzle: Swizzle,
  premultiply: boolean,
): RowConverter {
  const given = [0, 0, 0, 0];
  const color = [0, 0, 0, 0];
  return (from, at, to, into, width) => {
    for (let x = 0; x < width; x++) {
      readTexel(source, from, at + x * source.bytes, given);
      for (let index = 0; index < 4; index++)
        color[index] = swizzle[index] < 0 ? +(index === 3) : given[swizzle[index]];
      if (premultiply) for (let index = 0; index < 3; index++) color[index] *= color[3];
      if (destination.depth) color[0] = Math.min(Math.max(color[0], 0), 1);
      writeTexel(destination, to, into + x * destination.bytes, color);
    }
  };
}

/** Multiplies the colour of RGBA8 pixels by their alpha. */
export function premultiplyBytes(bytes: Uint8Array, start: number, count: number): void {
  for (let pixel = start; pixel < start + 4 * count; pixel += 4) {
    const alpha = bytes[pixel + 3];
    if (alpha === 255) continue;
    for (let channel = pixel; channel < pixel + 3; channel++) bytes[channel] = (bytes[channel] * alpha + 127) / 255;
  }
}

/** For channels whose values change: picks the quickest way that gives the right ones. */
function rowConverter(source: PixelFormat, destination: PixelFormat, swizzle: Swizzle): RowConverter {
  const mappings = mappingsOf(source, destination, swizzle);
  const sameKind = source.encoding === destination.encoding;
  const fitsWords = source.bytes <= 4 && destination.bytes <= 4;
  if (sameKind && source.encoding === 'unorm' && fitsWords) return rescaleChannels(source, destination, mappings);
  if (sameKind && source.encoding === 'float' && isFourToFour(source, destination, swizzle))
    return recodeFloats(source.bytes > destination.bytes);
  return convertViaNumbers(source, destination, swizzle, false);
}

function convertRows(convertRow: RowConverter, from: Pixels, to: Pixels, { width, height, depth }: Size): void {
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const at = from.start + z * from.slicePitch + y * from.rowPitch;
      convertRow(from.bytes, at, to.bytes, to.start + z * to.slicePitch + y * to.rowPitch, width);
    }
  }
}

export interface Conversion {
  readonly swizzle?: Swizzle;
  readonly premultiply?: boolean;
  /** With a device, generated code can do the work. */
  readonly device?: Device;
}

export function convertPixels(from: Pixels, to: Pixels, size: Size, conversion: Conversion = {}): void {
  const { swizzle = [0, 1, 2, 3], device } = conversion;
  const { width, height, depth } = size;
  const premultiplies = conversion.premultiply === true && to.format.channels.length === 4 && !isInteger(to.format);
  const shuffle = byteShuffle(from.format, to.format, swizzle);
  if (premultiplies && (shuffle === null || to.format.name !== 'RGBA8')) {
    return convertRows(convertViaNumbers(from.format, to.format, swizzle, true), from, to, size);
  }
  const generated = shuffle === 'copy' ? null : (shuffle ?? halvingShuffle(from.format, to.format, swizzle));
  const forEachSlice = (move: (source: Pixels, destination: Pixels) => void): void => {
    for (let z = 0; z < depth; z++) move(offsetBy(from, 0, 0, z), offsetBy(to, 0, 0, z));
  };
  if (shuffle === 'copy') {
    forEachSlice((source, destination) => copyRows(source, destination, width * to.format.bytes, height));
  } else if (device !== undefined && generated !== null && canShuffle(generated, width, height)) {
    forEachSlice((source, destination) => device.shuffleRows(generated, source, destination, width, height));
  } else {
    convertRows(shuffle === null ? rowConverter(from.format, to.format, swizzle) : moveBytes(shuffle), from, to, size);
  }
  if (premultiplies) convertRows((_from, _at, bytes, start) => premultiplyBytes(bytes, start, width), from, to, size);
}
