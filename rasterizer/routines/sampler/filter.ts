// Filtering within a level and between two, in the two kinds of arithmetic that the reference has.
import { FORMATS } from '../../state/formats.ts';
import { Float4, type Int4, type Short8, Variable, type Vector, when } from '../../wasm/index.ts';
import { type ColorPairs, lerpBytes, pairsToFloats, splitTexels } from '../color-pairs.ts';
import { compare } from '../compare.ts';
import { decodeTexels, toBytes } from '../texel-formats.ts';
import { overSeam } from './cube.ts';
import { either } from './either.ts';
import type { TextureKey } from './key.ts';
import type { Level } from './record.ts';
import type { Request } from './request.ts';
import { loadNeighbours, loadTexels, type Texel } from './texels.ts';
import { type Axis, fixedSpan, floatSpan, nearestTexel, seamlessSpan, type Span, SUBTEXELS } from './wrap.ts';

/** One kind of arithmetic. A colour on its way through the filters is a list of `Part`. */
export interface Filtering<Part extends Vector> {
  nearest(level: Level, axes: readonly Axis[]): readonly Part[];
  /** The lanes of `nearestLanes` take the texel with the greater weight. Only float arithmetic is asked for that. */
  linear(level: Level, axes: readonly Axis[], nearestLanes?: Int4): readonly Part[];
  /** Between two levels. */
  mix(from: readonly Part[], to: readonly Part[], weight: Float4): readonly Part[];
  /** The channels that the format has. */
  finish(color: readonly Part[]): readonly Vector[];
}

/** Filters along y and then z, given the filter along x for any row, which is named by its y and what follows. */
function acrossRows<Color, Weight>(
  spans: readonly Span<Weight>[],
  rest: Texel,
  alongRow: (row: Texel) => Color,
  lerp: (from: Color, to: Color, weight: Weight) => Color,
): Color {
  const outermost = spans.at(-1);
  if (outermost === undefined) return alongRow(rest);
  const [from, to] = [outermost.first, outermost.second].map((texel) =>
    acrossRows(spans.slice(0, -1), [texel, ...rest], alongRow, lerp),
  );
  return lerp(from, to, outermost.weight);
}

/** For formats with up to 8 bits a channel. Weights have 8 bits too. */
export function fixedPointFiltering(key: TextureKey, { layer }: Request): Filtering<Short8> {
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
      const [across, ...others] = axes.map(fixedSpan);
      const alongRow = (row: Texel): ColorPairs => {
        // One load gets a texel and what follows it, which at a clamped edge has no weight and at a seam is replaced.
        const [[first], [following]] = loadNeighbours(format, level, [across.first, ...row]);
        const second = new Variable(following);
        if (axes[0].wrap !== 'clamp') {
          when(across.second.eq(0).signBits(), () => {
            second.value = loadTexels(format, level, [across.second, ...row])[0];
          });
        }
        return fixedLerp(split(first), split(second.value), across.weight);
      };
      return acrossRows(others, layer, alongRow, fixedLerp);
    },

    mix: (from, to, weight) => fixedLerp(from, to, weight.mul(SUBTEXELS).floor().roundSmallToInt()),
    finish: (color) => pairsToFloats(color).slice(0, format.channels.length),
  };
}

type Floats = readonly Float4[];

function floatLerp(from: Floats, to: Floats, weight: Float4): Floats {
  return from.map((start, index) => weight.fusedMulAdd(to[index].sub(start), start));
}

/** Between two results of a comparison, each 0 or 1. */
function shadowLerp([from]: Floats, [to]: Floats, weight: Float4): Floats {
  return [weight.mul(to).add(Float4.of(1).sub(weight).mul(from))];
}

/** At a cube's corner only three texels meet. They share the weight of the one that `missing` marks. */
function cornerSum(texels: readonly Floats[], missing: readonly Int4[], across: Float4, up: Float4): Floats {
  const weights = [Float4.of(1).sub(up), up].flatMap((row) => [Float4.of(1).sub(across).mul(row), across.mul(row)]);
  const spare = weights.map((weight, i) => weight.and(missing[i])).reduce((all, one) => all.or(one));
  const shares = weights.map((weight, i) => weight.add(spare.mul(1 / 3)).andNot(missing[i]));
  return texels[0].map((_, channel) =>
    texels.map((texel, i) => shares[i].mul(texel[channel])).reduce((sum, term) => sum.add(term)),
  );
}

/** Integer texels pass through it too, as bits, since they are never mixed. */
export function floatFiltering(key: TextureKey, { layer, reference }: Request): Filtering<Float4> {
  const format = FORMATS[key.format];
  const firstLerp = key.compare === null ? floatLerp : shadowLerp;
  const wordsInTexel = Math.ceil(format.bytes / 4);

  /** The words of some texels: by `apart` if any lane is `irregular`, and otherwise as pairs that start at `lefts`. */
  const load = (level: Level, lefts: readonly Texel[], irregular: Int4, apart: () => readonly Texel[]): Int4[][] => {
    const words = either(
      irregular.signBits(),
      () => apart().flatMap((texel) => loadTexels(format, level, texel)),
      () => lefts.flatMap((texel) => loadNeighbours(format, level, texel).flat()),
      2 * lefts.length * wordsInTexel,
    );
    return Array.from({ length: 2 * lefts.length }, (_, i) => words.slice(i * wordsInTexel, (i + 1) * wordsInTexel));
  };

  const decode = (words: readonly Int4[]): Floats => {
    const color = decodeTexels(format, words).map((channel) => channel.asFloat4());
    if (key.compare === null || reference === undefined) return color;
    return [Float4.of(1).and(compare(key.compare, reference, color[0]))];
  };

  const overSeams = (level: Level, [across, up]: readonly Span<Float4>[]): Floats => {
    const [side] = level.size;
    const square = [up.first, up.second].flatMap((y) => [across.first, across.second].map((x) => [x, y, ...layer]));
    const outside = square.map(([x, y]) => [side.leUnsigned(x), side.leUnsigned(y)]);
    const atEdge = outside.flat().reduce((any, one) => any.or(one));
    const moved = (): Texel[] => square.map((texel) => overSeam(texel, side));
    const texels = load(level, [square[0], square[2]], atEdge, moved).map(decode);
    const missing = outside.map(([x, y]) => x.and(y));
    const row = (first: number): Floats => firstLerp(texels[first], texels[first + 1], across.weight);
    return either(
      missing.reduce((any, one) => any.or(one)).signBits(),
      () => cornerSum(texels, missing, across.weight, up.weight),
      () => floatLerp(row(0), row(2), up.weight),
    );
  };

  return {
    nearest: (level, axes) =>
      decode(loadTexels(format, level, [...axes.map((axis) => nearestTexel(axis, false)), ...layer])),

    linear(level, axes, nearestLanes) {
      const spans = axes.map(key.seamless ? seamlessSpan : floatSpan).map(({ weight, ...texels }) => ({
        ...texels,
        weight: nearestLanes?.select(Float4.of(1).and(weight.gt(0.5)), weight) ?? weight,
      }));
      if (key.seamless) return overSeams(level, spans);
      const [{ first, second, weight }, ...others] = spans;
      const rows = acrossRows<Texel[], Float4>(
        others,
        layer,
        (row) => [row],
        (from, to) => [...from, ...to],
      );
      const apart = (): Texel[] => rows.flatMap((row) => [first, second].map((x) => [x, ...row]));
      const lefts = rows.map((row) => [first, ...row]);
      const texels = load(level, lefts, second.ne(first.add(1)), apart).map(decode);
      const alongNextRow = (): Floats => firstLerp(texels.shift()!, texels.shift()!, weight);
      return acrossRows(others, layer, alongNextRow, floatLerp);
    },

    mix: floatLerp,
    finish: (color) => color,
  };
}
