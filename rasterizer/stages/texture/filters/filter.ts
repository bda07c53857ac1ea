// What filtering within a level and between two has in common, in the two kinds of arithmetic that the reference has.
import type { Float4, Int4, Vector } from '../../../compiler/wasm/index.ts';
import type { Level } from '../record.ts';
import type { Texel } from '../texels.ts';
import type { Axis, Span } from '../wrap.ts';

/** One kind of arithmetic. A colour on its way through the filters is a list of `Part`. */
export interface Filtering<Part extends Vector> {
  nearest(level: Level, axes: readonly Axis[]): readonly Part[];
  /** The lanes of `nearestLanes` take the texel with the greater weight. Only float arithmetic is asked for that. */
  linear(level: Level, axes: readonly Axis[], nearestLanes?: Int4): readonly Part[];
  /** Between two levels. */
  mix(from: readonly Part[], to: readonly Part[], weight: Float4): readonly Part[];
  /** A weight between two levels, as `mix` rounds it. */
  share(weight: Float4): Float4;
  /** The channels that the format has. */
  finish(color: readonly Part[]): readonly Vector[];
}

/** Both texels of each span in every combination, with the first span changing fastest, each followed by `rest`. */
export function cornersOf<Weight>(spans: readonly Span<Weight>[], rest: Texel): Texel[] {
  return spans.reduceRight<Texel[]>(
    (tails, { first, second }) => tails.flatMap((tail) => [first, second].map((place) => [place, ...tail])),
    [rest],
  );
}

/** Filters colours in the order of `cornersOf` along one axis, which leaves half as many. */
export function lerpPairs<Color>(colors: readonly Color[], lerp: (from: Color, to: Color) => Color): Color[] {
  return Array.from({ length: colors.length / 2 }, (_, i) => lerp(colors[2 * i], colors[2 * i + 1]));
}
