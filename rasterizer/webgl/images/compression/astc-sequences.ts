// ASTC's integer sequence encoding, and the scaling of its integers to weights and to colours.
// An integer is some plain bits, perhaps under a trit (a digit of base 3) or a quint (a digit of base 5).
// Five trits share 8 bits and three quints share 7, which lie scattered between the integers' plain bits.
import type { BitReader } from './bit-reader.ts';
import { replicate } from './blocks.ts';

/** How the digits of a group of integers are packed. */
interface Packing {
  /** How many of the shared bits follow each integer's plain bits. */
  readonly shares: readonly number[];
  readonly sharedBits: number;
  /** From the shared bits to the digits, which have three bits each. */
  readonly digits: Uint16Array;
}

/** The values that the integers of a sequence can have. */
export interface Range {
  readonly plainBits: number;
  readonly packing: Packing;
  /** What each integer stands for: a weight from 0 to 64, or a colour's channel from 0 to 255. */
  readonly scaled: Uint8Array;
}

const bit = (value: number, index: number): number => (value >> index) & 1;

function unpackTrits(packed: number): number[] {
  let low = packed & 31;
  let top = ((packed >> 5) & 3) === 3 ? [bit(packed, 7), 2] : [(packed >> 5) & 3, bit(packed, 7)];
  if (low >> 2 === 7) [low, top] = [((packed >> 5) << 2) | (packed & 3), [2, 2]];
  if ((low & 3) === 3) return [Math.min((low >> 2) & 3, 2), bit(low, 4), 2, ...top];
  if (((low >> 2) & 3) === 3) return [low & 3, 2, 2, ...top];
  return [low & 3, (low >> 2) & 3, bit(low, 4), ...top];
}

function unpackQuints(packed: number): number[] {
  const isEscaped = ((packed >> 1) & 3) === 3;
  if (isEscaped && packed >> 5 === 0) return [4, 4, bit(packed, 0) === 1 ? 4 : packed >> 3];
  const low = isEscaped ? (packed & 0b11001) | ((~packed >> 4) & 0b110) : packed & 31;
  const third = isEscaped ? 4 : packed >> 5;
  return (low & 7) === 5 ? [low >> 3, 4, third] : [low & 7, low >> 3, third];
}

function packingOf(shares: number[], unpack: (packed: number) => number[]): Packing {
  const sharedBits = shares.reduce((sum, share) => sum + share);
  const joined = (packed: number): number => unpack(packed).reduceRight((later, digit) => (later << 3) | digit);
  return { shares, sharedBits, digits: Uint16Array.from({ length: 1 << sharedBits }, (_, packed) => joined(packed)) };
}

/**
 * For each size of range that has a digit: what the digit is multiplied by, and the pattern of plain bits that is added.
 * In a pattern, `b` is bit 1, `c` bit 2, and so on. Bit 0 mirrors the result.
 */
type Scalings = Readonly<Record<number, readonly [factor: number, pattern: string]>>;

const COLOR_SCALINGS: Scalings = {
  6: [204, '000000000'],
  10: [113, '000000000'],
  12: [93, 'b000b0bb0'],
  20: [54, 'b0000bb00'],
  24: [44, 'cb000cbcb'],
  40: [26, 'cb0000cbc'],
  48: [22, 'dcb000dcb'],
  80: [13, 'dcb0000dc'],
  96: [11, 'edcb000ed'],
  160: [6, 'edcb0000e'],
  192: [5, 'fedcb000f'],
};

const WEIGHT_SCALINGS: Scalings = {
  6: [50, '0000000'],
  10: [28, '0000000'],
  12: [23, 'b000b0b'],
  20: [13, 'b0000b0'],
  24: [11, 'cb000cb'],
};

/** Scales an integer of a range of `size` values to `width` bits. */
function unquantize(value: number, size: number, plainBits: number, width: number, scalings: Scalings): number {
  if (size === 1 << plainBits) return replicate(value, plainBits, width);
  const [factor, pattern] = scalings[size];
  const patternBit = (letter: string): number => (letter === '0' ? 0 : bit(value, 'abcdef'.indexOf(letter)));
  const added = [...pattern].reduce((sum, letter) => 2 * sum + patternBit(letter), 0);
  const mirror = bit(value, 0) * ((2 << width) - 1);
  return (mirror & (1 << (width - 1))) | ((((value >> plainBits) * factor + added) ^ mirror) >> 2);
}

function toColor(value: number, size: number, plainBits: number): number {
  return unquantize(value, size, plainBits, 8, COLOR_SCALINGS);
}

function toWeight(value: number, size: number, plainBits: number): number {
  if (plainBits === 0) return (64 * value) / (size - 1);
  const weight = unquantize(value, size, plainBits, 6, WEIGHT_SCALINGS);
  return weight > 32 ? weight + 1 : weight;
}

interface Ranges {
  /** Both from the smallest up. */
  readonly weights: readonly Range[];
  readonly colors: readonly Range[];
}

function makeRanges(): Ranges {
  const byBase: Record<number, Packing> = {
    1: packingOf([0], () => [0]),
    3: packingOf([2, 2, 1, 2, 1], unpackTrits),
    5: packingOf([3, 2, 2], unpackQuints),
  };
  const rangeOf = (size: number, scale: typeof toColor): Range => {
    const plainBits = 31 - Math.clz32(size & -size);
    const scaled = Uint8Array.from({ length: size }, (_, value) => scale(value, size, plainBits));
    return { plainBits, packing: byBase[size >> plainBits], scaled };
  };
  const sizes = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256];
  return {
    weights: sizes.filter((size) => size <= 32).map((size) => rangeOf(size, toWeight)),
    colors: sizes.filter((size) => size >= 6).map((size) => rangeOf(size, toColor)),
  };
}

let ranges: Ranges | undefined;

export function sequenceBits({ plainBits, packing }: Range, count: number): number {
  return count * plainBits + Math.ceil((count * packing.sharedBits) / packing.shares.length);
}

/** `index` is from 0 to 11. */
export function weightRange(index: number): Range {
  return (ranges ??= makeRanges()).weights[index];
}

/** The largest range in which `count` integers fit into `room` bits, if any does. */
export function colorRange(count: number, room: number): Range | undefined {
  const { colors } = (ranges ??= makeRanges());
  let index = colors.length - 1;
  while (index >= 0 && sequenceBits(colors[index], count) > room) index--;
  return index < 0 ? undefined : colors[index];
}

/** Reads `count` integers and scales them. The shared bits that a short last group lacks count as zeros. */
export function readSequence(bits: BitReader, range: Range, count: number, values: Int32Array): void {
  const { plainBits, packing, scaled } = range;
  const { shares } = packing;
  for (let first = 0; first < count; first += shares.length) {
    const end = Math.min(first + shares.length, count);
    let shared = 0;
    for (let index = first, filled = 0; index < end; index++) {
      const share = shares[index - first];
      const stored = bits.take(plainBits + share);
      values[index] = stored & ((1 << plainBits) - 1);
      shared |= (stored >> plainBits) << filled;
      filled += share;
    }
    for (let index = first, digits = packing.digits[shared]; index < end; index++, digits >>= 3) {
      values[index] = scaled[((digits & 7) << plainBits) | values[index]];
    }
  }
}
