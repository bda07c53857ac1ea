// Filtering within a level and between two, in the two kinds of arithmetic that the reference has.
import type { PixelFormat } from '../../state/formats.ts';
import { Float4, type Int4, Short8, Variable, type Vector, when } from '../../wasm/index.ts';
import { loadWords, withDefaults } from '../channels.ts';
import { type ColorPairs, pairsToFloats, splitTexels } from '../color-pairs.ts';
import type { Level } from './record.ts';
import { decodeTexels, loadTexels, texelAddresses } from './texels.ts';
import { type Axis, fixedSpan, floatSpan, nearestTexel, type Span, SUBTEXEL_BITS, SUBTEXELS } from './wrap.ts';

/** One kind of arithmetic. A colour on its way through the filters is a list of `Part`. */
export interface Filtering<Part extends Vector> {
  nearest(level: Level, axes: readonly Axis[]): readonly Part[];
  /** The lanes of `nearestLanes` take the texel with the greater weight. Only float arithmetic is asked for that. */
  linear(level: Level, axes: readonly Axis[], nearestLanes?: Int4): readonly Part[];
  /** Between two levels. */
  mix(from: readonly Part[], to: readonly Part[], weight: Float4): readonly Part[];
  /** Red, green, blue and alpha. */
  finish(color: readonly Part[]): Vector[];
}

/** `weight` is in subtexels. The result is rounded half up to 8 bits. */
function fixedLerp(from: ColorPairs, to: ColorPairs, weight: Int4): ColorPairs {
  const share = weight.or(weight.shl(16)).asShort8();
  const rest = Short8.of(SUBTEXELS).sub(share);
  return from.map((pair, index) => {
    const sum = pair.mul(rest).add(to[index].mul(share));
    return sum.add(SUBTEXELS / 2).shrUnsigned(SUBTEXEL_BITS);
  });
}

/** For texels of four bytes with 8 bits a channel. Weights have 8 bits too. */
export function fixedPointFiltering(format: PixelFormat): Filtering<Short8> {
  return {
    nearest(level, axes) {
      const [x, y] = axes.map((axis) => nearestTexel(axis, true));
      return splitTexels(loadTexels(format, level, x, y)[0]);
    },

    linear(level, axes) {
      const [across, up] = axes.map(fixedSpan);
      const rows = [up.first, up.second];
      // One load gets a texel and what follows it, which at a clamped edge has no weight and at a seam is replaced.
      const neighbours = rows.map((y) => loadWords(texelAddresses(format, level, across.first, y), 2 * format.bytes));
      const seconds = neighbours.map(([, second]) => new Variable(second));
      if (axes[0].wrap !== 'clamp') {
        when(across.second.eq(0).signBits(), () => {
          rows.forEach((y, row) => (seconds[row].value = loadTexels(format, level, across.second, y)[0]));
        });
      }
      const [lower, upper] = neighbours.map(([first], row) =>
        fixedLerp(splitTexels(first), splitTexels(seconds[row].value), across.weight),
      );
      return fixedLerp(lower, upper, up.weight);
    },

    mix: (from, to, weight) => fixedLerp(from, to, weight.mul(SUBTEXELS).floor().roundSmallToInt()),
    finish: (color) => withDefaults(pairsToFloats(color).slice(0, format.channels.length), false),
  };
}

function floatLerp(from: readonly Float4[], to: readonly Float4[], weight: Float4): Float4[] {
  return from.map((start, index) => weight.fusedMulAdd(to[index].sub(start), start));
}

export function floatFiltering(format: PixelFormat): Filtering<Float4> {
  const texel = (level: Level, x: Int4, y: Int4): Float4[] =>
    decodeTexels(format, loadTexels(format, level, x, y))
      .slice(0, format.channels.length)
      .map((channel) => channel.asFloat4());
  return {
    nearest(level, axes) {
      const [x, y] = axes.map((axis) => nearestTexel(axis, false));
      return texel(level, x, y);
    },

    linear(level, axes, nearestLanes) {
      const [across, up] = axes.map(floatSpan);
      const weightOf = ({ weight }: Span<Float4>): Float4 =>
        nearestLanes?.select(Float4.of(1).and(weight.gt(0.5)), weight) ?? weight;
      const [lower, upper] = [up.first, up.second].map((y) =>
        floatLerp(texel(level, across.first, y), texel(level, across.second, y), weightOf(across)),
      );
      return floatLerp(lower, upper, weightOf(up));
    },

    mix: floatLerp,
    finish: (color) => withDefaults(color, false),
  };
}
