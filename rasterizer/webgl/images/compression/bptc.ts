// Decodes BPTC (Khronos Data Format Specification, "BPTC Compressed Texture Image Formats"): BC7, whose channels are
// bytes, and BC6H, whose channels are half floats. The 4x4 texels of a block fall into subsets. Each subset has two
// endpoints, and each texel an index that weighs between them.
import { FORMATS } from '../../../core/formats/formats.ts';
import { BitReader } from './bit-reader.ts';
import { type BlockKind, replicate, signExtend, TEXELS } from './blocks.ts';
import { type Partition, partitionOf } from './bptc-partitions.ts';

const ALPHA = 3;
const HALF_ONE = 0x3c00;
const HALF_SIGN = 0x8000;

/** The share of the second endpoint in 64ths, by the number of bits in an index and then by the index. */
const WEIGHTS = [
  [],
  [],
  [0, 21, 43, 64],
  [0, 9, 18, 27, 37, 46, 55, 64],
  [0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64],
];

const bits = new BitReader();
/** Four channels for each of two endpoints, for each of up to three subsets. */
const endpoints = new Int32Array(24);
const firstWeights = new Uint8Array(16);
const secondWeights = new Uint8Array(16);

function readWeights(indexBits: number, { anchors }: Partition, weights: Uint8Array): void {
  const table = WEIGHTS[indexBits];
  for (let texel = 0; texel < 16; texel++) weights[texel] = table[bits.take(indexBits - ((anchors >> texel) & 1))];
}

function interpolate(subset: number, channel: number, weight: number): number {
  const at = 8 * subset + channel;
  return (endpoints[at] * (64 - weight) + endpoints[at + 4] * weight + 32) >> 6;
}

/** BC7's modes. All but `subsets` count bits, in the order in which the fields are stored. */
const BC7_MODES = [
  { subsets: 3, partition: 4, rotation: 0, selector: 0, color: 4, alpha: 0, lowBits: 6, index: 3, secondIndex: 0 },
  { subsets: 2, partition: 6, rotation: 0, selector: 0, color: 6, alpha: 0, lowBits: 2, index: 3, secondIndex: 0 },
  { subsets: 3, partition: 6, rotation: 0, selector: 0, color: 5, alpha: 0, lowBits: 0, index: 2, secondIndex: 0 },
  { subsets: 2, partition: 6, rotation: 0, selector: 0, color: 7, alpha: 0, lowBits: 4, index: 2, secondIndex: 0 },
  { subsets: 1, partition: 0, rotation: 2, selector: 1, color: 5, alpha: 6, lowBits: 0, index: 2, secondIndex: 3 },
  { subsets: 1, partition: 0, rotation: 2, selector: 0, color: 7, alpha: 8, lowBits: 0, index: 2, secondIndex: 2 },
  { subsets: 1, partition: 0, rotation: 0, selector: 0, color: 7, alpha: 7, lowBits: 2, index: 4, secondIndex: 0 },
  { subsets: 2, partition: 6, rotation: 0, selector: 0, color: 5, alpha: 5, lowBits: 4, index: 2, secondIndex: 0 },
];

/** The low bits, or P-bits, go below every channel. There is one for each endpoint, or one for each subset, or none. */
function readBc7Endpoints({ subsets, color, alpha, lowBits }: (typeof BC7_MODES)[number]): void {
  const count = 2 * subsets;
  const lows = bits.field(bits.position + count * (3 * color + alpha), lowBits);
  const extra = lowBits > 0 ? 1 : 0;
  for (let channel = 0; channel < 4; channel++) {
    const width = channel === ALPHA ? alpha : color;
    for (let endpoint = 0; endpoint < count; endpoint++) {
      const low = (lows >> (lowBits === count ? endpoint : endpoint >> 1)) & 1;
      endpoints[4 * endpoint + channel] =
        width === 0 ? 255 : replicate((bits.take(width) << extra) | low, width + extra, 8);
    }
  }
  bits.position += lowBits;
}

function decodeBc7(data: Uint8Array, at: number): void {
  // The mode is the number of zeros before the first one. Eight zeros are reserved, and give transparent black.
  if (data[at] === 0) return void TEXELS.words.fill(0, 0, 16);
  const modeNumber = 31 - Math.clz32(data[at] & -data[at]);
  const mode = BC7_MODES[modeNumber];
  bits.load(data, at);
  bits.position = modeNumber + 1;
  const partition = partitionOf(mode.subsets, bits.take(mode.partition));
  const rotation = bits.take(mode.rotation);
  const swapsIndices = bits.take(mode.selector) === 1;
  readBc7Endpoints(mode);
  readWeights(mode.index, partition, firstWeights);
  if (mode.secondIndex > 0) readWeights(mode.secondIndex, partition, secondWeights);
  const colorWeights = swapsIndices ? secondWeights : firstWeights;
  const alphaWeights = mode.secondIndex > 0 && !swapsIndices ? secondWeights : firstWeights;

  // A rotation makes alpha change places with red, green or blue.
  const alphaPlace = (rotation + ALPHA) & 3;
  for (let texel = 0; texel < 16; texel++) {
    const subset = partition.subsets[texel];
    for (let channel = 0; channel < ALPHA; channel++) {
      const place = channel === alphaPlace ? ALPHA : channel;
      TEXELS.bytes[4 * texel + place] = interpolate(subset, channel, colorWeights[texel]);
    }
    TEXELS.bytes[4 * texel + alphaPlace] = interpolate(subset, ALPHA, alphaWeights[texel]);
  }
}

/**
 * What follows the number of each of BC6H's modes. `g2:0-3` is bits 0 to 3 of the green of endpoint 2.
 * The numbers that are missing are reserved.
 */
const BC6H_LAYOUTS: Readonly<Record<number, string>> = {
  0: `g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2
    r3:0-4 b3:3`,
  1: `g2:5 g3:4 g3:5 r0:0-6 b3:0 b3:1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5
    g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5`,
  2: `r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2
    r3:0-4 b3:3`,
  6: `r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2
    r3:0-3 g2:4 b3:3`,
  10: `r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1 b3:2
    r3:0-3 b3:4 b3:3`,
  14: `r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2
    r3:0-4 b3:3`,
  18: `r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3 b3:4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3
    r2:0-5 r3:0-5`,
  22: `r0:0-7 b3:0 b2:4 g0:0-7 g2:5 g2:4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3
    r2:0-4 b3:2 r3:0-4 b3:3`,
  26: `r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3
    r2:0-4 b3:2 r3:0-4 b3:3`,
  30: `r0:0-5 g3:4 b3:0 b3:1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5
    g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5`,
  3: `r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9`,
  7: `r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10`,
  11: `r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10`,
  15: `r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10`,
};

interface Bc6hMode {
  readonly subsets: number;
  /** Each run of stored bits: its place in `endpoints`, the lowest bit that it fills there, and its length. */
  readonly runs: readonly { readonly place: number; readonly shift: number; readonly length: number }[];
  /** The bits in a channel of endpoint 0. */
  readonly precision: number;
  /** The same for red, green and blue of the others. Where they have fewer, they are differences from endpoint 0. */
  readonly otherBits: readonly number[];
}

function parseLayout(layout: string): Bc6hMode {
  const runs = layout.split(/\s+/).flatMap((field) => {
    const place = 4 * Number(field[1]) + 'rgb'.indexOf(field[0]);
    const [first, last = first] = field.slice(3).split('-').map(Number);
    if (first <= last) return [{ place, shift: first, length: last - first + 1 }];
    return Array.from({ length: first - last + 1 }, (_, step) => ({ place, shift: first - step, length: 1 }));
  });
  const bitsAt = (place: number): number => runs.reduce((sum, run) => sum + (run.place === place ? run.length : 0), 0);
  return { subsets: bitsAt(8) > 0 ? 2 : 1, runs, precision: bitsAt(0), otherBits: [4, 5, 6].map(bitsAt) };
}

const bc6hModes: (Bc6hMode | undefined)[] = [];

/** Spreads an endpoint's channel over 16 bits. */
function unquantize(value: number, precision: number, isSigned: boolean): number {
  if (precision === 16 || value === 0) return value;
  if (value < 0) return -unquantize(-value, precision, isSigned);
  if (value >= (1 << (isSigned ? precision - 1 : precision)) - 1) return isSigned ? 0x7fff : 0xffff;
  return ((value << 15) + 0x4000) >> (precision - 1);
}

function readBc6hEndpoints({ subsets, runs, precision, otherBits }: Bc6hMode, isSigned: boolean): void {
  endpoints.fill(0);
  for (const { place, shift, length } of runs) endpoints[place] |= bits.take(length) << shift;
  for (let channel = 0; channel < 3; channel++) {
    const base = endpoints[channel];
    for (let endpoint = 0; endpoint < 2 * subsets; endpoint++) {
      let value = endpoints[4 * endpoint + channel];
      if (endpoint > 0 && otherBits[channel] < precision) {
        value = (base + signExtend(value, otherBits[channel])) & ((1 << precision) - 1);
      }
      endpoints[4 * endpoint + channel] = unquantize(
        isSigned ? signExtend(value, precision) : value,
        precision,
        isSigned,
      );
    }
  }
}

/** Scales an interpolated value so that the largest becomes the largest finite half float. */
function toHalf(value: number, isSigned: boolean): number {
  if (!isSigned) return (value * 31) >> 6;
  return value < 0 ? HALF_SIGN | ((-value * 31) >> 5) : (value * 31) >> 5;
}

function decodeBc6h(data: Uint8Array, at: number, isSigned: boolean): void {
  const { shorts } = TEXELS;
  for (let index = 0; index < 4 * 16; index++) shorts[index] = (index & 3) === ALPHA ? HALF_ONE : 0;
  bits.load(data, at);
  const modeNumber = bits.take((data[at] & 2) === 0 ? 2 : 5);
  if (!(modeNumber in BC6H_LAYOUTS)) return;
  const mode = (bc6hModes[modeNumber] ??= parseLayout(BC6H_LAYOUTS[modeNumber]));
  readBc6hEndpoints(mode, isSigned);
  const isSplit = mode.subsets === 2;
  const partition = partitionOf(mode.subsets, bits.take(isSplit ? 5 : 0));
  readWeights(isSplit ? 3 : 4, partition, firstWeights);
  for (let texel = 0; texel < 16; texel++) {
    for (let channel = 0; channel < 3; channel++) {
      shorts[4 * texel + channel] = toHalf(
        interpolate(partition.subsets[texel], channel, firstWeights[texel]),
        isSigned,
      );
    }
  }
}

function kind(decoded: string, decode: BlockKind['decode']): BlockKind {
  return { width: 4, height: 4, bytes: 16, decoded: FORMATS[decoded], decode };
}

export const BPTC_BLOCKS = {
  bytes: kind('RGBA8', decodeBc7),
  signedFloats: kind('RGBA16F', (data, at) => decodeBc6h(data, at, true)),
  unsignedFloats: kind('RGBA16F', (data, at) => decodeBc6h(data, at, false)),
};
