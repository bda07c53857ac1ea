// Interpolation between floats, which the reference rounds once. Wasm needs doubles for that, so half floats, which
// have bits to spare, take shortcuts that give the same result.
import type { Float4, Int, Int4 } from '../../../compiler/wasm/index.ts';
import { lerpPairs } from './filter.ts';
import { ifElse } from './if-else.ts';

export type Floats = readonly Float4[];
type Lerp = (from: Floats, to: Floats, weight: Float4) => Floats;

export const floatLerp: Lerp = (from, to, weight) =>
  from.map((start, i) => weight.fusedMulAdd(to[i].sub(start), start));

/** For a weight of 0 or a power of two, whose products are exact. */
const plainLerp: Lerp = (from, to, weight) => from.map((start, i) => weight.mul(to[i].sub(start)).add(start));

/** Adding this rounds a weight to a multiple of 2^-12. */
const SPLITTER = 3072;

/**
 * For halves within a factor of two of each other, whose difference has 11 bits. A weight is a multiple of 2^-25, so
 * neither of its parts has more than 12. Both products and the first sum fit a float, and only the last sum rounds.
 */
const splitLerp: Lerp = (from, to, weight) => {
  const coarse = weight.add(SPLITTER).sub(SPLITTER);
  const fine = weight.sub(coarse);
  return from.map((start, i) => {
    const difference = to[i].sub(start);
    return coarse.mul(difference).add(start).add(fine.mul(difference));
  });
};

/** Doubling a half adds this to its bits. */
const OCTAVE = 0x0400;

/** Not 0 if the texels of any pair may be too far apart for `splitLerp`. */
function anyFarApart(words: readonly Int4[], texels: number): Int {
  const size = words.length / texels;
  const gaps = words.flatMap((word, at) =>
    at % (2 * size) < size
      ? [
          word
            .asShort8()
            .sub(words[at + size].asShort8())
            .add(OCTAVE),
        ]
      : [],
  );
  return gaps
    .reduce((a, b) => a.or(b))
    .and(-2 * OCTAVE)
    .asInt4()
    .any();
}

/**
 * Filters finite halves, given as `words` and decoded as `texels`, in the order of `cornersOf`. Passes over a flat image
 * mostly read along its texels' centres or edges. Lookups in a cube map seldom do.
 */
export function lerpHalves(
  words: readonly Int4[],
  texels: readonly Floats[],
  weights: readonly Float4[],
  isCube: boolean,
): Floats {
  const channels = texels[0].length;
  return weights.reduce((colors, weight, axis) => {
    const count = colors.length / 2;
    const by = (lerp: Lerp) => (): Floats => lerpPairs(colors, (from, to) => lerp(from, to, weight)).flat();
    const anyWeight = (): Floats =>
      axis > 0
        ? by(floatLerp)()
        : ifElse(anyFarApart(words, texels.length), by(floatLerp), by(splitLerp), count * channels);
    const mixed = isCube
      ? anyWeight()
      : ifElse(weight.asInt4().and(0x007fffff).any(), anyWeight, by(plainLerp), count * channels);
    return Array.from({ length: count }, (_, i) => mixed.slice(i * channels, (i + 1) * channels));
  }, texels)[0];
}
