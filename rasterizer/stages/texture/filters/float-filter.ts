// Filtering in floats. Integer texels pass through it too, as bits, since they are never mixed.
import { Float4, type Int, type Int4, subroutine, type Vector } from '../../../compiler/wasm/index.ts';
import { FORMATS } from '../../../core/formats/formats.ts';
import { compare } from '../../common/compare.ts';
import { anyHalfNotFinite, decodeTexels, hasHalves } from '../../common/texel-formats.ts';
import { acrossSeam } from '../cube.ts';
import type { TextureKey } from '../key.ts';
import { cornerWeights } from '../lookup-probe.ts';
import type { Level } from '../record.ts';
import type { SampleRequest } from '../request.ts';
import { loadSpans, loadSquare, loadTexels, type Texel } from '../texels.ts';
import { floatSpan, nearestTexel, seamlessSpan, type Span } from '../wrap.ts';
import { cornersOf, type Filtering, lerpPairs } from './filter.ts';
import { ifElse } from './if-else.ts';

type Floats = readonly Float4[];

function floatLerp(from: Floats, to: Floats, weight: Float4): Floats {
  return from.map((start, i) => weight.fusedMulAdd(to[i].sub(start), start));
}

/** Between two results of a comparison, each 0 or 1. */
function shadowLerp([from]: Floats, [to]: Floats, weight: Float4): Floats {
  return [weight.mul(to).add(Float4.of(1).sub(weight).mul(from))];
}

/** At a cube's corner only three texels meet. They share the weight of the one that `missing` marks. */
function cornerShares(missing: readonly Int4[], across: Float4, up: Float4): Floats {
  const weights = [Float4.of(1).sub(up), up].flatMap((row) => [Float4.of(1).sub(across).mul(row), across.mul(row)]);
  const spare = weights.map((weight, i) => weight.and(missing[i])).reduce((all, one) => all.or(one));
  return weights.map((weight, i) => weight.add(spare.mul(1 / 3)).andNot(missing[i]));
}

function cornerSum(texels: readonly Floats[], missing: readonly Int4[], across: Float4, up: Float4): Floats {
  const shares = cornerShares(missing, across, up);
  return texels[0].map((_, channel) =>
    texels.map((texel, i) => shares[i].mul(texel[channel])).reduce((sum, term) => sum.add(term)),
  );
}

/** What a linear filter mixes. */
interface Footprint {
  /** Of all of its texels, in the order of `cornersOf`. */
  readonly words: readonly Int4[];
  /** One for each axis. */
  readonly weights: readonly Float4[];
  readonly reference: Float4 | undefined;
}

const wordsInTexel = (key: TextureKey): number => Math.ceil(FORMATS[key.format].bytes / 4);

function decode(key: TextureKey, words: readonly Int4[], reference: Float4 | undefined, areFinite = false): Floats {
  const color = decodeTexels(FORMATS[key.format], words, areFinite).map((channel) => channel.asFloat4());
  if (key.compare === null || reference === undefined) return color;
  return [Float4.of(1).and(compare(key.compare, reference, color[0]))];
}

function decodeAll(key: TextureKey, { words, weights, reference }: Footprint, areFinite: boolean): Floats[] {
  const size = wordsInTexel(key);
  return Array.from({ length: 1 << weights.length }, (_, i) =>
    decode(key, words.slice(i * size, (i + 1) * size), reference, areFinite),
  );
}

function lerpAll(key: TextureKey, texels: readonly Floats[], weights: readonly Float4[]): Floats {
  return weights.reduce((colors, weight, axis) => {
    const lerp = axis === 0 && key.compare !== null ? shadowLerp : floatLerp;
    return lerpPairs(colors, (from, to) => lerp(from, to, weight));
  }, texels)[0];
}

/**
 * Also right for infinite halves and, given the masks of `missing` texels, at a cube's corner. Both are rare, so this
 * is a function of its own, and the common case shares no code with it.
 */
function mixSlowPath(key: TextureKey, { words, weights, reference }: Footprint, missing: readonly Int4[]): Floats {
  const inputs = [...words, ...weights, ...missing, ...(reference === undefined ? [] : [reference])];
  const name = ['mix, slow path', key.format, key.compare, weights.length, inputs.length].join(' ');
  return subroutine<Vector[], Float4>(name, inputs, Float4, (...all) => {
    const take = <T extends Vector>(like: readonly T[]): T[] => all.splice(0, like.length) as T[];
    const [ownWords, ownWeights, ownMissing] = [take(words), take(weights), take(missing)];
    const texels = decodeAll(key, { words: ownWords, weights: ownWeights, reference: all.at(0)?.asFloat4() }, false);
    const lerped = (): Floats => lerpAll(key, texels, ownWeights);
    if (missing.length === 0) return lerped();
    const anyMissing = ownMissing.reduce((any, one) => any.or(one)).signBits();
    return ifElse(anyMissing, () => cornerSum(texels, ownMissing, ownWeights[0], ownWeights[1]), lerped);
  });
}

/** The texels of a linear filter, in the order of `cornersOf`. */
interface FootprintTexels {
  readonly words: readonly Int4[];
  /** On a cube map: whether any lane is at a corner, and for each texel the lanes in which it does not exist. */
  readonly corner?: { readonly any: Int; readonly missing: readonly Int4[] };
}

function wrappedTexels(
  key: TextureKey,
  level: Level,
  [across, ...others]: readonly Span<Float4>[],
  layer: Texel,
): FootprintTexels {
  const edge = key.wraps[0].startsWith('repeat') ? 'seam' : 'clamped';
  return { words: loadSpans(FORMATS[key.format], level, across, cornersOf(others, layer), edge).flat() };
}

function texelsAcrossSeams(
  key: TextureKey,
  level: Level,
  spans: readonly Span<Float4>[],
  face: Texel,
): FootprintTexels {
  const format = FORMATS[key.format];
  const [side] = level.size;
  const square = cornersOf(spans, face);
  const [column, row] = square[0];
  // Read as unsigned, -1 is past the last texel too.
  const reachesOut = (first: Int4): Int => side.sub(1).leUnsigned(first).signBits();
  return {
    words: ifElse(
      reachesOut(column.maxUnsigned(row)),
      () => square.flatMap((texel) => loadTexels(format, level, acrossSeam(texel, side))),
      () => loadSquare(format, level, square[0]).flat(),
      4 * wordsInTexel(key),
    ),
    corner: {
      any: reachesOut(column.minUnsigned(row)),
      missing: square.map(([x, y]) => side.leUnsigned(x).and(side.leUnsigned(y))),
    },
  };
}

export function floatFiltering(key: TextureKey, { layer, reference, probe }: SampleRequest): Filtering<Float4> {
  const format = FORMATS[key.format];
  return {
    nearest(level, axes) {
      const texel = [...axes.map((axis) => nearestTexel(axis, false)), ...layer];
      probe?.texel(level, texel, Float4.of(1));
      return decode(key, loadTexels(format, level, texel), reference);
    },

    linear(level, axes, nearestLanes) {
      const spans = axes.map(key.seamless ? seamlessSpan : floatSpan);
      const { words, corner } = (key.seamless ? texelsAcrossSeams : wrappedTexels)(key, level, spans, layer);
      const weights = spans.map(
        ({ weight }) => nearestLanes?.select(Float4.of(1).and(weight.gt(0.5)), weight) ?? weight,
      );
      if (probe !== undefined) {
        const shares = corner ? cornerShares(corner.missing, weights[0], weights[1]) : cornerWeights(weights);
        cornersOf(spans, layer).forEach((texel, i) =>
          probe.texel(level, corner ? acrossSeam(texel, level.size[0]) : texel, shares[i]),
        );
      }
      const footprint = { words, weights, reference };
      const notFinite = hasHalves(format) ? anyHalfNotFinite(words) : undefined;
      const needsSlowPath = corner?.any.or(notFinite ?? 0) ?? notFinite;
      const color = lerpAll(key, decodeAll(key, footprint, hasHalves(format)), weights);
      if (needsSlowPath === undefined) return color;
      return ifElse(needsSlowPath, () => mixSlowPath(key, footprint, corner?.missing ?? []), color);
    },

    mix: floatLerp,
    share: (weight) => weight,
    finish: (color) => color,
  };
}
