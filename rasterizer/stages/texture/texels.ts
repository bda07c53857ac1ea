// Finds texels in a level's memory.
import { Int, type Int4, Variable, when } from '../../compiler/wasm/index.ts';
import type { PixelFormat } from '../../core/formats/formats.ts';
import { loadWords } from '../common/channels.ts';
import type { Level } from './record.ts';
import type { Span } from './wrap.ts';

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

/** The words of a texel and of the one to its right, with one load for each lane where both fit in a vector. */
function loadPair({ bytes }: PixelFormat, addresses: Int4, offset?: Int): Int4[][] {
  if (bytes > 8) return [0, bytes].map((right) => loadWords(addresses, bytes, Int.of(offset ?? 0).add(right)));
  const words = loadWords(addresses, 2 * bytes, offset);
  if (words.length === 1) return [words, [words[0].shrUnsigned(8 * bytes)]];
  return [words.slice(0, words.length / 2), words.slice(words.length / 2)];
}

/**
 * The words of both texels of a span along a row, for each of the `rows`. One load gets the first and what follows it.
 * At a seam the second is loaded again. At a clamped edge it is the first, unless it has no weight there.
 */
export function loadSpans(
  format: PixelFormat,
  level: Level,
  { first, second }: Span<unknown>,
  rows: readonly Texel[],
  edge: 'seam' | 'clamped' | 'weightless',
): Int4[][] {
  const pairs = rows.map((row) => loadPair(format, addressOf(format, level, [first, ...row])));
  if (edge === 'weightless') return pairs.flat();
  if (edge === 'clamped')
    return pairs.flatMap(([left, right]) => [left, right.map((word, i) => second.eq(first).select(left[i], word))]);
  const seconds = pairs.map(([, right]) => right.map((word) => new Variable(word)));
  when(second.eq(0).signBits(), () =>
    rows.forEach((row, i) =>
      loadTexels(format, level, [second, ...row]).forEach((word, at) => (seconds[i][at].value = word)),
    ),
  );
  return pairs.flatMap(([left], i) => [left, seconds[i].map(({ value }) => value)]);
}

/** The words of a texel and of the one to its right, and then of the two in the next row, which must exist. */
export function loadSquare(format: PixelFormat, level: Level, texel: Texel): Int4[][] {
  const addresses = addressOf(format, level, texel);
  const above =
    level.sharedRowPitch === null
      ? loadPair(format, addresses.add(level.rowPitch))
      : loadPair(format, addresses, level.sharedRowPitch);
  return [...loadPair(format, addresses), ...above];
}
