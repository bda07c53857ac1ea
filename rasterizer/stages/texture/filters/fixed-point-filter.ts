// Filtering for formats with up to 8 bits a channel. Weights have 8 bits too.
import { Float4, type Int4, type Short8 } from '../../../compiler/wasm/index.ts';
import { FORMATS } from '../../../core/formats/formats.ts';
import { type ColorPairs, lerpBytes, pairsToFloats, splitTexels } from '../../common/color-pairs.ts';
import { toBytes } from '../../common/texel-formats.ts';
import type { TextureKey } from '../key.ts';
import { cornerWeights } from '../lookup-probe.ts';
import type { SampleRequest } from '../request.ts';
import { loadSpans, loadTexels } from '../texels.ts';
import { fixedSpan, nearestTexel, SUBTEXELS } from '../wrap.ts';
import { cornersOf, type Filtering, lerpPairs } from './filter.ts';

export function fixedPointFiltering(key: TextureKey, { layer, probe }: SampleRequest): Filtering<Short8> {
  const format = FORMATS[key.format];
  /** `weight` is in subtexels. */
  const fixedLerp = (from: ColorPairs, to: ColorPairs, weight: Int4): ColorPairs => {
    const share = weight.or(weight.shl(16)).asShort8();
    return from.map((pair, index) => lerpBytes(pair, to[index], share, key.lerpTies));
  };
  const split = (texels: Int4): ColorPairs => splitTexels(toBytes(format, texels));
  return {
    nearest(level, axes) {
      const texel = [...axes.map((axis) => nearestTexel(axis, true)), ...layer];
      probe?.texel(level, texel, Float4.of(1));
      return split(loadTexels(format, level, texel)[0]);
    },

    linear(level, axes) {
      const spans = axes.map(fixedSpan);
      const [across, ...others] = spans;
      if (probe !== undefined) {
        const weights = cornerWeights(spans.map(({ weight }) => weight.toFloat().div(SUBTEXELS)));
        cornersOf(spans, layer).forEach((texel, i) => probe.texel(level, texel, weights[i]));
      }
      const texels = loadSpans(
        format,
        level,
        across,
        cornersOf(others, layer),
        axes[0].wrap === 'clamp' ? 'weightless' : 'seam',
      );
      return spans.reduce(
        (colors, { weight }) => lerpPairs(colors, (from, to) => fixedLerp(from, to, weight)),
        texels.map(([word]) => split(word)),
      )[0];
    },

    mix: (from, to, weight) => fixedLerp(from, to, weight.mul(SUBTEXELS).floor().wholeToInt()),
    share: (weight) => weight.mul(SUBTEXELS).floor().div(SUBTEXELS),
    finish: (color) => pairsToFloats(color).slice(0, format.channels.length),
  };
}
