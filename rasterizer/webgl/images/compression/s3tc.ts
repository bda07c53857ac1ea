// Decodes the blocks of 4x4 texels of S3TC and RGTC. Their specifications leave the rounding of the values between a
// block's two ends open; this is llvmpipe's, which weighs in 256ths.
import { FORMATS } from '../../../core/formats/formats.ts';
import { type BlockKind, TEXELS } from './blocks.ts';

/** Fills one or more channels of a block's texels from the eight bytes at `at`. */
type ChannelDecoder = (data: Uint8Array, at: number, texels: Uint8Array) => void;

/** A third, in 256ths. */
const THIRD = 85;

const PART_BYTES = 8;
const BLOCK_TEXELS = 16;
const ALPHA = 3;

function between(first: number, second: number, weight: number): number {
  return first + (((second - first) * weight) >> 8);
}

/** Four RGBA colours. */
const palette = new Uint8Array(16);

function setEnd(at: number, rgb565: number): void {
  const [red, green, blue] = [rgb565 >> 11, (rgb565 >> 5) & 63, rgb565 & 31];
  palette[at] = (red << 3) | (red >> 2);
  palette[at + 1] = (green << 2) | (green >> 4);
  palette[at + 2] = (blue << 3) | (blue >> 2);
}

/** In DXT1, ends in rising order mean one colour between them, and transparent black. */
function fillPalette(data: Uint8Array, at: number, isDxt1: boolean): void {
  const first = data[at] | (data[at + 1] << 8);
  const second = data[at + 2] | (data[at + 3] << 8);
  const hasFourColors = !isDxt1 || first > second;
  palette.fill(255);
  setEnd(0, first);
  setEnd(4, second);
  for (let channel = 0; channel < 3; channel++) {
    const [start, end] = [palette[channel], palette[4 + channel]];
    palette[8 + channel] = hasFourColors ? between(start, end, THIRD) : (start + end + 1) >> 1;
    palette[12 + channel] = between(start, end, 2 * THIRD);
  }
  if (!hasFourColors) palette.fill(0, 12);
}

/** Two ends in RGB565, and two bits a texel. Only DXT1 takes its alpha from here. */
function colors(isDxt1: boolean): ChannelDecoder {
  return (data, at, texels) => {
    fillPalette(data, at, isDxt1);
    for (let texel = 0; texel < BLOCK_TEXELS; texel++) {
      const code = (data[at + 4 + (texel >> 2)] >> (2 * (texel & 3))) & 3;
      for (let channel = 0; channel < (isDxt1 ? 4 : 3); channel++)
        texels[4 * texel + channel] = palette[4 * code + channel];
    }
  };
}

/** Four bits a texel. */
const explicitAlpha: ChannelDecoder = (data, at, texels) => {
  for (let texel = 0; texel < BLOCK_TEXELS; texel++) {
    texels[4 * texel + ALPHA] = 17 * ((data[at + (texel >> 1)] >> (4 * (texel & 1))) & 15);
  }
};

/** Two ends, and three bits a texel. Ends in rising order give up two steps for the least and the greatest value. */
function interpolatedChannel(channel: number, signed = false): ChannelDecoder {
  const extremes = signed ? [-127, 127] : [0, 255];
  const valueOf = (byte: number): number => (signed ? (byte << 24) >> 24 : byte);
  return (data, at, texels) => {
    const [first, second] = [valueOf(data[at]), valueOf(data[at + 1])];
    const steps = first > second ? 7 : 5;
    const stepWeight = Math.floor((255 * 64) / steps);
    for (let texel = 0; texel < BLOCK_TEXELS; texel++) {
      const byte = at + 2 + ((3 * texel) >> 3);
      const code = ((data[byte] | (data[byte + 1] << 8)) >> ((3 * texel) & 7)) & 7;
      const to = 4 * texel + channel;
      if (code < 2) texels[to] = data[at + code];
      else texels[to] = code > steps ? extremes[code - 6] : between(first, second, (stepWeight * (code - 1)) >> 6);
    }
  };
}

/** `parts` are in the order in which they are stored. */
function kind(decoded: string, ...parts: ChannelDecoder[]): BlockKind {
  const decode = (data: Uint8Array, at: number): void => {
    for (let part = 0; part < parts.length; part++) parts[part](data, at + part * PART_BYTES, TEXELS.bytes);
  };
  return { width: 4, height: 4, bytes: parts.length * PART_BYTES, decoded: FORMATS[decoded], decode };
}

export const S3TC_BLOCKS = {
  dxt1: kind('RGBA8', colors(true)),
  dxt3: kind('RGBA8', explicitAlpha, colors(false)),
  dxt5: kind('RGBA8', interpolatedChannel(ALPHA), colors(false)),
};

export const RGTC_BLOCKS = {
  red: kind('RGBA8', interpolatedChannel(0)),
  signedRed: kind('RGBA8_SNORM', interpolatedChannel(0, true)),
  redGreen: kind('RGBA8', interpolatedChannel(0), interpolatedChannel(1)),
  signedRedGreen: kind('RGBA8_SNORM', interpolatedChannel(0, true), interpolatedChannel(1, true)),
};
