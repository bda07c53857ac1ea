// Judges the pixels of a result at which the two sides differ.
import type { Cause, RuleName, TooWide } from '../../validate/verdict.ts';
import { driverFaultBehind, type Suspect } from '../driver-faults.ts';
import { coverageMapsOf, type Drawn } from '../outcome/draw.ts';
import type { Event } from '../outcome/history.ts';
import { contains, isUnbounded, regionOf } from '../samples/candidates.ts';
import { PixelSet } from '../samples/pixel-set.ts';
import type { DrawStep, Script, Step } from '../script/steps.ts';
import type { MeasuredSide } from '../side.ts';
import { batchesOf, forgetTables } from '../vertices/table.ts';
import { differencesIn } from './differences.ts';
import type { Findings } from './findings.ts';
import { seenAt } from './fit.ts';
import {
  coordinatesOf,
  historyBehind,
  judgePixels,
  type Misfit,
  type PixelVerdict,
  type SideVerdict,
} from './pixels.ts';
import { pixelAt, type Result, type Values } from './results.ts';
import { lineBehind, reasonFor, roundingRuleOf, tooWideIn } from './rules.ts';

export interface Trial {
  script: Script;
  sides: MeasuredSide[];
  findings: Findings;
  /** On a colour, as a part of 1. */
  tolerance: number;
  /** Whether to judge the pixels that are equal too. */
  audit: boolean;
}

/** So many are judged at once. What the checker holds for them then fits the processor's cache. */
const BATCH = 1024;
/**
 * Of the pixels that differ slightly, batches of these sizes are judged, each spread over the image. They can show only a
 * side that keeps to one end of what it may do. No more are begun once the result, or the scene, has cost this much.
 */
const [SAMPLES, RESULT_WORK, SCENE_WORK] = [[64, 256, 1024, 1024, 1024], 2 ** 24, 2 ** 29];

/** So many of the pixels, evenly spread, and the rest. */
function split(pixels: number[], count: number): number[][] {
  const [parts, every]: [number[][], number] = [[[], []], Math.ceil(pixels.length / count)];
  pixels.forEach((pixel, at) => parts[Number(at % every > 0)].push(pixel));
  return parts;
}

const COVERAGE_RULES: RuleName[] = [
  'triangle-edges',
  'line-rasterization',
  'steep-line-first-pixel',
  'point-edges',
  'size-limits',
  'wide-primitive-clipping',
];

export const stepsBefore = ({ steps }: Script, { step }: Result): Step[] =>
  step === undefined ? steps : steps.slice(0, steps.indexOf(step));

export const drawsIn = (history: Event[]): DrawStep[] =>
  history.flatMap((event) => (event.kind === 'draw' ? [event.step] : []));

/** The limits on a line's fragments are about all of its pixels, so one that differs brings in the others. */
export function withWholeLines(result: Result, pixels: PixelSet, history: Event[], sides: MeasuredSide[]): PixelSet {
  const [width, box] = [result.size[0], regionOf(result.box)];
  const isShown = ({ mode, target }: DrawStep): boolean =>
    mode.startsWith('LINE') &&
    target.samples === 1 &&
    [target.depthStencil, ...target.colors].some(
      (surface) => surface !== undefined && surface.image === (result.color ?? result.depthStencil)!.image,
    );
  const more = drawsIn(history)
    .filter(isShown)
    .flatMap((step) => sides.flatMap((side) => coverageMapsOf(step, side, pixels)[0].linePixels));
  const inside = more.filter((pixel) => contains(box, pixel % width, Math.floor(pixel / width)));
  return inside.length === 0 ? pixels : pixels.with(new PixelSet(inside, width));
}

const suspectsAt = (draws: Drawn[], { pixel, counted }: Misfit): Suspect[] =>
  draws.map(({ step, coverageMaps: [{ candidates }] }) => ({
    step,
    ws: (candidates.get(pixel) ?? []).flatMap(({ primitive }) => primitive.vertices.map(({ clip }) => clip[3])),
    countedEnds: counted?.vertices,
  }));

class ImageJudge {
  /** Whether our side has been found out of bounds, after which the rest can change nothing. */
  isSettled = false;
  readonly #result: Result;
  readonly #trial: Trial;
  readonly #values: Values[];
  readonly #steps: Step[];
  /** The line is found for the first such pixel of a draw, and apart from that for the first of its unbounded primitives. */
  readonly #tooWide = new Map<string, TooWide>();

  constructor(result: Result, values: Values[], trial: Trial) {
    [this.#result, this.#values, this.#trial, this.#steps] = [result, values, trial, stepsBefore(trial.script, result)];
  }

  #historyOf(pixels: PixelSet, side: number): Event[] {
    return historyBehind(this.#result, this.#values[side], pixels, this.#steps, this.#trial.sides[side]);
  }

  /** `kind` is how the pixels differ. */
  judge(numbers: number[], kind: 'large' | 'slight' | 'equal'): void {
    const [result, { sides, tolerance }] = [this.#result, this.#trial];
    const asked = new PixelSet(numbers, result.size[0]);
    const pixels = kind === 'slight' ? asked : withWholeLines(result, asked, this.#historyOf(asked, 0), sides);
    const verdicts = sides.map((side, at) =>
      judgePixels(result, this.#values[at], pixels, this.#historyOf(pixels, at), side, tolerance),
    );
    const isAsked = new Set(numbers);
    this.#blame(verdicts, isAsked, kind !== 'equal');
    if (kind === 'equal') return;
    verdicts[0].pixels.forEach((ours, at) => {
      const pair = [ours, verdicts[1].pixels[at]];
      if (isAsked.has(ours.pixel) && pair.every(({ fitting }) => fitting.length > 0))
        this.#allow(pair, kind === 'slight');
    });
  }

  #blame(verdicts: SideVerdict[], isAsked: Set<number>, differ: boolean): void {
    const [result, { sides, findings }] = [this.#result, this.#trial];
    const keyOf = ({ pixel, fault, text }: Misfit): string => (fault === 'coverage' ? `${pixel} ${text}` : `${pixel}`);
    const keys = verdicts.map(({ misfits }) => new Set(misfits.map(keyOf)));
    verdicts.forEach(({ misfits, draws }, at) => {
      for (const misfit of misfits) {
        const { pixel, step, fault, text } = misfit;
        const isShared = keys[1 - at].has(keyOf(misfit));
        // What two sides do alike is no cause of a difference.
        if ((fault === 'coverage' ? isShared && differ : !isAsked.has(pixel)) || (isShared && at === 1)) continue;
        const [side, place, draw] = [
          isShared ? ('both' as const) : sides[at].name,
          coordinatesOf(result, pixel),
          step?.draw ?? null,
        ];
        const driverFault =
          side === 'reference' ? driverFaultBehind(fault, suspectsAt(draws, misfit), sides[at].frame) : undefined;
        findings.blame({ side, draw, fault, pixel: place, text, driverFault, result });
        if (differ) findings.count({ draw, image: result.name, side, pixels: 1, pixel: place });
        this.isSettled ||= side === 'ours' && differ;
      }
    });
  }

  #allow(pair: PixelVerdict[], isSlight: boolean): void {
    const [result, { sides, findings, script }, [{ pixel }]] = [this.#result, this.#trial, pair];
    const seen = this.#values.map((values) => seenAt(result, values, pixel));
    const { step, rule } = reasonFor(result, pair, seen, isSlight, sides);
    findings.count({
      draw: step?.draw ?? null,
      image: result.name,
      rule,
      pixels: 1,
      pixel: coordinatesOf(result, pixel),
    });
    if (step !== undefined) {
      const fault: Cause['fault'] = COVERAGE_RULES.includes(rule)
        ? 'coverage'
        : seen[0].depth !== seen[1].depth || result.color === undefined
          ? 'depth'
          : 'color';
      findings.suspect({ draw: step.draw, call: step.index, method: script.recording.calls[step.index].call, fault });
    }
    const wide = isSlight ? [] : pair.map(tooWideIn);
    const side = wide.findIndex((fragment) => fragment !== undefined);
    if (side < 0) return;
    const fragment = wide[side]!;
    const key = `${fragment.step.draw} ${isUnbounded(fragment.primitive)}`;
    if (!this.#tooWide.has(key)) {
      this.#tooWide.set(key, { ...lineBehind(fragment, sides[side]), pixels: 0 });
      findings.tooWide.push(this.#tooWide.get(key)!);
    }
    this.#tooWide.get(key)!.pixels++;
  }

  /** For pixels that are not looked at one by one. */
  countTogether(numbers: number[], rule: RuleName | undefined): void {
    if (numbers.length === 0) return;
    const [spread] = split(numbers, BATCH);
    const draws = drawsIn(this.#historyOf(new PixelSet(spread, this.#result.size[0]), 0)).map(({ draw }) => draw);
    const pixel = coordinatesOf(this.#result, numbers[0]);
    this.#trial.findings.count({
      draw: draws[0] ?? null,
      ...(draws.length > 1 && { lastDraw: draws.at(-1) }),
      image: this.#result.name,
      ...(rule && { rule }),
      pixels: numbers.length,
      pixel,
    });
  }
}

/** Returns whether the two sides differ there. */
export function judgeImage(result: Result, trial: Trial): boolean {
  const values = trial.sides.map((side) => result.valuesOn(side));
  const [{ large, slight }, { budget }] = [differencesIn(result, values), trial.sides[0]];
  const judge = new ImageJudge(result, values, trial);
  const passedOver: number[][] = [];
  for (const batch of batchesOf(large, BATCH)) {
    if (judge.isSettled) passedOver.push(batch);
    else judge.judge(batch, 'large');
  }
  judge.countTogether(passedOver.flat(), undefined);

  const start = budget.spent;
  let left = slight;
  for (const count of trial.audit ? [Infinity] : SAMPLES) {
    if (
      left.length === 0 ||
      judge.isSettled ||
      budget.spent - start > RESULT_WORK ||
      (budget.spent > SCENE_WORK && result.step !== undefined)
    )
      break;
    const [sample, rest] = split(left, Math.min(count, left.length));
    judge.judge(sample, 'slight');
    left = rest;
  }
  judge.countTogether(left, roundingRuleOf(result));

  if (trial.audit) {
    const differing = new Set([...large, ...slight]);
    const all = Array.from({ length: result.box[2] * result.box[3] }, (_, place) => pixelAt(result, place));
    for (const batch of batchesOf(
      all.filter((pixel) => !differing.has(pixel)),
      BATCH,
    ))
      judge.judge(batch, 'equal');
  }
  trial.sides.forEach(forgetTables);
  return large.length + slight.length > 0;
}
