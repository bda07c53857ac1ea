// Finds texels in a level's memory and decodes them.
import type { PixelFormat } from '../../state/formats.ts';
import type { Int4, Vector } from '../../wasm/index.ts';
import { decodeChannels, loadWords } from '../channels.ts';
import type { Level } from './record.ts';

/** The texels must lie inside the level. */
export function texelAddresses(format: PixelFormat, level: Level, x: Int4, y: Int4): Int4 {
  const rows = y.mul(level.rowPitch).add(level.address);
  return rows.add(x.shl(31 - Math.clz32(format.bytes)));
}

/** The words of each lane's texel. */
export function loadTexels(format: PixelFormat, level: Level, x: Int4, y: Int4): Int4[] {
  return loadWords(texelAddresses(format, level, x, y), format.bytes);
}

/** Red, green, blue and alpha. */
export function decodeTexels(format: PixelFormat, words: readonly Int4[]): Vector[] {
  return decodeChannels(words, format.channels, 'unorm');
}
