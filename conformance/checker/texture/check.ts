// Holds a side's textures to what they were made from, and the results of its lookups to its textures.
import type { RuleName } from '../../validate/verdict.ts';
import { ARGUMENTS, FIRST_MARKER } from '../instrumentation/lookups.ts';
import type { Fragments } from '../measure/fragments.ts';
import type { Shaded } from '../measure/shading.ts';
import type { Texels } from '../measure/texels.ts';
import { numbersOf, type Numbers } from '../measure/vertices.ts';
import { stepAt } from '../outcome/rounding.ts';
import { isInteger } from '../script/formats.ts';
import type { DrawStep, TexelsStep, Script } from '../script/steps.ts';
import type { Image } from '../script/textures.ts';
import { hull, hullOf, isWithin, spelled, Unjudged, widened, type Finding, type Interval } from '../tolerances.ts';
import { linearOver, mixed, texelsIn, type Grid } from './filter.ts';
import { FILTER_ERROR, gives, givesIntegers, resultsOf, texelAt, type Lookup, type Sampling } from './lookup.ts';

export interface TextureMeasurements {
  texels: Texels;
  fragments: Map<DrawStep, Fragments>;
  shaded: Map<DrawStep, Shaded>;
}

/** Nothing if the fragment did not make that many. */
function lookupOf(
  { program, bindings }: DrawStep,
  words: Shaded['lookups'][number],
  fragment: number,
  lane: number,
): Lookup | undefined {
  const wordsAt = (first: number, length: number, pixel = lane): number[] =>
    Array.from({ length }, (_, at) => words[first + at]?.[4 * fragment + pixel] ?? 0);
  const [number, marker] = wordsAt(ARGUMENTS.site, 2);
  if (number === 0) return undefined;
  const [site, pixels] = [program.sites[number - 1], [0, 1, 2, 3]];
  const isTogether = pixels.every((pixel) => words[ARGUMENTS.site]![4 * fragment + pixel] === number);
  const binding = marker < FIRST_MARKER ? undefined : bindings[marker - FIRST_MARKER];
  const offset = site.hasOffset ? wordsAt(ARGUMENTS.offset, 3) : [0, 0, 0];
  return {
    site,
    binding,
    place: wordsAt(ARGUMENTS.place, 4),
    quad: isTogether ? pixels.map((pixel) => wordsAt(ARGUMENTS.place, 4, pixel)) : undefined,
    level: wordsAt(ARGUMENTS.level, 1)[0],
    offset: binding?.target === 'TEXTURE_3D' ? offset : offset.with(2, 0),
    gradients: [[wordsAt(ARGUMENTS.dx, 3)], [wordsAt(ARGUMENTS.dy, 3)]],
  };
}

/** What it should have given, if it cannot have given these words. */
function misfitOf(lookup: Lookup, words: Uint32Array, sampling: Sampling): string | undefined {
  const kind = lookup.binding?.levels[0].format.kind;
  // An incomplete texture may be looked up as integers, and a shadow lookup gives its one number four times.
  if (kind === undefined && words.every((word, at) => word <= Number(at === 3))) return undefined;
  const values = [...numbersOf(words, !givesIntegers(lookup) ? 'float' : kind === 'uint' ? 'uint' : 'int')];
  const tolerance = givesIntegers(lookup) ? 0 : sampling.tolerance + 2 ** -14;
  const possible: Interval[][] = [];
  for (const result of resultsOf(lookup, sampling)) {
    if (gives(result, values, tolerance)) return undefined;
    possible.push(...(result.weights ?? [0]).map((weight) => mixed(result.from, result.to ?? result.from, weight)));
  }
  if (possible.length === 0) return undefined;
  return `a lookup at ${spelled(lookup.place.slice(0, 3))} gives ${spelled(values)}, where its texels lead to ${spelled(hullOf(possible))}`;
}

function* checkLookups(
  step: DrawStep,
  { fragments, shaded }: TextureMeasurements,
  sampling: Sampling,
): Generator<Finding> {
  const { starts, results } = fragments.get(step)!;
  const [width, height] = step.target.size;
  for (const [number, words] of shaded.get(step)?.lookups.entries() ?? []) {
    for (let cell = 0, fragment = 0; fragment < starts.at(-1)!; fragment++) {
      while (starts[cell + 1] <= fragment) cell++;
      const lookup = lookupOf(step, words, fragment, shaded.get(step)!.lanes[fragment]);
      const result = new Uint32Array(4).map((_, at) => results[number][at][fragment]);
      const text = lookup && misfitOf(lookup, result, sampling);
      if (text !== undefined) {
        yield { draw: step.draw, fault: 'texture', pixel: [cell % width, Math.floor(cell / width) % height], text };
      }
    }
  }
}

const placeIn = ({ size: [width, height] }: Image, texel: number): number[] => [
  texel % width,
  Math.floor(texel / width) % height,
  Math.floor(texel / (width * height)),
];

export const nameOfTexel = (image: Image, texel: number): string =>
  `texel (${placeIn(image, texel).join(', ')}) of level ${image.level!.number} of ${String(image.level!.texture.handle)}`;

/** No filter is prescribed (section 3.8.10.5), so a texel need only lie among those that it covers. Ours is linear. */
function* checkMipmap(image: Image, source: Image, { texelsOf, isOwn, tolerance }: Sampling): Generator<Finding> {
  const axes = image.level!.texture.target === 'TEXTURE_3D' ? [0, 1, 2] : [0, 1];
  const texels = texelsOf(image);
  for (let texel = 0; texel < texels.length / 4; texel++) {
    const place = placeIn(image, texel);
    const grid: Grid = (at) =>
      texelAt(texelsOf(source), source, [
        ...at.map((value, axis) => Math.min(Math.max(value, 0), source.size[axis] - 1)),
        place[2],
      ]);
    const around = (reach: number): Interval[] =>
      axes.map((axis) => {
        const scale = source.size[axis] / image.size[axis];
        return widened(hull((place[axis] + 0.5) * scale), reach * scale);
      });
    const bounds = isOwn ? linearOver(grid, around(1 / 256)) : hullOf(texelsIn(grid, around(0.499)));
    const values = [...texels.subarray(4 * texel, 4 * texel + 4)];
    const errorOf = (value: number, channel: number): number =>
      stepAt(image.format, channel, value) + FILTER_ERROR / 2 + tolerance;
    if (
      values.every(
        (value, at) => Number.isNaN(bounds[at][0]) || isWithin(value, widened(bounds[at], errorOf(value, at))),
      )
    )
      continue;
    const text = `${nameOfTexel(image, texel)} is ${spelled(values)}, where the level before leads to ${spelled(bounds)}`;
    yield { draw: null, fault: 'texture', text };
  }
}

export function checkTextures(
  script: Script,
  measurements: TextureMeasurements,
  samplingOf: (step?: DrawStep) => Omit<Sampling, 'texelsOf'>,
): Finding[] {
  const latest = new Map<Image, Numbers>();
  const texelsOf = (image: Image): Numbers => latest.get(image)!;
  return script.steps.flatMap((step) => {
    if (step.kind === 'draw') return [...checkLookups(step, measurements, { ...samplingOf(step), texelsOf })];
    if (step.kind !== 'texels') return [];
    latest.set(step.image, measurements.texels.get(step)!);
    if (typeof step.origin === 'string') return [];
    return [...checkMipmap(step.image, step.origin, { ...samplingOf(), texelsOf })];
  });
}

const ruleFor = (origin: TexelsStep['origin']): RuleName =>
  origin === 'upload'
    ? 'fixed-point-conversion'
    : origin === 'drawing'
      ? 'render-target-rounding'
      : 'mipmap-generation';

/**
 * The two sides must make the same of what the scene uploads: the same byte or integer, or else a neighbouring value.
 * Returns how they do not, if so, and adds the rule for each kind of level that differs.
 */
export function compareTexels({ texelsSteps }: Script, sides: Texels[], rules: Set<RuleName>): string | undefined {
  const latest = new Map<Image, Numbers[]>();
  for (const look of texelsSteps) {
    const { image, origin } = look;
    const [both, before] = [sides.map((texels) => texels.get(look)!), latest.get(image)];
    latest.set(image, both);
    for (let at = 0; at < both[0].length; at++) {
      const [our, their] = [both[0][at], both[1][at]];
      if (our === their || Object.is(our, their)) continue;
      const isKept = before?.every((texels, side) => Object.is(texels[at], both[side][at]));
      const step = stepAt(image.format, at % 4, Math.max(Math.abs(our), Math.abs(their)));
      const gap = Math.abs(our - their) / step;
      if (gap >= 0.5) rules.add(ruleFor(origin));
      const { bits, compression } = image.format;
      const isExact = bits[0] === 8 || isInteger(image.format) || compression !== undefined;
      if (origin !== 'upload' || isKept || gap < (isExact ? 0.75 : 1.5)) continue;
      const text = `${nameOfTexel(image, at >> 2)} has ${spelled([our])} on ours and ${spelled([their])} on the reference`;
      // It has no decoder of its own, by which to tell which side is right.
      if (compression !== undefined) throw new Unjudged(`the two sides decode ${compression} differently: ${text}`);
      return text;
    }
  }
  return undefined;
}
