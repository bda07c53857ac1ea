// The per-sample operations (sections 4.1 and 4.2): the stencil test, the depth test, blending and the write masks. They
// are followed down each way that a sample in doubt, or a close comparison of depths, can go.
import type { RuleName } from '../../validate/verdict.ts';
import type { Fragment } from '../fragments/shade.ts';
import { type Candidate, isUnbounded } from '../samples/candidates.ts';
import { isInteger } from '../script/formats.ts';
import type { Target } from '../script/framebuffers.ts';
import type { State } from '../script/state.ts';
import type { ClearStep, DrawStep } from '../script/steps.ts';
import { clamp, hull, type Interval } from '../tolerances.ts';
import { blendOf } from './blend.ts';
import { COMPARISONS, ordersOf } from './compare.ts';
import { type Color, type Content, contentOf, type Depth, distinct } from './content.ts';
import { stored } from './rounding.ts';

/** A fragment at one sample. */
export interface Arrival {
  candidate: Candidate;
  fragment: Fragment & { lastWrite?: { before: Color[]; after: Color[] } };
  depth: Depth;
  /** Whether it is left after `discard` and the coverage masks: certainly, and perhaps. */
  isKept: boolean[];
}

const STENCIL_OPERATIONS: Record<string, (value: number, reference: number) => number> = {
  KEEP: (value) => value,
  ZERO: () => 0,
  REPLACE: (_, reference) => reference,
  INCR: (value) => Math.min(value + 1, 255),
  DECR: (value) => Math.max(value - 1, 0),
  INVERT: (value) => ~value,
  INCR_WRAP: (value) => value + 1,
  DECR_WRAP: (value) => value - 1,
};

/** At one sample. */
const MOST_CONTENTS = 6;

const masked = (old: number, value: number, mask: number): number => ((old & ~mask) | (value & mask)) & 255;

export const testsDepth = ({ target, state }: DrawStep): boolean => target.hasDepth && state.enabled.has('DEPTH_TEST');
export const testsStencil = ({ target, state }: DrawStep): boolean =>
  target.hasStencil && state.enabled.has('STENCIL_TEST');

type Write = (source: Interval[], before: Interval[]) => Interval[];

/** For each of a target's colours, what a colour makes of it. Nothing where it stays as it is. */
function writesOf(
  { colors }: Target,
  state: State,
  isOwn: boolean,
  mayBlend: boolean,
): ({ write: Write; blends: boolean } | undefined)[] {
  return colors.map((surface) => {
    if (surface === undefined || !state.colorMask.includes(true)) return undefined;
    const { format } = surface.image;
    const blend =
      mayBlend && state.enabled.has('BLEND') && !isInteger(format) ? blendOf(state, format, isOwn) : undefined;
    const write: Write = (source, before) =>
      (blend?.(source, before) ?? source).map((channel, at) =>
        state.colorMask[at] ? stored(format, at, channel, isOwn) : before[at],
      );
    return { write, blends: blend !== undefined };
  });
}

/** A colour that a fragment or a clear has written. */
class Written implements Color {
  readonly sources: Color[];
  readonly rule: RuleName | undefined;

  constructor(
    readonly fragment: Fragment | undefined,
    private readonly source: number | Interval[],
    private readonly how: { write: Write; blends: boolean },
    held: Color | undefined,
  ) {
    this.sources = held === undefined ? [] : [held];
    this.rule = how.blends ? 'blend-precision' : undefined;
  }

  combine(sources: Interval[][]): Interval[] {
    const { source } = this;
    return this.how.write(
      typeof source === 'number' ? this.fragment!.shaded!.colors.slice(4 * source, 4 * source + 4) : source,
      sources[0],
    );
  }
}

/** `from` is a fragment, or the colour of a clear. */
const written = (
  old: Color[],
  writes: ReturnType<typeof writesOf>,
  { colorMask }: State,
  from: Fragment | Interval[],
): Color[] =>
  old.map((held, location) => {
    const how = writes[location];
    if (how === undefined) return held;
    const kept = how.blends || colorMask.includes(false) ? held : undefined;
    return Array.isArray(from) ? new Written(undefined, from, how, kept) : new Written(from, location, how, kept);
  });

export function cleared(
  contents: Content[],
  { target, state, color, depth, stencil }: ClearStep,
  isOwn: boolean,
): Content[] {
  const newDepth = depth === undefined || !state.depthMask[0] ? undefined : { range: hull(depth) };
  const writes = writesOf(target, state, isOwn, false);
  return contents.map((old) =>
    contentOf(
      color === undefined
        ? old.colors
        : written(
            old.colors,
            writes,
            state,
            color.map((value) => hull(value || 0)),
          ),
      newDepth ?? old.depth,
      stencil === undefined ? old.stencil : masked(old.stencil, stencil, state.front.stencilMask[0]),
      old,
    ),
  );
}

/** Follows the fragments of one draw. */
export class Operations {
  /** How many samples may have passed. */
  readonly passed: Interval = [0, 0];
  readonly #step: DrawStep;
  readonly #writes: ReturnType<typeof writesOf>;
  readonly #testsDepth: boolean;
  readonly #testsStencil: boolean;
  /** What lets a comparison of depths, and whether a fragment is kept, go either way. */
  readonly #closeRule: RuleName;
  readonly #keptRule: RuleName;

  constructor(step: DrawStep, isOwn: boolean) {
    [this.#step, this.#testsDepth, this.#testsStencil] = [step, testsDepth(step), testsStencil(step)];
    this.#writes = writesOf(step.target, step.state, isOwn, true);
    this.#closeRule = step.state.enabled.has('POLYGON_OFFSET_FILL') ? 'polygon-offset' : 'interpolation';
    this.#keptRule = step.target.samples > 1 ? 'multisampling' : 'shader-precision';
  }

  #chosen(old: Content, rule: RuleName, candidate?: Candidate, isHit?: boolean): Content {
    const content = contentOf(old.colors, old.depth, old.stencil, old);
    content.choice = {
      earlier: old.choice === undefined ? [] : [old.choice],
      step: this.#step,
      rule,
      candidate,
      isHit,
    };
    const patch = candidate?.patch;
    if (patch !== undefined)
      content.covered = patch.last === candidate ? old.covered & ~patch.bit : old.covered | (isHit ? patch.bit : 0);
    return content;
  }

  /** `outcome` is 0 if the stencil test fails, 1 if the depth test does, and 2 if both pass. */
  #stencilAfter(
    { stencil }: Content,
    { stencilFunc, stencilOp, stencilMask }: State['front'],
    outcome: number,
  ): number {
    if (!this.#testsStencil) return stencil;
    return masked(
      stencil,
      STENCIL_OPERATIONS[stencilOp[outcome]](stencil, clamp(stencilFunc[1], [0, 255])),
      stencilMask[0],
    );
  }

  /** Adds what the tests may make of a content. Returns how many of those are passes. */
  #test(old: Content, { fragment, depth }: Arrival, face: State['front'], after: Content[]): number {
    const { state, target } = this.#step;
    if (this.#testsStencil) {
      const [comparison, reference, mask] = face.stencilFunc;
      if (!COMPARISONS[comparison].includes(Math.sign((clamp(reference, [0, 255]) & mask) - (old.stencil & mask)))) {
        after.push(contentOf(old.colors, old.depth, this.#stencilAfter(old, face, 0), old));
        return 0;
      }
    }
    const passing = COMPARISONS[this.#testsDepth ? state.depthFunc[0] : 'ALWAYS'];
    const orders = this.#testsDepth ? ordersOf(depth, old.depth, target.depthStencil!.image.format) : passing;
    const passes = orders.filter((order) => passing.includes(order)).length;
    const isClose = passes > 0 && passes < orders.length;
    if (passes < orders.length) {
      const failed = isClose ? this.#chosen(old, this.#closeRule) : old;
      after.push(
        this.#testsStencil ? contentOf(old.colors, old.depth, this.#stencilAfter(old, face, 1), failed) : failed,
      );
    }
    if (passes === 0) return 0;
    // The samples of a pixel mostly go the same way, and then share their colours.
    const { lastWrite } = fragment;
    const isRepeat = lastWrite?.before.every((color, at) => color === old.colors[at]);
    const colors = isRepeat ? lastWrite!.after : written(old.colors, this.#writes, state, fragment);
    if (!isRepeat) fragment.lastWrite = { before: old.colors, after: colors };
    const kept = this.#testsDepth && state.depthMask[0] ? depth : old.depth;
    after.push(
      contentOf(colors, kept, this.#stencilAfter(old, face, 2), isClose ? this.#chosen(old, this.#closeRule) : old),
    );
    return 1;
  }

  apply(before: Content[], arrival: Arrival): Content[] {
    const { candidate, isKept } = arrival;
    const { rule, patch, primitive } = candidate;
    const { front, back } = this.#step.state;
    const faces =
      primitive.isFront === false
        ? [back]
        : primitive.isFront === undefined && this.#testsStencil
          ? [front, back]
          : [front];
    const after: Content[] = [];
    let passes = 0;
    for (const old of before) {
      const isCovered = (old.covered & (patch?.bit ?? 0)) !== 0;
      if (rule !== undefined && (isCovered || patch?.last !== candidate))
        after.push(this.#chosen(old, rule, candidate, false));
      if (isCovered && patch!.isOnce) continue;
      const hit = rule === undefined ? old : this.#chosen(old, rule, candidate, true);
      if (!isKept[0]) after.push(isKept[1] ? this.#chosen(hit, this.#keptRule) : hit);
      if (!isKept[1]) continue;
      for (const face of faces)
        passes += this.#test(isKept[0] ? hit : this.#chosen(hit, this.#keptRule), arrival, face, after);
    }
    this.passed[0] += Number(passes === after.length);
    this.passed[1] += passes === 0 ? 0 : isUnbounded(primitive) ? Infinity : 1;
    // A resolve takes all of a sample's colours together in any case.
    return distinct(after, this.#step.target.samples > 1 ? 1 : MOST_CONTENTS);
  }

  /** Whether the depth test is certain to fail, now and after the draw's other fragments, with nothing else to come of it. */
  isHidden(contents: Content[], { depth }: Arrival): boolean {
    const { state, target } = this.#step;
    if (!this.#testsDepth || this.#testsStencil || state.depthFunc[0] === 'NOTEQUAL') return false;
    const passing = COMPARISONS[state.depthFunc[0]];
    return contents.every(
      (old) => !ordersOf(depth, old.depth, target.depthStencil!.image.format).some((order) => passing.includes(order)),
    );
  }
}
