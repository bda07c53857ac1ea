// Colours as the bits of a texel and back, for clears, pixel transfers and constants that generated code reads.
// A colour is four numbers: floats, or integers for an integer format. For a depth or stencil format it is (depth, stencil).
import {
  decodeFloat,
  encodeFloat,
  encodeSharedExponent,
  roundHalfEven,
  sharedExponentStep,
  truncateToHalf,
} from '../numbers/small-floats.ts';
import { linearToSrgb, srgbToLinear } from '../numbers/srgb.ts';
import type { Channel, Encoding, PixelFormat } from './formats.ts';

const { fround } = Math;

/** A number with its low `bits` bits set. */
const ones = (bits: number): number => -1 >>> (32 - bits);
const signed = (field: number, bits: number): number => (field << (32 - bits)) >> (32 - bits);

/** A NaN gives 0. */
function clamp(value: number, low: number, high: number): number {
  return Number.isNaN(value) ? 0 : Math.min(Math.max(value, low), high);
}

/** Clamps, scales in float32 and rounds half to even. */
function normalized(value: number, low: number, largest: number): number {
  return roundHalfEven(fround(fround(clamp(value, low, 1)) * largest));
}

function encodeChannel(encoding: Encoding, value: number, bits: number): number {
  switch (encoding) {
    case 'snorm':
      return normalized(value, -1, ones(bits - 1));
    case 'srgb':
      return linearToSrgb(fround(value));
    case 'float':
      return encodeFloat(value, bits);
    case 'uint':
      return clamp(value, 0, ones(bits));
    case 'int':
      return clamp(value, -ones(bits - 1) - 1, ones(bits - 1));
    default:
      return normalized(value, 0, ones(bits));
  }
}

function decodeChannel(encoding: Encoding, word: number, { offset, bits }: Channel): number {
  const field = (word << (32 - (offset % 32) - bits)) >>> (32 - bits);
  switch (encoding) {
    case 'unorm':
      return fround(field * fround(1 / ones(bits)));
    case 'snorm':
      return Math.max(fround(signed(field, bits) * fround(1 / ones(bits - 1))), -1);
    case 'srgb':
      return srgbToLinear(field);
    case 'float':
      return decodeFloat(field, bits);
    case 'shared-exponent':
      return field * sharedExponentStep(word);
    case 'uint':
      return field;
    case 'int':
      return signed(field, bits);
  }
}

/** Where each number of a colour lies in a texel, if it does. */
function channelAt(format: PixelFormat, index: number): Channel | undefined {
  if (format.channels.length > 0) return format.channels.at(index);
  return index === 0 ? format.depth : index === 1 ? format.stencil : undefined;
}

function encodingAt({ encoding, channels }: PixelFormat, index: number): Encoding {
  if (channels.length === 0 && index === 1) return 'uint';
  return encoding === 'srgb' && index === 3 ? 'unorm' : encoding;
}

function setChannel(words: Uint32Array, { offset, bits }: Channel, value: number): void {
  const field = ones(bits) << (offset % 32);
  words[offset >> 5] = (words[offset >> 5] & ~field) | ((value << (offset % 32)) & field);
}

/** A texel with every bit set. One of under four bytes lies in the low bits of its word. */
function fullTexel({ bytes }: PixelFormat, words: Uint32Array = new Uint32Array(Math.ceil(bytes / 4))): Uint32Array {
  return words.fill(ones(8 * Math.min(bytes, 4)));
}

/** The words of the texel that holds `color`, clamped to the format's range. Padding is set to ones. */
export function packColor(format: PixelFormat, color: ArrayLike<number>, into?: Uint32Array): Uint32Array {
  const words = fullTexel(format, into);
  if (format.encoding === 'shared-exponent') return words.fill(encodeSharedExponent(color));
  for (let index = 0; index < 4; index++) {
    const channel = channelAt(format, index);
    if (channel === undefined) continue;
    setChannel(words, channel, encodeChannel(encodingAt(format, index), color[index], channel.bits));
  }
  return words;
}

/** A normalized channel of a cleared texel. A drawn one is first rounded to 8 or 16 bits, as a shader's colour is. */
function clearedSteps(value: number, bits: number, drawnBits: number | undefined): number {
  if (drawnBits === undefined) return Math.floor(fround(fround(fround(clamp(value, 0, 1)) * ones(bits)) + 0.5));
  const wide = normalized(value, 0, ones(drawnBits));
  return bits <= 4 ? Math.round((wide * ones(bits)) / ones(drawnBits)) : wide >> (drawnBits - bits);
}

/** The texel that a clear writes. The reference does a `partial` one, scissored or masked, by drawing. */
export function packClearColor(format: PixelFormat, color: readonly number[], partial: boolean): Uint32Array {
  const { encoding, channels } = format;
  const { bits: redBits } = channels[0];
  if (encoding === 'float' && redBits === 16) return packColor(format, color.map(truncateToHalf));
  if (encoding !== 'unorm' || redBits === 8) return packColor(format, color);
  const drawnBits = partial ? (redBits > 8 ? 16 : 8) : undefined;
  return packColor(
    format,
    channels.map(({ bits }, index) => clearedSteps(color[index], bits, drawnBits) / ones(bits)),
  );
}

const scratch = new Uint32Array(4);

export function writeTexel(format: PixelFormat, bytes: Uint8Array, at: number, color: ArrayLike<number>): void {
  packColor(format, color, scratch);
  for (let i = 0; i < format.bytes; i++) bytes[at + i] = scratch[i >> 2] >>> (8 * i);
}

/** Fills `color` and returns it. A missing colour reads 0 and a missing alpha 1. */
export function readTexel(format: PixelFormat, bytes: Uint8Array, at: number, color = [0, 0, 0, 0]): number[] {
  scratch.fill(0);
  for (let i = 0; i < format.bytes; i++) scratch[i >> 2] |= bytes[at + i] << (8 * i);
  for (let index = 0; index < 4; index++) {
    const channel = channelAt(format, index);
    if (channel === undefined) color[index] = index === 3 ? 1 : 0;
    else color[index] = decodeChannel(encodingAt(format, index), scratch[channel.offset >> 5], channel);
  }
  return color;
}

/** The bits of a texel that a colour mask lets through. With every channel on, that is all of them, padding too. */
export function colorMaskBits(format: PixelFormat, colorMask: number): Uint32Array {
  const words = fullTexel(format);
  const written = format.channels.filter((_, index) => (colorMask & (1 << index)) !== 0);
  if (written.length < format.channels.length) {
    words.fill(0);
    for (const channel of written) setChannel(words, channel, -1);
  }
  return words;
}
