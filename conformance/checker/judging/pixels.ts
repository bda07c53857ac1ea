// Holds one side's values at some pixels of a result to what the specification allows there.
import type { Pixel, RuleName, Violation } from '../../validate/verdict.ts';
import { type Fragment, shade } from '../fragments/shade.ts';
import { type Leeway, leewaysOf } from '../leeway.ts';
import { channelsOf, choicesOf, type Color, type Content, recipeOf } from '../outcome/content.ts';
import { colorAt } from '../outcome/copy.ts';
import type { Drawn } from '../outcome/draw.ts';
import { type Event, historyOf, type Need } from '../outcome/history.ts';
import { type Simulation, simulate } from '../outcome/simulate.ts';
import { BLANK } from '../outcome/surfaces.ts';
import { breachOf, type Primitive } from '../samples/candidates.ts';
import type { PixelSet } from '../samples/pixel-set.ts';
import type { DrawStep, Step } from '../script/steps.ts';
import type { MeasuredSide } from '../side.ts';
import type { Interval } from '../tolerances.ts';
import { describeMisfit, fitsColor, fitsDepthAndStencil, type Seen, seenAt } from './fit.ts';
import type { Result, Values } from './results.ts';

/** What was found at a pixel on one side. */
export interface PixelVerdict {
  pixel: number;
  contents: Content[];
  /** Those that the side's values fit. */
  fitting: Content[];
  /** The colours of those whose depth and stencil fit, under the last leeway that was tried. */
  channels: Map<Color, Interval[]>;
  /** What had to be granted beyond the narrowest leeway. */
  granted?: RuleName;
}

/** Something that a side did and may not. */
export interface Misfit extends Pick<Violation, 'fault' | 'text'> {
  pixel: number;
  /** The line whose fragments are too many or too few, if that is the fault. */
  counted?: Primitive;
  /** The last draw that may have had a fragment there. */
  step?: DrawStep;
}

export interface SideVerdict {
  pixels: PixelVerdict[];
  misfits: Misfit[];
  draws: Drawn[];
}

/** What evaluating a step of a recipe costs, in the units of the budget. */
const COLOR_WORK = 1000;

export const coordinatesOf = ({ size }: Result, pixel: number): Pixel => [pixel % size[0], Math.floor(pixel / size[0])];

/** `steps` are those before the result. */
export function historyBehind(
  { color, depthStencil }: Result,
  values: Values,
  pixels: PixelSet,
  steps: Step[],
  side: MeasuredSide,
): Event[] {
  const needs = (['color', 'depth', 'stencil'] as const).flatMap((buffer): Need[] =>
    values[buffer] === undefined ? [] : [{ surface: (buffer === 'color' ? color : depthStencil)!, buffer, pixels }],
  );
  return historyOf({ needs, steps, wasHanded: (step) => side.inputs.wasHanded(step) });
}

function contentsOf({ color, depthStencil }: Result, { surfaces }: Simulation): (pixel: number) => Content[] {
  if (color !== undefined && color.image.samples > 1)
    return (pixel) => [{ ...BLANK, colors: [colorAt(surfaces, color, pixel)] }];
  return surfaces.open({ colors: color === undefined ? [] : [color], depthStencil }).read;
}

/** Leaves a fragment as it is where the leeway grants its draw nothing new. */
function shadeAll(recipes: Color[][], side: MeasuredSide, leeway: Leeway): void {
  const byDraw = new Map<DrawStep, Set<Fragment>>();
  for (const recipe of recipes) {
    for (const { fragment } of recipe) {
      if (fragment === undefined || fragment.shaded?.leeway === leeway) continue;
      if (leeway.rule === 'multisampling' && fragment.step.target.samples === 1) continue;
      (byDraw.get(fragment.step) ?? byDraw.set(fragment.step, new Set()).get(fragment.step)!).add(fragment);
    }
  }
  for (const [, set] of [...byDraw].sort(([a], [b]) => a.index - b.index)) {
    const fragments = [...set];
    shade(fragments, side, leeway).forEach((shaded, at) => (fragments[at].shaded = shaded));
  }
}

/** Tells each candidate that was in doubt whether what was seen lets it be hit, and missed. */
function noteHits({ contents, fitting }: PixelVerdict): void {
  if (fitting.length === 0) return;
  for (const { candidate } of choicesOf(contents))
    if (candidate !== undefined) candidate.mayBeHit = candidate.mayBeMissed = false;
  for (const { candidate, isHit } of choicesOf(fitting))
    if (candidate !== undefined) candidate[isHit ? 'mayBeHit' : 'mayBeMissed'] = true;
}

const drawsAt = (draws: Drawn[], pixel: number): DrawStep[] =>
  draws
    .filter(({ coverageMaps }) => coverageMaps.some(({ candidates }) => candidates.has(pixel)))
    .map(({ step }) => step);

/** `tolerance` is a part of 1. */
export function judgePixels(
  result: Result,
  values: Values,
  pixels: PixelSet,
  history: Event[],
  side: MeasuredSide,
  tolerance: number,
): SideVerdict {
  const simulation = simulate(history, side);
  const contentsAt = contentsOf(result, simulation);
  let open = Array.from(pixels.numbers, (pixel) => {
    const [seen, contents]: [Seen, Content[]] = [seenAt(result, values, pixel), contentsAt(pixel)];
    const possible = contents.filter((content) => fitsDepthAndStencil(result, seen, content));
    const verdict: PixelVerdict = { pixel, contents, fitting: [], channels: new Map() };
    return { verdict, seen, possible, recipe: recipeOf(possible.flatMap(({ colors }) => colors)) };
  });
  const verdicts = open.map(({ verdict }) => verdict);
  const keepOpen = (rule: RuleName | undefined, slack: number): void => {
    open = open.filter(({ verdict, seen, possible }) => {
      verdict.fitting = possible.filter(({ colors }) =>
        fitsColor(result, seen, verdict.channels.get(colors[0]), slack),
      );
      verdict.granted = rule;
      return verdict.fitting.length === 0;
    });
  };
  for (const leeway of leewaysOf(side.tolerances)) {
    shadeAll(
      open.map(({ recipe }) => recipe),
      side,
      leeway,
    );
    for (const { verdict, recipe } of open) verdict.channels = channelsOf(recipe);
    side.budget.spend(COLOR_WORK * open.reduce((sum, { recipe }) => sum + recipe.length, 0));
    keepOpen(leeway.rule, 0);
  }
  if (tolerance > 0) keepOpen('tolerance', tolerance);

  const { draws } = simulation;
  const misfits = open.map(({ verdict: { pixel, contents, channels }, seen, possible }): Misfit => ({
    pixel,
    step: drawsAt(draws, pixel).at(-1),
    ...describeMisfit(
      result,
      seen,
      contents,
      possible.flatMap(({ colors }) => colors.map((color) => channels.get(color)!)),
    ),
  }));
  const limited = draws.filter(({ coverageMaps }) => coverageMaps[0].countLimits.length > 0);
  if (limited.length > 0) verdicts.forEach(noteHits);
  for (const { step, coverageMaps } of limited) {
    for (const limit of coverageMaps[0].countLimits) {
      const text = breachOf(limit);
      if (text === undefined) continue;
      const counted = limit.members.find((member) => member !== undefined)?.primitive;
      misfits.push({ pixel: limit.pixel[1] * result.size[0] + limit.pixel[0], counted, step, fault: 'coverage', text });
    }
  }
  return { pixels: verdicts, misfits, draws };
}
