// Takes one draw through rasterization and the per-sample operations, at the wanted pixels.
import { type Fragment, shade, type Shaded } from '../fragments/shade.ts';
import { leewaysOf } from '../leeway.ts';
import { markDraw } from '../samples/assemble.ts';
import type { Candidate, CoverageMap, Primitive } from '../samples/candidates.ts';
import { depthAt } from '../samples/interpolation.ts';
import type { PixelSet } from '../samples/pixel-set.ts';
import type { DrawStep } from '../script/steps.ts';
import { uses } from '../shader/calls.ts';
import type { MeasuredSide } from '../side.ts';
import { ANYTHING, clamped, hull, type Interval, SAMPLES } from '../tolerances.ts';
import { tableOf } from '../vertices/table.ts';
import type { Content, Depth } from './content.ts';
import { type Arrival, Operations, testsDepth } from './operations.ts';
import type { Surfaces } from './surfaces.ts';

/** In the units of the budget: a primitive that is only looked at, one that is marked, and a fragment at a sample. */
const [PRIMITIVE_WORK, MARK_WORK, SAMPLE_WORK] = [2, 6000, 800];

export interface Drawn {
  step: DrawStep;
  coverageMaps: CoverageMap[];
  /** How many samples may have passed. */
  passed: Interval;
}

/**
 * Whether a sample is kept by a coverage that stands for a fraction (section 4.1.3): certainly, and perhaps. The fraction
 * may be rounded either way, and the samples are numbered in the order in which a growing coverage takes them.
 */
const keeps = ([low, high]: Interval, sample: number): boolean[] => [
  low * SAMPLES >= sample + 1,
  high * SAMPLES > sample,
];

const KEPT = [true, true];

function keptAt({ state, target }: DrawStep, shaded: Shaded | undefined, sample: number): boolean[] {
  if (shaded === undefined) return KEPT;
  const masks = [[shaded.discarded[1] !== 1, shaded.discarded[0] !== 1]];
  if (target.samples > 1 && state.enabled.has('SAMPLE_COVERAGE')) {
    const [[value, inverts], [always, ever]] = [state.sampleCoverage, keeps(hull(state.sampleCoverage[0]), sample)];
    masks.push(inverts ? [!ever, !always] : keeps(hull(value), sample));
  }
  if (target.samples > 1 && state.enabled.has('SAMPLE_ALPHA_TO_COVERAGE')) masks.push(keeps(shaded.colors[3], sample));
  return [0, 1].map((end) => masks.every((mask) => mask[end]));
}

const NO_DEPTH: Depth = { range: ANYTHING };

function depthOf(
  { step, x, y }: Fragment,
  primitive: Primitive,
  coverageMap: CoverageMap,
  shaded: Shaded | undefined,
): Depth {
  if (shaded?.depth !== undefined) return { range: clamped(shaded.depth), step, primitive: undefined };
  const { offset, tolerances } = coverageMap;
  const reach = primitive.reach[tolerances.rules === undefined ? 'pixel' : 'rounding'];
  const range = clamped(depthAt(primitive, x + 0.5 + offset[0], y + 0.5 + offset[1], reach, coverageMap));
  return { range, step, primitive };
}

export function coverageMapsOf(step: DrawStep, side: MeasuredSide, wanted: PixelSet): CoverageMap[] {
  // Where the samples may be anywhere in the pixel, the same can be said of each.
  const samples = side.tolerances.rules === undefined ? 1 : step.target.samples;
  return Array.from({ length: samples }, (_, sample) => {
    const coverageMap = markDraw(step, tableOf(step, side), side.tolerances, wanted, sample);
    side.budget.spend(PRIMITIVE_WORK * coverageMap.primitiveNumber + MARK_WORK * coverageMap.marked);
    return coverageMap;
  });
}

export function draw(step: DrawStep, side: MeasuredSide, wanted: PixelSet, surfaces: Surfaces): Drawn {
  const { program, state, target } = step;
  const [[width, height], isOwn] = [target.size, side.tolerances.rules !== undefined];
  const coverageMaps = coverageMapsOf(step, side, wanted);

  const fragments = new Map<number, Fragment>();
  const fragmentOf = ({ primitive }: Candidate, pixel: number, coverageMap: CoverageMap): Fragment => {
    const key = primitive.number * width * height + pixel;
    if (!fragments.has(key))
      fragments.set(key, {
        step,
        primitive,
        coverageMap,
        x: pixel % width,
        y: Math.floor(pixel / width),
        shaded: undefined,
      });
    return fragments.get(key)!;
  };

  // Such a shader has a say in the tests, so it cannot wait to be seen.
  const hasMasks =
    target.samples > 1 && (state.enabled.has('SAMPLE_COVERAGE') || state.enabled.has('SAMPLE_ALPHA_TO_COVERAGE'));
  const early = new Map<Fragment, Shaded>();
  if (program.fragment.usesDiscard || uses(program.fragment, 'gl_FragDepth') || hasMasks) {
    for (const coverageMap of coverageMaps) {
      for (const [pixel, candidates] of coverageMap.candidates)
        for (const one of candidates) fragmentOf(one, pixel, coverageMap);
    }
    const all = [...fragments.values()];
    shade(all, side, leewaysOf(side.tolerances).at(-1)!).forEach((shaded, at) => early.set(all[at], shaded));
    if (isOwn) for (const [fragment, shaded] of early) fragment.shaded = shaded;
  }

  const needsDepth = testsDepth(step);
  const arrivalOf = (candidate: Candidate, pixel: number, coverageMap: CoverageMap, sample: number): Arrival => {
    const fragment = fragmentOf(candidate, pixel, coverageMap);
    const shaded = early.get(fragment);
    const depth = needsDepth ? depthOf(fragment, candidate.primitive, coverageMap, shaded) : NO_DEPTH;
    return { candidate, fragment, depth, isKept: keptAt(step, shaded, sample) };
  };

  const [operations, framebuffer] = [new Operations(step, isOwn), surfaces.open(target)];
  coverageMaps.forEach((coverageMap, first) => {
    const last = coverageMaps.length === 1 ? target.samples - 1 : first;
    for (const [pixel, candidates] of coverageMap.candidates) {
      let previous: { before: Content[]; after: Content[]; passed: number[] } | undefined;
      for (let sample = first; sample <= last; sample++) {
        const cell = sample * width * height + pixel;
        const [before, { passed }] = [framebuffer.read(cell), operations];
        if (previous?.before === before && !hasMasks) previous.passed.forEach((count, end) => (passed[end] += count));
        else {
          const start = [...passed];
          const arrivals = candidates.map((one) => arrivalOf(one, pixel, coverageMap, sample));
          // The triangles of a patch are followed together or not at all.
          const seen = arrivals
            .filter((one) => !operations.isHidden(before, one))
            .map(({ candidate }) => candidate.patch ?? candidate);
          const after = arrivals
            .filter(({ candidate }) => seen.includes(candidate.patch ?? candidate))
            .reduce((contents, one) => operations.apply(contents, one), before);
          previous = { before, after, passed: [passed[0] - start[0], passed[1] - start[1] || 0] };
          side.budget.spend(SAMPLE_WORK * candidates.length * after.length);
        }
        framebuffer.write(cell, previous.after);
      }
    }
  });
  return { step, coverageMaps, passed: operations.passed };
}
