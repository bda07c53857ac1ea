// Decodes the LDR profile of ASTC (Khronos Data Format Specification, "ASTC Compressed Texture Image Formats") to bytes.
// The texels of a block fall into up to four partitions, each with two endpoints. A grid of weights, which may be
// coarser than the texels, places each texel between its endpoints. Whatever its size, a block has 128 bits:
//
//   block mode (11), partitions (2), [seed (10)], endpoint modes (4 or 6), colours ...
//   ... [channel of the second plane (2)], [more of the endpoint modes], weights (read from the top down)
import { FORMATS } from '../../../core/formats/formats.ts';
import { colorRange, type Range, readSequence, sequenceBits, weightRange } from './astc-sequences.ts';
import { BitReader } from './bit-reader.ts';
import { type BlockKind, clampToByte, rgba, signExtend, TEXELS } from './blocks.ts';

const BLOCK_BITS = 128;
const MAX_WEIGHTS = 64;
const [MIN_WEIGHT_BITS, MAX_WEIGHT_BITS] = [24, 96];
const MAX_COLOR_VALUES = 18;
const VOID_EXTENT = 0x1fc;
/** Of an illegal block, and of a partition with HDR endpoints. */
const ERROR_COLOR = rgba(255, 0, 255, 255);

/** A size of block, with what has been worked out for it so far. */
interface Footprint {
  readonly width: number;
  readonly height: number;
  /** By the block mode's bits. Null for one that is illegal at this size. */
  readonly grids: Map<number, WeightGrid | null>;
  /** The partition of each texel, by the number of partitions and the seed. */
  readonly patterns: Map<number, Uint8Array>;
}

interface WeightGrid {
  readonly columns: number;
  /** With two planes, one channel has weights of its own, which alternate with the others. */
  readonly planes: number;
  readonly count: number;
  readonly range: Range;
  readonly bits: number;
  /** Five numbers for each texel: the first corner of its cell of the grid, and the four corners' shares in 16ths. */
  readonly infill: Uint8Array;
}

const bits = new BitReader();
const endpointModes = new Uint8Array(4);
const colorValues = new Int32Array(MAX_COLOR_VALUES);
/** Two RGBA colours for each partition. */
const endpoints = new Int32Array(4 * 8);
/** A texel at the grid's edge reads up to a row past it, with a share of 0. */
const gridWeights = new Int32Array(2 * MAX_WEIGHTS);

/** The columns and rows of weights that a block mode gives, or null if it is reserved. */
function gridSize(mode: number): [number, number] | null {
  const [a, b] = [(mode >> 5) & 3, (mode >> 7) & 3];
  if ((mode & 3) !== 0) {
    const layout = (mode >> 2) & 3;
    if (layout === 0) return [b + 4, a + 2];
    if (layout === 1) return [b + 8, a + 2];
    if (layout === 2) return [a + 2, b + 8];
    return b < 2 ? [a + 2, b + 6] : [b, a + 2];
  }
  if ((mode & 15) === 0) return null;
  if (b === 0) return [12, a + 2];
  if (b === 1) return [a + 2, 12];
  if (b === 2) return [a + 6, (mode >> 9) + 6];
  return a === 0 ? [6, 10] : a === 1 ? [10, 6] : null;
}

function infillOf({ width, height }: Footprint, columns: number, rows: number): Uint8Array {
  const inSixteenths = (texel: number, texels: number, weights: number): number =>
    (Math.floor((1024 + (texels >> 1)) / (texels - 1)) * texel * (weights - 1) + 32) >> 6;
  const infill = new Uint8Array(5 * width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [s, t] = [inSixteenths(x, width, columns), inSixteenths(y, height, rows)];
      const [across, up] = [s & 15, t & 15];
      const both = (across * up + 8) >> 4;
      const corner = (t >> 4) * columns + (s >> 4);
      infill.set([corner, 16 - across - up + both, across - both, up - both, both], 5 * (y * width + x));
    }
  }
  return infill;
}

function makeGrid(footprint: Footprint, mode: number): WeightGrid | null {
  const size = gridSize(mode);
  if (size === null) return null;
  const [columns, rows] = size;
  // One layout spends the bits of the second plane and of high precision on its rows.
  const flags = (mode & 0x183) === 0x100 ? 0 : mode >> 9;
  const planes = 1 + (flags >> 1);
  const rangeBits = ((mode & 3 || (mode >> 2) & 3) << 1) | ((mode >> 4) & 1);
  const range = weightRange(6 * (flags & 1) + rangeBits - 2);
  const count = columns * rows * planes;
  const length = sequenceBits(range, count);
  if (columns > footprint.width || rows > footprint.height || count > MAX_WEIGHTS) return null;
  if (length < MIN_WEIGHT_BITS || length > MAX_WEIGHT_BITS) return null;
  return { columns, planes, count, range, bits: length, infill: infillOf(footprint, columns, rows) };
}

function gridOf(footprint: Footprint, mode: number): WeightGrid | null {
  let grid = footprint.grids.get(mode);
  if (grid === undefined) footprint.grids.set(mode, (grid = makeGrid(footprint, mode)));
  return grid;
}

function hash(seed: number): number {
  let value = seed ^ (seed >>> 15);
  value = Math.imul(value, 0xeede0891);
  value ^= value >>> 5;
  value = Math.imul(value, 0x10001);
  value ^= value >>> 7;
  value ^= value >>> 3;
  value ^= value << 6;
  return value ^ (value >>> 17);
}

/** Each partition has a sawtooth ramp with slopes drawn from the seed. A texel belongs to the highest. */
function makePattern({ width, height }: Footprint, partitions: number, seed: number): Uint8Array {
  const random = hash(seed + 1024 * (partitions - 1));
  const shifts = [partitions === 3 ? 6 : 5, (seed & 2) === 0 ? 5 : 4];
  const scale = width * height < 31 ? 2 : 1;
  const slope = (partition: number, axis: number): number => {
    const root = (random >>> (8 * partition + 4 * axis)) & 15;
    return scale * ((root * root) >> shifts[axis ^ (seed & 1)]);
  };
  const pattern = new Uint8Array(width * height);
  const highest = new Uint8Array(width * height);
  for (let partition = 0; partition < partitions; partition++) {
    const [across, up, start] = [slope(partition, 0), slope(partition, 1), random >>> (14 - 4 * partition)];
    for (let texel = 0; texel < pattern.length; texel++) {
      const ramp = (across * (texel % width) + up * Math.floor(texel / width) + start) & 63;
      if (ramp <= highest[texel]) continue;
      highest[texel] = ramp;
      pattern[texel] = partition;
    }
  }
  return pattern;
}

function patternOf(footprint: Footprint, partitions: number, seed: number): Uint8Array {
  const key = 1024 * partitions + seed;
  let pattern = footprint.patterns.get(key);
  if (pattern === undefined) footprint.patterns.set(key, (pattern = makePattern(footprint, partitions, seed)));
  return pattern;
}

/** Fills `endpointModes`. Returns how many bits they take from just below the weights, which start at `weightsAt`. */
function readEndpointModes(partitions: number, weightsAt: number): number {
  const selector = partitions === 1 ? 0 : bits.take(2);
  const first = bits.take(4);
  if (selector === 0) {
    endpointModes.fill(first);
    return 0;
  }
  // One bit for each partition chooses between two classes of four modes. Then two bits for each choose the mode.
  const extra = 3 * partitions - 4;
  const fields = first | (bits.field(weightsAt - extra, extra) << 4);
  for (let partition = 0; partition < partitions; partition++) {
    const modeClass = selector - 1 + ((fields >> partition) & 1);
    endpointModes[partition] = 4 * modeClass + ((fields >> (partitions + 2 * partition)) & 3);
  }
  return extra;
}

function valueCount(endpointMode: number): number {
  return 2 * ((endpointMode >> 2) + 1);
}

function setEndpoint(at: number, red: number, green: number, blue: number, alpha: number): void {
  endpoints[at] = clampToByte(red);
  endpoints[at + 1] = clampToByte(green);
  endpoints[at + 2] = clampToByte(blue);
  endpoints[at + 3] = clampToByte(alpha);
}

/** Turns pairs of a base and an offset into pairs of values. A base takes its top bit from its offset. */
function addOffsets(first: number, count: number): void {
  for (let index = first; index < first + count; index += 2) {
    const offset = colorValues[index + 1];
    colorValues[index] = (colorValues[index] >> 1) | (offset & 0x80);
    colorValues[index + 1] = colorValues[index] + signExtend(offset >> 1, 6);
  }
}

/** Colours given brighter first are swapped, and their red and green go halfway to blue, for finer greys. */
function setColorEndpoints(at: number, first: number, hasAlpha: boolean): void {
  const v = colorValues;
  const isContracted = v[first + 1] + v[first + 3] + v[first + 5] < v[first] + v[first + 2] + v[first + 4];
  for (let end = 0; end < 2; end++) {
    const from = first + (isContracted ? 1 - end : end);
    const blue = v[from + 4];
    const red = isContracted ? (v[from] + blue) >> 1 : v[from];
    const green = isContracted ? (v[from + 2] + blue) >> 1 : v[from + 2];
    setEndpoint(at + 4 * end, red, green, blue, hasAlpha ? v[from + 6] : 255);
  }
}

/** The endpoints of one partition, from the values that start at `first`. */
function decodeEndpoints(endpointMode: number, first: number, at: number): void {
  const v = colorValues;
  if (endpointMode === 5 || endpointMode === 9 || endpointMode === 13) addOffsets(first, valueCount(endpointMode));
  switch (endpointMode) {
    // Luminance, and luminance with alpha.
    case 0:
    case 4:
    case 5:
      for (let end = 0; end < 2; end++) {
        const grey = v[first + end];
        setEndpoint(at + 4 * end, grey, grey, grey, endpointMode === 0 ? 255 : v[first + 2 + end]);
      }
      return;
    // Luminance as a base and a step up.
    case 1: {
      const dark = (v[first] >> 2) | (v[first + 1] & 0xc0);
      const light = dark + (v[first + 1] & 0x3f);
      setEndpoint(at, dark, dark, dark, 255);
      return setEndpoint(at + 4, light, light, light, 255);
    }
    // A colour and a factor that darkens it, without and with alpha.
    case 6:
    case 10: {
      const [red, green, blue, factor] = [v[first], v[first + 1], v[first + 2], v[first + 3]];
      const hasAlpha = endpointMode === 10;
      setEndpoint(at, (red * factor) >> 8, (green * factor) >> 8, (blue * factor) >> 8, hasAlpha ? v[first + 4] : 255);
      return setEndpoint(at + 4, red, green, blue, hasAlpha ? v[first + 5] : 255);
    }
    // Two colours, without and with alpha.
    case 8:
    case 9:
    case 12:
    case 13:
      return setColorEndpoints(at, first, endpointMode >= 12);
    // The HDR modes.
    default:
      setEndpoint(at, 255, 0, 255, 255);
      return setEndpoint(at + 4, 255, 0, 255, 255);
  }
}

/** Fills `endpoints` from the bits between the reader's position and `end`. Returns whether they are legal. */
function readEndpoints(partitions: number, end: number): boolean {
  let count = 0;
  for (let partition = 0; partition < partitions; partition++) count += valueCount(endpointModes[partition]);
  const range = count > MAX_COLOR_VALUES ? undefined : colorRange(count, end - bits.position);
  if (range === undefined) return false;
  readSequence(bits, range, count, colorValues);
  for (let partition = 0, first = 0; partition < partitions; partition++) {
    decodeEndpoints(endpointModes[partition], first, 8 * partition);
    first += valueCount(endpointModes[partition]);
  }
  return true;
}

function weightOf({ columns, planes, infill }: WeightGrid, texel: number, plane: number): number {
  const at = 5 * texel;
  const below = infill[at] * planes + plane;
  const above = below + columns * planes;
  const lower = gridWeights[below] * infill[at + 1] + gridWeights[below + planes] * infill[at + 2];
  return (lower + gridWeights[above] * infill[at + 3] + gridWeights[above + planes] * infill[at + 4] + 8) >> 4;
}

/** Interpolates in 16 bits and keeps the top 8. `ownChannel` is the one of the second plane, or -1. */
function fillTexels(grid: WeightGrid, pattern: Uint8Array, ownChannel: number, isSrgb: boolean): void {
  const { bytes } = TEXELS;
  for (let texel = 0; texel < pattern.length; texel++) {
    const shared = weightOf(grid, texel, 0);
    const own = ownChannel < 0 ? shared : weightOf(grid, texel, 1);
    for (let channel = 0, at = 8 * pattern[texel]; channel < 4; channel++, at++) {
      const weight = channel === ownChannel ? own : shared;
      const sum = endpoints[at] * (64 - weight) + endpoints[at + 4] * weight;
      // An endpoint's low byte is a half for sRGB, and otherwise its high byte again.
      bytes[4 * texel + channel] = (256 * sum + (isSrgb ? 64 * 0x80 : sum) + 32) >> 14;
    }
  }
}

/** A void-extent block has one colour, and may say how far that colour goes on around it. */
function voidExtentColor(): number {
  // The bit for HDR, and two reserved ones.
  if (bits.field(9, 3) !== 0b110) return ERROR_COLOR;
  const [left, right, bottom, top] = [bits.field(12, 13), bits.field(25, 13), bits.field(38, 13), bits.field(51, 13)];
  const hasExtent = (left & right & bottom & top) !== 0x1fff;
  if (hasExtent && (left >= right || bottom >= top)) return ERROR_COLOR;
  return rgba(bits.field(72, 8), bits.field(88, 8), bits.field(104, 8), bits.field(120, 8));
}

/** Returns whether the block is legal. */
function decodeWeightedBlock(footprint: Footprint, isSrgb: boolean): boolean {
  const grid = gridOf(footprint, bits.take(11));
  const partitions = bits.take(2) + 1;
  if (grid === null || (grid.planes === 2 && partitions === 4)) return false;
  const seed = partitions === 1 ? 0 : bits.take(10);
  const weightsAt = BLOCK_BITS - grid.bits;
  const colorsEnd = weightsAt - readEndpointModes(partitions, weightsAt) - (grid.planes === 2 ? 2 : 0);
  if (!readEndpoints(partitions, colorsEnd)) return false;
  const ownChannel = grid.planes === 2 ? bits.field(colorsEnd, 2) : -1;
  bits.reverse();
  bits.position = 0;
  readSequence(bits, grid.range, grid.count, gridWeights);
  fillTexels(grid, patternOf(footprint, partitions, seed), ownChannel, isSrgb);
  return true;
}

export function astcBlocks(width: number, height: number, isSrgb: boolean): BlockKind {
  let footprint: Footprint | undefined;
  const decode = (data: Uint8Array, at: number): void => {
    footprint ??= { width, height, grids: new Map(), patterns: new Map() };
    bits.load(data, at);
    if (bits.field(0, 9) === VOID_EXTENT) TEXELS.words.fill(voidExtentColor());
    else if (!decodeWeightedBlock(footprint, isSrgb)) TEXELS.words.fill(ERROR_COLOR);
  };
  return { width, height, bytes: 16, decoded: FORMATS.RGBA8, decode };
}
