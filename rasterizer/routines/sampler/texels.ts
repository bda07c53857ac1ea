// Finds texels in a level's memory.
import type { PixelFormat } from '../../state/formats.ts';
import type { Int4 } from '../../wasm/index.ts';
import { loadWords } from '../channels.ts';
import type { Level } from './record.ts';

/** Column and row, and then the slice, layer or face of a texture that has them. It must lie inside the level. */
export type Texel = readonly Int4[];

/** The words of each lane's texel, or of `count` texels side by side. */
export function loadTexels(format: PixelFormat, level: Level, texel: Texel, count = 1): Int4[] {
  const rows = texel[1].mul(level.rowPitch).add(level.sliceAddress(texel.at(2)));
  return loadWords(rows.add(texel[0].shl(31 - Math.clz32(format.bytes))), count * format.bytes);
}

/** The words of a texel and of the one to its right, with one load for each lane where both fit in a vector. */
export function loadNeighbours(format: PixelFormat, level: Level, [x, ...row]: Texel): Int4[][] {
  if (format.bytes > 8) return [x, x.add(1)].map((column) => loadTexels(format, level, [column, ...row]));
  const words = loadTexels(format, level, [x, ...row], 2);
  if (words.length === 1) return [words, [words[0].shrUnsigned(8 * format.bytes)]];
  return [words.slice(0, words.length / 2), words.slice(words.length / 2)];
}
