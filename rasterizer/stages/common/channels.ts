// Loads a packed element for each lane, be it a vertex attribute or a texel, and turns its channels into numbers.
import { halfToFloat } from '../../compiler/small-floats.ts';
import { Float4, Int, Int4, Pointer, transpose, type Vector } from '../../compiler/wasm/index.ts';
import type { Channel } from '../../core/formats/formats.ts';

/** What the bits of a channel stand for. The `scaled` kinds are integers that are read as floats. */
export type ChannelEncoding = 'unorm' | 'snorm' | 'uint' | 'int' | 'uscaled' | 'sscaled' | 'float';

/**
 * Word 0, word 1 and so on of the element at each lane's address, which stays the same for the whole call.
 * Up to four bytes past the element are read, which every resource allows. `offset` is added to every address.
 */
export function loadWords(addresses: Int4, bytes: number, offset = Int.of(0)): Int4[] {
  if (bytes <= 4) return [Pointer.toConstant(offset).gather(addresses)];
  const elements = [0, 1, 2, 3].map((lane) => Pointer.toConstant(addresses.lane(lane).add(offset)));
  if (bytes > 8) return transpose(elements.map((element) => element.loadVector()));
  const [low, high] = [0, 2].map((lane) => elements[lane + 1].loadLane(elements[lane].loadLow(64), 64, 1));
  return [low.shuffle([0, 2, 4, 6], high), low.shuffle([1, 3, 5, 7], high)];
}

/** The reference multiplies by the rounded reciprocal, which is not always the rounded quotient. */
export function unormToFloat(value: Int4, bits: number): Float4 {
  if (bits <= 24) return value.toFloat().mul(1 / ((1 << bits) - 1));
  // Of a wider number it keeps as many bits as a float has after the point.
  return unormToFloat(value.shrUnsigned(bits - 23), 23);
}

/** A channel's bits, as an unsigned number. */
export function extractChannel(words: readonly Int4[], { offset, bits }: Channel): Int4 {
  const start = offset % 32;
  return words[offset >> 5].shrUnsigned(start).and(start + bits < 32 ? (1 << bits) - 1 : -1);
}

export function decodeChannel(words: readonly Int4[], channel: Channel, encoding: ChannelEncoding): Vector {
  const { offset, bits } = channel;
  const word = words[offset >> 5];
  const start = offset % 32;
  const unsigned = extractChannel(words, channel);
  const signed = word.shl(32 - start - bits).shr(32 - bits);
  switch (encoding) {
    case 'uint':
      return unsigned;
    case 'int':
      return signed;
    case 'uscaled':
      return bits < 32 ? unsigned.toFloat() : unsigned.toFloatUnsigned();
    case 'sscaled':
      return signed.toFloat();
    case 'unorm':
      return unormToFloat(unsigned, bits);
    case 'snorm': {
      const largest = -1 >>> (33 - bits);
      const fraction = signed.toFloat().mul(1 / largest);
      return fraction.max(-1);
    }
    case 'float':
      return bits < 32 ? halfToFloat(unsigned) : word.asFloat4();
  }
}

/** Fills up to four components from (0, 0, 0, 1). */
export function withDefaults(components: readonly Vector[], integer: boolean): Vector[] {
  return [0, 0, 0, 1].map((value, index) => components[index] ?? (integer ? Int4.of(value) : Float4.of(value)));
}

/** Four components from an element's words. */
export function decodeChannels(
  words: readonly Int4[],
  channels: readonly Channel[],
  encoding: ChannelEncoding,
): Vector[] {
  const components = channels.map((channel) => decodeChannel(words, channel, encoding));
  return withDefaults(components, encoding === 'uint' || encoding === 'int');
}
