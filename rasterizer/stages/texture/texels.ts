// Finds texels in a level's memory.
import type { Int, Int4 } from '../../compiler/wasm/index.ts';
import type { PixelFormat } from '../../core/formats/formats.ts';
import { loadWords } from '../common/channels.ts';
import type { Level } from './record.ts';

/** Column and row, and then the slice, layer or face of a texture that has them. It must lie inside the level. */
export type Texel = readonly Int4[];

function addressOf(format: PixelFormat, level: Level, texel: Texel): Int4 {
  const rows = texel[1].mul(level.rowPitch).add(level.sliceAddress(texel.at(2)));
  return rows.add(texel[0].shl(31 - Math.clz32(format.bytes)));
}

/** The words of each lane's texel. */
export function loadTexels(format: PixelFormat, level: Level, texel: Texel): Int4[] {
  return loadWords(addressOf(format, level, texel), format.bytes);
}

/** With one load for each lane where both texels fit in a vector. */
function loadPair({ bytes }: PixelFormat, addresses: Int4, offset?: Int): Int4[][] {
  if (bytes > 8) return [addresses, addresses.add(bytes)].map((texels) => loadWords(texels, bytes, offset));
  const words = loadWords(addresses, 2 * bytes, offset);
  if (words.length === 1) return [words, [words[0].shrUnsigned(8 * bytes)]];
  return [words.slice(0, words.length / 2), words.slice(words.length / 2)];
}

/** The words of a texel and of the one to its right. */
export function loadNeighbours(format: PixelFormat, level: Level, texel: Texel): Int4[][] {
  return loadPair(format, addressOf(format, level, texel));
}

/** The same, and then of the two in the next row, which must exist. */
export function loadSquare(format: PixelFormat, level: Level, texel: Texel): Int4[][] {
  const addresses = addressOf(format, level, texel);
  const above =
    level.sharedRowPitch === null
      ? loadPair(format, addresses.add(level.rowPitch))
      : loadPair(format, addresses, level.sharedRowPitch);
  return [...loadPair(format, addresses), ...above];
}
