// Names the draw and the rule behind a difference. Whether it is allowed at all is decided elsewhere.
import type { RuleName, TooWide } from '../../validate/verdict.ts';
import { type Fragment, wideningOf } from '../fragments/shade.ts';
import { choicesOf, type Content, recipeOf } from '../outcome/content.ts';
import { isUnbounded } from '../samples/candidates.ts';
import type { DrawStep } from '../script/steps.ts';
import { isTooWide } from '../shader/widening.ts';
import type { MeasuredSide } from '../side.ts';
import { clamp } from '../tolerances.ts';
import { tableOf } from '../vertices/table.ts';
import { fitsColor, fitsDepthAndStencil, type Seen } from './fit.ts';
import type { PixelVerdict } from './pixels.ts';
import type { Result } from './results.ts';

export interface Reason {
  step?: DrawStep;
  rule: RuleName;
}

export const roundingRuleOf = ({ step, color }: Result): RuleName =>
  step?.kind === 'texels' && color !== undefined ? 'render-target-rounding' : 'fixed-point-conversion';

const fragmentsIn = ({ colors }: Content): Fragment[] => recipeOf(colors).flatMap(({ fragment }) => fragment ?? []);

/** Whether the two sides hold the size of a point or the width of a line to different limits. */
function isHeldOtherwise({ primitive: { vertices }, step }: Fragment, sides: MeasuredSide[]): boolean {
  const [our, their] = sides.map(({ tolerances }) =>
    vertices.length === 1
      ? clamp(vertices[0].pointSize, tolerances.pointSizes)
      : clamp(step.state.lineWidth[0], tolerances.lineWidths),
  );
  return vertices.length < 3 && our !== their;
}

/** Where the ways to the two sides' contents part. */
function choiceBehind(theirs: Content[], ours: Content[]): Reason | undefined {
  const [their, our] = [theirs, ours].map(choicesOf);
  const own = [...their].filter((choice) => choice.step !== undefined && !our.has(choice));
  const isTold = (rule: RuleName | undefined): boolean =>
    rule === 'steep-line-first-pixel' || rule === 'wide-primitive-clipping';
  const choice = own.find(({ rule, isHit }) => isTold(rule) && !isHit) ?? own.at(-1);
  if (choice === undefined) return undefined;
  return {
    step: choice.step,
    rule: choice.rule === 'steep-line-first-pixel' && choice.isHit ? 'line-rasterization' : choice.rule!,
  };
}

/** For a pixel at which both sides are within bounds. */
export function reasonFor(
  result: Result,
  [ours, theirs]: PixelVerdict[],
  seen: Seen[],
  isSlight: boolean,
  sides: MeasuredSide[],
): Reason {
  const [content] = theirs.fitting;
  const recipe = recipeOf(content.colors);
  const fragments = recipe.flatMap(({ fragment }) => fragment ?? []);
  const resized = [...fragments, ...fragmentsIn(ours.fitting[0])].find((fragment) => isHeldOtherwise(fragment, sides));
  if (resized !== undefined) return { step: resized.step, rule: 'size-limits' };

  const colorOf = ({ colors }: Content): Parameters<typeof fitsColor>[2] => theirs.channels.get(colors[0]);
  const fitsOurs = (one: Content): boolean =>
    fitsDepthAndStencil(result, seen[0], one) &&
    (one.colors.length > 0 && colorOf(one) === undefined ? true : fitsColor(result, seen[0], colorOf(one)));
  const chosen = theirs.fitting.some(fitsOurs)
    ? undefined
    : choiceBehind(theirs.fitting, theirs.contents.filter(fitsOurs));
  if (chosen !== undefined && theirs.contents.some(fitsOurs)) return chosen;

  if (String(seen[0].color) === String(seen[1].color)) {
    const { step } = content.depth;
    const rule =
      step === undefined
        ? 'fixed-point-conversion'
        : step.state.enabled.has('POLYGON_OFFSET_FILL')
          ? 'polygon-offset'
          : 'interpolation';
    return { step, rule };
  }
  const step = fragments.reduce<DrawStep | undefined>(
    (last, one) => (last === undefined || one.step.index > last.index ? one.step : last),
    undefined,
  );
  const rules = recipe.flatMap(({ rule }) => rule ?? []);
  const filtered = fragments.find(({ shaded }) => shaded!.isFiltered);
  const isAnisotropic = [...(filtered?.step.bindings.values() ?? [])].some(
    ({ parameters }) => parameters.MAX_ANISOTROPY > 1,
  );
  const rule =
    (ours.granted === 'tolerance' ? ours.granted : undefined) ??
    rules.find((one) => one === 'vertex-precision') ??
    rules.find((one) => one !== 'blend-precision') ??
    theirs.granted ??
    ours.granted ??
    (filtered && (isAnisotropic ? 'anisotropic-filtering' : 'texture-filtering')) ??
    rules[0] ??
    (isSlight || step === undefined
      ? roundingRuleOf(result)
      : fragments.some(({ primitive }) => primitive.vertices.length < 3)
        ? 'interpolation'
        : 'shader-precision');
  return { step: step ?? fragmentsIn(ours.fitting[0]).at(-1)?.step, rule };
}

/** The fragment to blame, if the side's colour fits only bounds that are too wide to mean anything. */
export function tooWideIn({ fitting, channels }: PixelVerdict): Fragment | undefined {
  if (!fitting.every(({ colors }) => channels.get(colors[0])?.some(([low, high]) => isTooWide(low, high))))
    return undefined;
  const isWide = ({ shaded, step }: Fragment): boolean =>
    shaded!.colors.some(
      ([low, high], slot) =>
        slot % 4 < (step.target.colors[slot >> 2]?.image.format.bits.length ?? 0) && isTooWide(low, high),
    );
  const wide = fragmentsIn(fitting[0]).filter(isWide);
  return wide.find(({ primitive }) => isUnbounded(primitive)) ?? wide.at(-1);
}

/** Where that began. Without a line, it was in the fragment's inputs. */
export function lineBehind(fragment: Fragment, side: MeasuredSide): Omit<TooWide, 'pixels'> {
  const { step, primitive } = fragment;
  const line = primitive.vertices
    .map(({ cell }) => tableOf(step, side).wideningOf(cell, isUnbounded(primitive)))
    .find((one) => one !== undefined);
  const inFragment = isUnbounded(primitive) ? undefined : wideningOf(fragment, side);
  return line !== undefined || inFragment === undefined
    ? { draw: step.draw, stage: 'vertex', line }
    : { draw: step.draw, stage: 'fragment', line: inFragment };
}
