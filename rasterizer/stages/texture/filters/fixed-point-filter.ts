// Filtering for formats with up to 8 bits a channel. Weights have 8 bits too.
import { type Int4, type Short8, Variable, when } from '../../../compiler/wasm/index.ts';
import { FORMATS } from '../../../core/formats/formats.ts';
import { type ColorPairs, lerpBytes, pairsToFloats, splitTexels } from '../../common/color-pairs.ts';
import { toBytes } from '../../common/texel-formats.ts';
import type { TextureKey } from '../key.ts';
import type { SampleRequest } from '../request.ts';
import { loadNeighbours, loadTexels } from '../texels.ts';
import { fixedSpan, nearestTexel, SUBTEXELS } from '../wrap.ts';
import { cornersOf, type Filtering, lerpPairs } from './filter.ts';

export function fixedPointFiltering(key: TextureKey, { layer }: SampleRequest): Filtering<Short8> {
  const format = FORMATS[key.format];
  /** `weight` is in subtexels. */
  const fixedLerp = (from: ColorPairs, to: ColorPairs, weight: Int4): ColorPairs => {
    const share = weight.or(weight.shl(16)).asShort8();
    return from.map((pair, index) => lerpBytes(pair, to[index], share, key.lerpTies));
  };
  const split = (texels: Int4): ColorPairs => splitTexels(toBytes(format, texels));
  return {
    nearest: (level, axes) =>
      split(loadTexels(format, level, [...axes.map((axis) => nearestTexel(axis, true)), ...layer])[0]),

    linear(level, axes) {
      const spans = axes.map(fixedSpan);
      const [across, ...others] = spans;
      const rows = cornersOf(others, layer);
      // One load gets a texel and what follows it, which at a clamped edge has no weight and at a seam is replaced.
      const pairs = rows.map((row) => loadNeighbours(format, level, [across.first, ...row]));
      const seconds = pairs.map(([, [following]]) => new Variable(following));
      if (axes[0].wrap !== 'clamp') {
        when(across.second.eq(0).signBits(), () =>
          rows.forEach((row, i) => (seconds[i].value = loadTexels(format, level, [across.second, ...row])[0])),
        );
      }
      return spans.reduce(
        (colors, { weight }) => lerpPairs(colors, (from, to) => fixedLerp(from, to, weight)),
        pairs.flatMap(([[first]], i) => [split(first), split(seconds[i].value)]),
      )[0];
    },

    mix: (from, to, weight) => fixedLerp(from, to, weight.mul(SUBTEXELS).floor().roundSmallToInt()),
    finish: (color) => pairsToFloats(color).slice(0, format.channels.length),
  };
}
