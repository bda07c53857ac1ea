// Texels of any format as numbers, and numbers as texels, for the sampler and for colour writes.
import { toSmallFloat } from '../../compiler/small-floats.ts';
import { Float4, Int, Int4, Pointer, type Vector } from '../../compiler/wasm/index.ts';
import type { Channel, PixelFormat } from '../../core/formats/formats.ts';
import { TABLES } from '../../core/layouts/tables.ts';
import { ROOT_ESTIMATES } from '../../core/numbers/root-estimate.ts';
import {
  FLOAT_FRACTION_BITS,
  LARGEST_SHARED,
  REBIAS,
  SHARED_FRACTION_BITS,
  SMALL_FLOATS,
} from '../../core/numbers/small-floats.ts';
import { decodeChannel, extractChannel, unormToFloat } from './channels.ts';

/** A float from one of the heap's tables. */
export function lookUp(table: number, index: Int4): Float4 {
  return Pointer.toConstant(Int.of(0)).at(table).gather(index.shl(2)).asFloat4();
}

/** Moves a float of 16, 11 or 10 bits into the low end of float32's range, and scales it up, subnormals included. */
function fromSmallFloat(words: readonly Int4[], { offset, bits }: Channel, isFinite: boolean): Float4 {
  const { fractionBits } = SMALL_FLOATS[bits];
  const shift = FLOAT_FRACTION_BITS - fractionBits;
  const word = words[offset >> 5];
  const fields = ((32 << fractionBits) - 1) << shift;
  // Both ways of moving a half copy its sign into the top bit.
  const half = (): Int4 => (offset % 32 === 0 ? word.asShort8().dot(Int4.of(1 << shift).asShort8()) : word.shr(3));
  const short = (): Int4 => word.shl(32 - (offset % 32) - bits).shrUnsigned(4);
  const moved = bits === 16 ? half().and(0x80000000 | fields) : short().and(fields);
  const scaled = moved.asFloat4().mul(Int4.of((127 + REBIAS) << FLOAT_FRACTION_BITS).asFloat4());
  if (isFinite) return scaled;
  const notFinite = moved.and(31 << FLOAT_FRACTION_BITS).eq(31 << FLOAT_FRACTION_BITS);
  return scaled.or(notFinite.and(0x7f800000));
}

export const hasHalves = ({ encoding, channels }: PixelFormat): boolean =>
  encoding === 'float' && channels[0]?.bits === 16;

/** Not 0 if any half of any of the words is an infinity or a NaN: an exponent of all ones carries into the sign. */
export function anyHalfNotFinite(words: readonly Int4[]): Int {
  const exponents = words.map((word) => word.asShort8().and(0x7c00)).reduce((a, b) => a.maxUnsigned(b));
  return exponents.add(0x0400).and(0x8000).asInt4().any();
}

/**
 * The channels that the format has, or its depth. Those of an integer format are integers.
 * Small floats take half the work if they are known to be finite.
 */
export function decodeTexels(
  { encoding, channels, depth, hasExactCurve }: PixelFormat,
  words: readonly Int4[],
  areFinite = false,
): Vector[] {
  const curve = hasExactCurve ? TABLES.exactSrgbToLinear : TABLES.srgbToLinear;
  return (depth === undefined ? channels : [depth]).map((channel, index) => {
    const field = extractChannel(words, channel);
    if (encoding === 'srgb') return index < 3 ? lookUp(curve, field) : unormToFloat(field, 8);
    if (encoding === 'shared-exponent') {
      const step = words[0].shrUnsigned(27).add(REBIAS - channel.bits);
      return field.toFloat().mul(step.shl(FLOAT_FRACTION_BITS).asFloat4());
    }
    if (encoding === 'float' && channel.bits < 32) return fromSmallFloat(words, channel, areFinite);
    return decodeChannel(words, channel, encoding);
  });
}

/** The processor's estimate of 1/sqrt(x), for a positive x. The table covers 1 to 4, and a factor of 4 halves it. */
function inverseRoot(x: Float4): Float4 {
  const fromOne = x.asInt4().sub(Float4.of(1).asInt4());
  const estimate = lookUp(TABLES.inverseRoot, fromOne.shrUnsigned(11).and(ROOT_ESTIMATES - 1));
  return estimate
    .asInt4()
    .sub(fromOne.shr(FLOAT_FRACTION_BITS + 1).shl(FLOAT_FRACTION_BITS))
    .asFloat4();
}

/** The reference's curve, a * x^(3/8) + b * x^(1/2) + c, for x in [0, 1]. */
function toSrgbByte(linear: Float4): Int4 {
  const [a, b] = [0.675, 0.325].map((share) => Math.fround(share) * 1.0622 * 255);
  const root = linear.mul(inverseRoot(linear));
  const threeEighths = inverseRoot(inverseRoot(root.mul(linear)));
  const curve = threeEighths.mul(a).add(root.fusedMulAdd(Math.fround(b), Math.fround(-0.062) * 255));
  return linear
    .le(0.0031308)
    .select(linear.mul(Math.fround(12.92) * 255), curve)
    .roundSmallToInt();
}

export function toUnorm(value: Float4, bits: number): Int4 {
  return value
    .clamp(0, 1)
    .mul((1 << bits) - 1)
    .roundSmallToInt();
}

/** Halves go to even, and a NaN gives 0. */
export function toSnorm(value: Float4, bits: number): Int4 {
  const magnitude = toUnorm(value.abs(), bits - 1);
  return value.lt(0).select(magnitude.neg(), magnitude);
}

/** RGB9_E5, as OpenGL ES 3.0 gives it in section 3.8.3.2. */
function toSharedExponent(color: readonly Vector[]): Int4 {
  const channels = color.slice(0, 3).map((channel) => channel.asFloat4().clamp(0, LARGEST_SHARED));
  const largest = channels.reduce((a, b) => a.max(b));
  // Counts half steps, of which a float holds any number exactly, and rounds those up to whole ones.
  const steps = (value: Float4, exponent: Int4): Int4 => {
    const halfStepsInOne = Int4.of(2 * 127 - REBIAS + SHARED_FRACTION_BITS + 1)
      .sub(exponent)
      .shl(FLOAT_FRACTION_BITS);
    return value.mul(halfStepsInOne.asFloat4()).floor().roundSmallToInt().add(1).shrUnsigned(1);
  };
  const lowest = largest
    .asInt4()
    .shrUnsigned(FLOAT_FRACTION_BITS)
    .sub(REBIAS - 1)
    .max(0);
  const exponent = lowest.add(steps(largest, lowest).shrUnsigned(SHARED_FRACTION_BITS));
  return channels.reduce(
    (word, value, index) => word.or(steps(value, exponent).shl(index * SHARED_FRACTION_BITS)),
    exponent.shl(27),
  );
}

function encodeChannel({ encoding, name }: PixelFormat, value: Vector, { bits }: Channel, index: number): Int4 {
  if (bits === 32) return value.asInt4();
  const largest = (1 << bits) - 1;
  switch (encoding) {
    case 'uint':
      return value.asInt4().minUnsigned(largest);
    case 'int':
      return value
        .asInt4()
        .min(largest >> 1)
        .max(~(largest >> 1))
        .and(largest);
    case 'float':
      // The reference rounds towards zero when it draws.
      return toSmallFloat(value.asFloat4(), bits, 'toward-zero');
    case 'srgb':
      return index < 3 ? toSrgbByte(value.asFloat4().clamp(0, 1)) : toUnorm(value.asFloat4(), bits);
    default:
      throw new Error(`A ${name} image cannot be drawn to.`);
  }
}

/** The words of texels, from the bits of each channel. */
export function joinChannels({ bytes, channels }: PixelFormat, fields: readonly Int4[]): Int4[] {
  const words = Array<Int4>(Math.ceil(bytes / 4)).fill(Int4.of(0));
  channels.forEach(({ offset }, index) => (words[offset >> 5] = words[offset >> 5].or(fields[index].shl(offset % 32))));
  return words;
}

/** For integer, float and sRGB formats. */
export function encodeTexels(format: PixelFormat, color: readonly Vector[]): Int4[] {
  if (format.encoding === 'shared-exponent') return [toSharedExponent(color)];
  const fields = format.channels.map((channel, index) => encodeChannel(format, color[index], channel, index));
  return joinChannels(format, fields);
}

/** A normalized number with more bits, by repeating its own. */
export function widen(value: Int4, from: number, to: number): Int4 {
  let wide = value.shl(to - from);
  for (let filled = from; filled < to; filled *= 2) wide = wide.or(wide.shrUnsigned(filled));
  return wide;
}

/** A normalized number with fewer bits. The reference rounds for channels of 1, 2 and 4 bits, and cuts for the rest. */
export function narrow(value: Int4, from: number, to: number): Int4 {
  const dropped = from - to;
  if (to === 4) return toUnorm(unormToFloat(value, from), to);
  if (dropped <= to) return value.shrUnsigned(dropped);
  return value
    .shrUnsigned(to)
    .mul((1 << to) - 1)
    .add(1 << (dropped - 1))
    .shrUnsigned(dropped);
}

/** Whether the reference filters and blends this format as bytes. */
export function fitsBytes({ encoding, channels }: PixelFormat): boolean {
  return encoding === 'unorm' && channels.length > 0 && channels[0].bits <= 8;
}

/** Texels of a format that fits bytes, laid out as RGBA8. The bytes of missing channels are garbage. */
export function toBytes({ channels }: PixelFormat, texels: Int4): Int4 {
  if (channels[0].bits === 8) return texels;
  return channels
    .map((channel, index) => widen(extractChannel([texels], channel), channel.bits, 8).shl(8 * index))
    .reduce((all, byte) => all.or(byte));
}

/** The reverse. The bits above a short texel are garbage. */
export function fromBytes(format: PixelFormat, bytes: Int4): Int4 {
  if (format.channels[0].bits === 8) return bytes;
  const fields = format.channels.map(({ bits }, index) => narrow(bytes.shrUnsigned(8 * index).and(0xff), 8, bits));
  return joinChannels(format, fields)[0];
}
