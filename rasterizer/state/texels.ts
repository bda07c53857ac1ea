// Colours as the bits of a texel, for clears and for constants that generated code reads.
import type { Vec4 } from './draw.ts';
import type { Channel, PixelFormat } from './formats.ts';

/** Clamps to [0, 1], scales in float32 and rounds half to even. A NaN gives 0. */
function toUnorm(value: number, bits: number): number {
  const scaled = Math.fround(Math.fround(value > 0 ? Math.min(value, 1) : 0) * ((1 << bits) - 1));
  const rounded = Math.round(scaled);
  return rounded - scaled === 0.5 ? rounded & ~1 : rounded;
}

/** A texel with every bit set. One of under four bytes lies in the low bits of its word. */
function fullTexel({ bytes }: PixelFormat): Uint32Array {
  return new Uint32Array(Math.ceil(bytes / 4)).fill(bytes < 4 ? (1 << (8 * bytes)) - 1 : -1);
}

function setChannel(words: Uint32Array, { offset, bits }: Channel, value: number): void {
  const field = (-1 >>> (32 - bits)) << (offset % 32);
  words[offset >> 5] = (words[offset >> 5] & ~field) | ((value << (offset % 32)) & field);
}

/** The words of the texel that holds `color`. Padding is set to ones. */
export function packColor(format: PixelFormat, color: Vec4): Uint32Array {
  if (format.encoding !== 'unorm') throw new Error(`Clearing a ${format.name} image is not built yet.`);
  const words = fullTexel(format);
  format.channels.forEach((channel, index) => setChannel(words, channel, toUnorm(color[index], channel.bits)));
  return words;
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
