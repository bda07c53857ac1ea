// Decodes ETC1, ETC2 and EAC (Khronos Data Format Specification, "ETC2 Compressed Texture Image Formats").
// A block is one or two parts of 64 bits, most significant byte first. Its 4x4 texels are numbered down the columns.
import { FORMATS } from '../../../core/formats/formats.ts';
import { type BlockKind, clampToByte, replicate, rgba, signExtend, TEXELS } from './blocks.ts';

const PART_BYTES = 8;

/** What a half of a block adds to its base colour, or takes from it: a small step and a large one. */
const SMALL_STEPS = [2, 5, 9, 13, 18, 24, 33, 47];
const LARGE_STEPS = [8, 17, 29, 42, 60, 80, 106, 183];

/** How far the colours of the T and H modes lie from their bases. */
const DISTANCES = [3, 6, 11, 16, 23, 32, 41, 64];

/** The four steps down of each of EAC's tables. Each step up is one shorter than its step down. */
const EAC_STEPS = [
  [3, 6, 9, 15],
  [3, 7, 10, 13],
  [2, 5, 8, 13],
  [2, 4, 6, 13],
  [3, 6, 8, 12],
  [3, 7, 9, 11],
  [4, 7, 8, 11],
  [3, 5, 8, 11],
  [2, 6, 8, 10],
  [2, 5, 8, 10],
  [2, 4, 8, 10],
  [2, 5, 7, 10],
  [3, 4, 7, 10],
  [1, 2, 3, 10],
  [4, 6, 8, 9],
  [3, 5, 7, 9],
];

/** In a block that is not opaque, this index stands for transparent black. */
const TRANSPARENT = 2;

/** Four colours for each half of the block. */
const palette = new Int32Array(8);

function wordAt(data: Uint8Array, at: number): number {
  return (data[at] << 24) | (data[at + 1] << 16) | (data[at + 2] << 8) | data[at + 3];
}

/** Bits `top` down to `bottom` of a part, numbered as in the specification, from the word that holds them. */
function bitsOf(word: number, top: number, bottom: number): number {
  return (word >>> (bottom & 31)) & ((2 << (top - bottom)) - 1);
}

/** An opaque colour, from channels of `bits` bits. */
function color(red: number, green: number, blue: number, bits: number): number {
  return rgba(replicate(red, bits, 8), replicate(green, bits, 8), replicate(blue, bits, 8), 255);
}

function brighter(base: number, step: number): number {
  const red = clampToByte((base & 255) + step);
  const green = clampToByte(((base >> 8) & 255) + step);
  return rgba(red, green, clampToByte(((base >> 16) & 255) + step), 255);
}

function setPalette(half: number, first: number, second: number, third: number, fourth: number): void {
  palette[4 * half] = first;
  palette[4 * half + 1] = second;
  palette[4 * half + 2] = third;
  palette[4 * half + 3] = fourth;
}

/** The individual and differential modes give each half a base colour, and a table of steps in brightness. */
function setHalf(high: number, half: number, base: number, isOpaque: boolean): void {
  const table = bitsOf(high, 39 - 3 * half, 37 - 3 * half);
  const small = isOpaque ? SMALL_STEPS[table] : 0;
  const large = LARGE_STEPS[table];
  setPalette(half, brighter(base, small), brighter(base, large), brighter(base, -small), brighter(base, -large));
}

/** One colour alone, and three about another. */
function setPaletteT(high: number): void {
  const red = (bitsOf(high, 60, 59) << 2) | bitsOf(high, 57, 56);
  const first = color(red, bitsOf(high, 55, 52), bitsOf(high, 51, 48), 4);
  const second = color(bitsOf(high, 47, 44), bitsOf(high, 43, 40), bitsOf(high, 39, 36), 4);
  const distance = DISTANCES[(bitsOf(high, 35, 34) << 1) | bitsOf(high, 32, 32)];
  setPalette(0, first, brighter(second, distance), second, brighter(second, -distance));
  palette.copyWithin(4, 0, 4);
}

/** Two colours about each of two bases. The order of the bases is the lowest bit of the distance's number. */
function setPaletteH(high: number): void {
  const red = bitsOf(high, 62, 59);
  const green = (bitsOf(high, 58, 56) << 1) | bitsOf(high, 52, 52);
  const blue = (bitsOf(high, 51, 51) << 3) | bitsOf(high, 49, 47);
  const first = color(red, green, blue, 4);
  const second = color(bitsOf(high, 46, 43), bitsOf(high, 42, 39), bitsOf(high, 38, 35), 4);
  const order = ((red << 8) | (green << 4) | blue) >= bitsOf(high, 46, 35) ? 1 : 0;
  const step = DISTANCES[(bitsOf(high, 34, 34) << 2) | (bitsOf(high, 32, 32) << 1) | order];
  setPalette(0, brighter(first, step), brighter(first, -step), brighter(second, step), brighter(second, -step));
  palette.copyWithin(4, 0, 4);
}

/** One channel of the planar mode, from its values at (0, 0), (4, 0) and (0, 4). */
function fillPlane(channel: number, bits: number, origin: number, horizontal: number, vertical: number): void {
  const start = replicate(origin, bits, 8);
  const across = replicate(horizontal, bits, 8) - start;
  const up = replicate(vertical, bits, 8) - start;
  for (let texel = 0; texel < 16; texel++) {
    TEXELS.bytes[4 * texel + channel] = clampToByte(((texel & 3) * across + (texel >> 2) * up + 4 * start + 2) >> 2);
  }
}

function decodePlanar(high: number, low: number): void {
  TEXELS.words.fill(rgba(0, 0, 0, 255), 0, 16);
  const green = (bitsOf(high, 56, 56) << 6) | bitsOf(high, 54, 49);
  const blue = (bitsOf(high, 48, 48) << 5) | (bitsOf(high, 44, 43) << 3) | bitsOf(high, 41, 39);
  const horizontalRed = (bitsOf(high, 38, 34) << 1) | bitsOf(high, 32, 32);
  fillPlane(0, 6, bitsOf(high, 62, 57), horizontalRed, bitsOf(low, 18, 13));
  fillPlane(1, 7, green, bitsOf(low, 31, 25), bitsOf(low, 12, 6));
  fillPlane(2, 6, blue, bitsOf(low, 24, 19), bitsOf(low, 5, 0));
}

/**
 * ETC1 has the first two modes. ETC2 gives a meaning to the differences that overflow, which ETC1 forbids.
 * With punch-through alpha there is no individual mode, and its bit tells whether the block is opaque.
 */
function decodeColors(data: Uint8Array, at: number, hasPunchThrough: boolean): void {
  const high = wordAt(data, at);
  const low = wordAt(data, at + 4);
  const modeBit = bitsOf(high, 33, 33) === 1;
  const isOpaque = modeBit || !hasPunchThrough;
  if (!modeBit && !hasPunchThrough) {
    setHalf(high, 0, color(bitsOf(high, 63, 60), bitsOf(high, 55, 52), bitsOf(high, 47, 44), 4), true);
    setHalf(high, 1, color(bitsOf(high, 59, 56), bitsOf(high, 51, 48), bitsOf(high, 43, 40), 4), true);
  } else {
    const red = bitsOf(high, 63, 59);
    const green = bitsOf(high, 55, 51);
    const blue = bitsOf(high, 47, 43);
    const secondRed = red + signExtend(bitsOf(high, 58, 56), 3);
    const secondGreen = green + signExtend(bitsOf(high, 50, 48), 3);
    const secondBlue = blue + signExtend(bitsOf(high, 42, 40), 3);
    if (secondRed >> 5 !== 0) setPaletteT(high);
    else if (secondGreen >> 5 !== 0) setPaletteH(high);
    else if (secondBlue >> 5 !== 0) return decodePlanar(high, low);
    else {
      setHalf(high, 0, color(red, green, blue, 5), isOpaque);
      setHalf(high, 1, color(secondRed, secondGreen, secondBlue, 5), isOpaque);
    }
  }
  if (!isOpaque) palette[TRANSPARENT] = palette[4 + TRANSPARENT] = 0;

  const isFlipped = bitsOf(high, 32, 32) === 1;
  for (let texel = 0; texel < 16; texel++) {
    const x = texel >> 2;
    const y = texel & 3;
    const index = ((low >>> (15 + texel)) & 2) | ((low >>> texel) & 1);
    TEXELS.words[4 * y + x] = palette[4 * ((isFlipped ? y : x) >> 1) + index];
  }
}

/** The step that each texel of an EAC part chooses, row by row. */
const steps = new Int8Array(16);

function readSteps(data: Uint8Array, at: number): void {
  const table = EAC_STEPS[data[at + 1] & 15];
  for (let texel = 0; texel < 16; texel++) {
    const start = at + 2 + 3 * (texel >> 3);
    const eightIndices = (data[start] << 16) | (data[start + 1] << 8) | data[start + 2];
    const index = (eightIndices >> (21 - 3 * (texel & 7))) & 7;
    steps[4 * (texel & 3) + (texel >> 2)] = index < 4 ? -table[index] : table[index - 4] - 1;
  }
}

function decodeAlpha(data: Uint8Array, at: number): void {
  readSteps(data, at);
  const multiplier = data[at + 1] >> 4;
  for (let texel = 0; texel < 16; texel++)
    TEXELS.bytes[4 * texel + 3] = clampToByte(data[at] + multiplier * steps[texel]);
}

/** A channel of 11 bits, which is widened to 16. */
function decodeChannel(data: Uint8Array, at: number, channel: number, isSigned: boolean): void {
  readSteps(data, at);
  const multiplier = 8 * (data[at + 1] >> 4) || 1;
  const base = isSigned ? 8 * Math.max(signExtend(data[at], 8), -127) : 8 * data[at] + 4;
  for (let texel = 0; texel < 16; texel++) {
    const value = base + multiplier * steps[texel];
    TEXELS.shorts[2 * texel + channel] = isSigned
      ? Math.sign(value) * replicate(Math.min(Math.abs(value), 1023), 10, 15)
      : replicate(Math.min(Math.max(value, 0), 2047), 11, 16);
  }
}

function kind(parts: number, decoded: string, decode: BlockKind['decode']): BlockKind {
  return { width: 4, height: 4, bytes: parts * PART_BYTES, decoded: FORMATS[decoded], decode };
}

function eac(channels: number, isSigned: boolean): BlockKind {
  return kind(channels, isSigned ? 'RG16_SNORM' : 'RG16', (data, at) => {
    for (let channel = 0; channel < channels; channel++)
      decodeChannel(data, at + channel * PART_BYTES, channel, isSigned);
  });
}

export const ETC_BLOCKS = {
  rgb: kind(1, 'RGBA8', (data, at) => decodeColors(data, at, false)),
  punchThrough: kind(1, 'RGBA8', (data, at) => decodeColors(data, at, true)),
  rgba: kind(2, 'RGBA8', (data, at) => {
    decodeColors(data, at + PART_BYTES, false);
    decodeAlpha(data, at);
  }),
  red: eac(1, false),
  signedRed: eac(1, true),
  redGreen: eac(2, false),
  signedRedGreen: eac(2, true),
};
