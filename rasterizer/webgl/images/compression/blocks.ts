// What the compressed formats share: an image is rows of blocks, and each block decodes by itself.
import type { PixelFormat } from '../../../core/formats/formats.ts';
import { readTexel } from '../../../core/formats/texels.ts';
import { convertPixels, offsetBy, packedPixels, type Pixels, type Size } from '../convert.ts';

export interface BlockKind {
  /** In texels. */
  readonly width: number;
  readonly height: number;
  readonly bytes: number;
  /** The format of the texels that `decode` writes. One takes four bytes or eight. */
  readonly decoded: PixelFormat;
  /** Writes the texels of the block that starts at `at` into `TEXELS`, row by row. */
  readonly decode: (data: Uint8Array, at: number) => void;
}

/** Room for ASTC's largest block, of 12x12 texels. */
const memory = new ArrayBuffer(12 * 12 * 4);

/** The texels of the block that was decoded last, in three views. */
export const TEXELS = {
  bytes: new Uint8Array(memory),
  shorts: new Uint16Array(memory),
  words: new Int32Array(memory),
};

export function clampToByte(value: number): number {
  return value < 0 ? 0 : value > 255 ? 255 : value;
}

/** A texel of RGBA8, as a word. */
export function rgba(red: number, green: number, blue: number, alpha: number): number {
  return red | (green << 8) | (blue << 16) | (alpha << 24);
}

/** Widens a number of `from` bits to `to` bits by repeating them, so that its largest value stays the largest. */
export function replicate(value: number, from: number, to: number): number {
  let wide = value << (to - from);
  for (let filled = from; filled < to; filled *= 2) wide |= wide >> filled;
  return wide;
}

export function signExtend(value: number, bits: number): number {
  return (value << (32 - bits)) >> (32 - bits);
}

/** Blocks at the right and at the top may reach past the image. */
export function compressedLength(kind: BlockKind, { width, height, depth }: Size): number {
  return Math.ceil(width / kind.width) * Math.ceil(height / kind.height) * depth * kind.bytes;
}

/** The one colour that a block of zeros decodes to, in an image that is stored as `storage`. */
export function colorOfZeros(kind: BlockKind, storage: PixelFormat): number[] {
  kind.decode(new Uint8Array(kind.bytes), 0);
  return readTexel(storage, TEXELS.bytes, 0);
}

function repeatsBlock(data: Uint8Array, at: number, length: number): boolean {
  for (let byte = at; byte < at + length; byte++) if (data[byte] !== data[byte - length]) return false;
  return true;
}

/** Decodes `data`, which has the length that `size` needs, a row of blocks at a time. */
export function decodeBlocks(kind: BlockKind, data: Uint8Array, size: Size, into: Pixels): void {
  const { width, height, bytes, decoded, decode } = kind;
  const columns = Math.ceil(size.width / width);
  const blockPitch = (width * decoded.bytes) / 4;
  const rowPitch = columns * blockPitch;
  const strip = new Int32Array(rowPitch * height);
  const stripPixels = packedPixels(decoded, new Uint8Array(strip.buffer), columns * width, height);
  const { words } = TEXELS;
  let at = 0;
  for (let z = 0; z < size.depth; z++) {
    for (let y = 0; y < size.height; y += height) {
      for (let column = 0; column < columns; column++, at += bytes) {
        // A flat area repeats one block, whose texels are still there.
        if (at === 0 || !repeatsBlock(data, at, bytes)) decode(data, at);
        for (let row = 0, from = 0; row < height; row++) {
          const start = row * rowPitch + column * blockPitch;
          for (let word = 0; word < blockPitch; word++) strip[start + word] = words[from++];
        }
      }
      const rows = Math.min(height, size.height - y);
      convertPixels(stripPixels, offsetBy(into, 0, y, z), { width: size.width, height: rows, depth: 1 });
    }
  }
}
