// Whether a texture lookup can give a result (sections 3.8.9 to 3.8.15).
import type { CallSite } from '../instrumentation/lookups.ts';
import type { Numbers } from '../measure/vertices.ts';
import { COMPARISONS, ordersOf } from '../outcome/compare.ts';
import { type Format, isInteger } from '../script/formats.ts';
import { CUBE, type Binding, type Image } from '../script/textures.ts';
import { clamp, hull, hullOf, isWithin, widened, type Interval } from '../tolerances.ts';
import { facesMet, placeOn, texelsAround } from './cube.ts';
import { linearOver, texelsIn, type Grid } from './filter.ts';
import { scaleFactor, stepsIn, stepsOnFace, type Steps } from './level-of-detail.ts';

export interface Lookup {
  site: CallSite;
  /** Absent if the texture is not complete. */
  binding?: Binding;
  /** Its four components, of which the last is the divisor. */
  place: number[];
  /** The places of its quad, unless they were not all looked up together, which leaves derivatives undefined. */
  quad?: number[][];
  /** The level or the bias. */
  level: number;
  offset: number[];
  gradients: Steps;
}

export interface Sampling {
  texelsOf(image: Image): Numbers;
  isOwn: boolean;
  /** How far the shader's coordinates may be off, relative to 1 or more. */
  precision: number;
  /** On any result that is not an integer. */
  tolerance: number;
}

/** One colour that a lookup may give, or a mix of two by a weight in a range. */
export interface Result {
  from: Interval[];
  to?: Interval[];
  weights?: Interval;
}

// The specification sets no precision for filtering, so these are the checker's own.
/** In texels, for exact-gl and for others. */
const [OWN_PLACE_ERROR, PLACE_ERROR] = [1 / 256, 1 / 128];
/** Some implementations hold a coordinate from 0 to 1 in 16 bits. */
const COORDINATE_ERROR = 2 ** -15;
const LEVEL_ERROR = 1 / 8;
export const FILTER_ERROR = 2 / 255;

const modulo = (value: number, size: number): number => value - Math.floor(value / size) * size;

/** Table 3.22. */
const WRAPS: Record<string, (at: number, size: number) => number> = {
  CLAMP_TO_EDGE: (at, size) => clamp(at, [0, size - 1]),
  REPEAT: modulo,
  MIRRORED_REPEAT: (at, size) => Math.min(modulo(at, 2 * size), modulo(-1 - at, 2 * size)),
  MIRROR_CLAMP_TO_EDGE_EXT: (at, size) => Math.min(Math.max(at, -1 - at), size - 1),
};

const exactly = (values: number[]): Result => ({ from: values.map((value) => hull(value)) });

/**
 * Of a channel with fewer than 8 bits, one kind of lookup may give the exact fraction (equation 2.1), and another the
 * byte that repeating its bits makes. Only one kind was measured.
 */
function readingsOf({ kind, bits }: Format, channel: number, measured: number): Interval {
  const steps = 2 ** (bits[channel] ?? 8) - 1;
  if (kind !== 'unorm' || steps >= 255) return [measured, measured];
  const fraction = Math.round(measured * steps) / steps;
  return hull(measured, fraction, Math.min(Math.floor(256 * fraction), 255) / 255);
}

export function texelAt(texels: Numbers, { size, format }: Image, [x, y, z]: number[]): Interval[] {
  const first = 4 * ((z * size[1] + y) * size[0] + x);
  return [0, 1, 2, 3].map((channel) => readingsOf(format, channel, texels[first + channel]));
}

/** What a lookup makes of one face or layer: the coordinates on it, and how far they may be off. */
interface View {
  layer: number;
  place: number[];
  steps?: Steps;
  error: number;
}

function viewsOf(lookup: Lookup, { target, levels: [base] }: Binding, { precision, isOwn }: Sampling): View[] {
  const { site, quad, gradients } = lookup;
  const axes = target === CUBE || target === 'TEXTURE_3D' ? 3 : 2;
  const coordinates = (place: number[]): number[] =>
    place.slice(0, axes).map((at) => at / (site.isProjective ? place[3] : 1));
  const given = gradients.map((choices) => choices.map((step) => step.slice(0, axes))) as Steps;
  const steps = site.mode === 'grad' ? given : quad && stepsIn(quad.map(coordinates));
  const place = coordinates(lookup.place);
  const largest = Math.max(...place.map(Math.abs));
  const fixed = isOwn ? 0 : COORDINATE_ERROR;
  if (target === CUBE) {
    const error = fixed + 4 * precision * Math.max(1, 1 / largest);
    const directions = site.mode === 'grad' ? [place] : [place, ...(quad ?? []).map(coordinates)];
    return facesMet(place, 2 * error).map((face) => ({
      layer: face,
      place: placeOn(face, place),
      steps: steps && stepsOnFace(face, directions, steps),
      error,
    }));
  }
  const error = fixed + precision * Math.max(1, largest);
  const nearest = [-1, 1].map((sign) => Math.round(lookup.place[2] * (1 + sign * precision) + sign * precision));
  const layers = target === 'TEXTURE_2D_ARRAY' ? nearest.map((layer) => clamp(layer, [0, base.size[2] - 1])) : [0];
  return [...new Set(layers)].map((layer) => ({ layer, place, steps, error }));
}

/** With wrapping, a cube's seams, and the comparison of a shadow lookup. */
function gridOf(lookup: Lookup, image: Image, layer: number, isLinear: boolean, sampling: Sampling): Grid {
  const { target, parameters } = lookup.binding!;
  const [{ size, format }, texels] = [image, sampling.texelsOf(image)];
  const wraps = [parameters.WRAP_S, parameters.WRAP_T, parameters.WRAP_R].map(
    (name) => WRAPS[target === CUBE ? 'CLAMP_TO_EDGE' : name],
  );
  const { place, site } = lookup;
  const given = target === 'TEXTURE_2D' ? place[2] / (site.isProjective ? place[3] : 1) : place[3];
  const valueAt = (at: number[]): Interval[] => {
    const texel = texelAt(texels, image, at);
    if (format.kind !== 'depth' || parameters.COMPARE_MODE === 'NONE') return texel;
    // A depth in floats is compared with a reference that has not been clamped.
    const orders = [given, clamp(given, [0, 1])].flatMap((reference) =>
      ordersOf(widened(hull(reference), sampling.precision), texel[0], format),
    );
    return Array(4).fill(hull(...orders.map((order) => Number(COMPARISONS[parameters.COMPARE_FUNC].includes(order)))));
  };
  if (target === CUBE && isLinear) return ([x, y]) => hullOf(texelsAround(layer, x, y, size[0]).map(valueAt));
  return (at) => valueAt([...at.map((value, axis) => wraps[axis](value, size[axis])), layer]);
}

/** In texels of a level, the box around a view's place that reaches `reach` further in coordinates. */
function boxOf(
  { offset }: Lookup,
  { place, error }: View,
  { size }: Image,
  { isOwn }: Sampling,
  reach?: number[],
): Interval[] {
  return place.map((at, axis) =>
    widened(
      hull(at * size[axis] + offset[axis]),
      (error + (reach?.[axis] ?? 0)) * size[axis] + (isOwn ? OWN_PLACE_ERROR : PLACE_ERROR),
    ),
  );
}

/** Equations 3.16 to 3.18. */
function levelOfDetail({ site, level, binding }: Lookup, { steps }: View, sampling: Sampling): Interval {
  const { levels, parameters } = binding!;
  const { size } = levels[0];
  let base: Interval = site.mode === 'lod' ? [0, 0] : [-Infinity, Infinity];
  if (site.mode !== 'lod' && steps !== undefined) {
    const inTexels = steps.map((choices) =>
      choices.map((step) => step.map((part, axis) => part * size[axis])),
    ) as Steps;
    const [low, high] = scaleFactor(inTexels, 4 * sampling.precision * Math.max(...size), sampling.isOwn);
    if (low <= high) base = [Math.log2(low) - LEVEL_ERROR, Math.log2(high) + LEVEL_ERROR];
  }
  const error = PLACE_ERROR + sampling.precision * Math.abs(level);
  return widened(base, error).map((end) => clamp(end + level, [parameters.MIN_LOD, parameters.MAX_LOD])) as Interval;
}

/**
 * No filter is prescribed, so the result need only lie among the texels under the pixel's footprint, in the levels from
 * that of its shorter side to that of its longer.
 */
function anisotropicResult(lookup: Lookup, view: View, [low, high]: Interval, sampling: Sampling): Result {
  const { levels, parameters } = lookup.binding!;
  const reach = view.place.map((_, axis) =>
    (view.steps ?? []).reduce((sum, choices) => sum + Math.max(...choices.map((step) => Math.abs(step[axis]))), 0),
  );
  const [first, last] = [Math.floor(low - Math.log2(parameters.MAX_ANISOTROPY)), Math.ceil(high)].map((level) =>
    clamp(level, [0, levels.length - 1]),
  );
  const texels = levels.slice(first, last + 1).flatMap((image) => {
    const box = boxOf(lookup, view, image, sampling, reach).map(([from, to], axis): Interval =>
      to - from < image.size[axis] ? [from - 1, to + 1] : [0, image.size[axis] - 1],
    );
    return [hullOf(texelsIn(gridOf(lookup, image, view.layer, true, sampling), box))];
  });
  return { from: hullOf(texels).map((channel) => widened(channel, FILTER_ERROR)) };
}

function* filteredResults(lookup: Lookup, view: View, sampling: Sampling): Generator<Result> {
  const { levels, parameters } = lookup.binding!;
  const [low, high] = levelOfDetail(lookup, view, sampling);
  const [within, between] = parameters.MIN_FILTER.split('_MIPMAP_');
  const colorsIn = (level: number, filter: string): Interval[][] => {
    const [image, isLinear] = [levels[level], filter === 'LINEAR'];
    const [grid, box] = [gridOf(lookup, image, view.layer, isLinear, sampling), boxOf(lookup, view, image, sampling)];
    const colors = isLinear ? [linearOver(grid, box)] : texelsIn(grid, box);
    if (!isLinear && between !== 'LINEAR') return colors;
    return colors.map((color) =>
      color.map((channel) => widened(channel, FILTER_ERROR * Math.max(1, -channel[0], channel[1]))),
    );
  };
  if (low <= 0) for (const from of colorsIn(0, parameters.MAG_FILTER)) yield { from };
  const last = levels.length - 1;
  const [least, most] = [low, high].map((level) => clamp(level, [0, last]));
  if (high > 0 && (between !== 'LINEAR' || last === 0)) {
    for (let level = Math.ceil(least - 0.5); level <= most + 0.5 && level <= last; level++) {
      for (const from of colorsIn(Math.max(level, 0), within)) yield { from };
    }
  } else if (high > 0) {
    for (let level = Math.min(Math.floor(least), last - 1); level <= most && level < last; level++) {
      const weights = [least, most].map((end) => clamp(end - level, [0, 1])) as Interval;
      const above = colorsIn(level + 1, within);
      for (const from of colorsIn(level, within)) for (const to of above) yield { from, to, weights };
    }
  }
  if (parameters.MAX_ANISOTROPY > 1) yield anisotropicResult(lookup, view, [low, high], sampling);
}

/** Every result that a lookup may have, the likeliest first. There are none if it is undefined. */
export function* resultsOf(lookup: Lookup, sampling: Sampling): Generator<Result> {
  const { site, binding, place, level, offset } = lookup;
  if (site.mode !== 'size' && binding === undefined) yield exactly([0, 0, 0, 1]);
  if (binding === undefined) return;
  const image = level < 0 ? undefined : binding.levels.at(level);
  const axes = binding.target === 'TEXTURE_2D' || binding.target === CUBE ? 2 : 3;
  if (site.mode === 'size') {
    if (image !== undefined) yield exactly([0, 1, 2, 3].map((axis) => (axis < axes ? image.size[axis] : 0)));
  } else if (site.mode === 'fetch') {
    const at = [0, 1, 2].map((axis) => (axis < axes ? place[axis] + offset[axis] : 0));
    if (image === undefined) return;
    if (at.every((value, axis) => isWithin(value, [0, image.size[axis] - 1]))) {
      yield { from: texelAt(sampling.texelsOf(image), image, at) };
    } else yield* [exactly([0, 0, 0, 0]), exactly([0, 0, 0, 1])];
  } else {
    for (const view of viewsOf(lookup, binding, sampling)) {
      // So far out, a float cannot tell one texel from the next.
      const isPlaced = view.error * Math.max(...binding.levels[0].size) < 2 && view.place.every(Number.isFinite);
      if (isPlaced) yield* filteredResults(lookup, view, sampling);
    }
  }
}

/** Where two colours are mixed, one weight must suit all four channels. */
export function gives({ from, to = from, weights = [0, 0] }: Result, values: number[], tolerance: number): boolean {
  let [least, most] = weights;
  const keepBelow = (start: number, end: number, limit: number): void => {
    if (start > limit && end > limit) least = Infinity;
    else if (start > limit) least = Math.max(least, (start - limit) / (start - end));
    else if (end > limit) most = Math.min(most, (limit - start) / (end - start));
  };
  values.forEach((value, at) => {
    if (Number.isNaN(value) && [...from[at], ...to[at]].every(Number.isFinite)) least = Infinity;
    keepBelow(from[at][0], to[at][0], value + tolerance);
    keepBelow(-from[at][1], -to[at][1], -value + tolerance);
  });
  return least <= most;
}

export const givesIntegers = ({ site, binding }: Lookup): boolean =>
  site.mode === 'size' || (binding !== undefined && isInteger(binding.levels[0].format));
