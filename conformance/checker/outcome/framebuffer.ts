// Every content that a framebuffer may have, given a side's fragments: the stencil test, the depth test, blending and
// the write masks (sections 4.1 and 4.2), followed down each way that a close comparison of depths can go.
import { contains, regionOf } from '../samples/candidates.ts';
import { isInteger } from '../script/formats.ts';
import type { Target } from '../script/framebuffers.ts';
import type { State } from '../script/state.ts';
import type { ClearStep } from '../script/steps.ts';
import { clamp, hull, hullOf, Unjudged, type Interval } from '../tolerances.ts';
import { blend } from './blend.ts';
import { COMPARISONS, ordersOf } from './compare.ts';
import { stored } from './rounding.ts';

export interface DepthStencil {
  /** Before it is rounded. */
  depth: Interval;
  stencil: number;
}

/** One thing that a sample may hold. It has four channels for each of the target's colours. */
export interface Content extends DepthStencil {
  color: Interval[];
}

export interface Fragment {
  /** By slot. */
  color: Interval[];
  depth: Interval;
  isFront: boolean;
  mayBeDiscarded: boolean;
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

/** With more than this many contents at a sample, their colours are merged. */
const MOST_CONTENTS = 32;

const masked = (old: number, value: number, mask: number): number => ((old & ~mask) | (value & mask)) & 255;

function distinct(contents: Content[], keyOf: (content: Content) => string): Content[] {
  const kept = new Map<string, Content>();
  for (const content of contents) {
    const other = kept.get(keyOf(content)) ?? content;
    kept.set(keyOf(content), { ...content, color: hullOf([content.color, other.color]) });
  }
  return [...kept.values()];
}

export class Framebuffer {
  readonly target: Target;
  /** By sample, then row, then column. */
  readonly cells: Content[][];
  readonly #isOwn: boolean;

  constructor(target: Target, cells: Content[][], isOwn: boolean) {
    [this.target, this.cells, this.#isOwn] = [target, cells, isOwn];
  }

  /** `colorFor` gives what goes to one of the colour buffers, from its location and what it holds. */
  #write(
    old: Interval[],
    { colorMask }: State,
    colorFor: (location: number, held: Interval[]) => Interval[],
  ): Interval[] {
    return this.target.colors.flatMap((surface, location) => {
      const held = old.slice(4 * location, 4 * location + 4);
      if (surface === undefined) return held;
      const color = colorFor(location, held);
      return held.map((channel, at) =>
        colorMask[at] ? stored(surface.image.format, at, color[at], this.#isOwn) : channel,
      );
    });
  }

  clear({ state, color, depth, stencil }: ClearStep): void {
    const [width, height] = this.target.size;
    const box = state.enabled.has('SCISSOR_TEST') ? regionOf(state.scissor) : undefined;
    // Samples that held the same things still do.
    const cleared = new Map<Content[], Content[]>();
    this.cells.forEach((contents, cell) => {
      if (box !== undefined && !contains(box, cell % width, Math.floor(cell / width) % height)) return;
      const after =
        cleared.get(contents) ??
        contents.map((old) => ({
          color:
            color === undefined
              ? old.color
              : this.#write(old.color, state, () => color.map((value) => hull(value || 0))),
          depth: depth === undefined || !state.depthMask[0] ? old.depth : hull(depth),
          stencil: stencil === undefined ? old.stencil : masked(old.stencil, stencil, state.front.stencilMask[0]),
        }));
      cleared.set(contents, (this.cells[cell] = after));
    });
  }

  /** Returns how many samples may have passed: 0, 1 or either. */
  draw(cell: number, fragment: Fragment, state: State): Interval {
    const { colors, depthStencil, hasDepth, hasStencil } = this.target;
    const { stencilFunc, stencilOp, stencilMask } = fragment.isFront ? state.front : state.back;
    const testsStencil = hasStencil && state.enabled.has('STENCIL_TEST');
    const testsDepth = hasDepth && state.enabled.has('DEPTH_TEST');
    const [reference, mask] = [clamp(stencilFunc[1], [0, 255]), stencilFunc[2] & 255];
    const depth = fragment.depth.map((value) => clamp(value, [0, 1])) as Interval;
    const colorFor = (location: number, held: Interval[]): Interval[] => {
      const [source, { format }] = [fragment.color.slice(4 * location, 4 * location + 4), colors[location]!.image];
      return state.enabled.has('BLEND') && !isInteger(format)
        ? blend(source, held, state, format, this.#isOwn)
        : source;
    };

    const before = this.cells[cell];
    let after = fragment.mayBeDiscarded ? [...before] : [];
    let passes = 0;
    for (const old of before) {
      const stencilAfter = (outcome: number): number =>
        testsStencil
          ? masked(old.stencil, STENCIL_OPERATIONS[stencilOp[outcome]](old.stencil, reference), stencilMask[0])
          : old.stencil;
      if (testsStencil && !COMPARISONS[stencilFunc[0]].includes(Math.sign((reference & mask) - (old.stencil & mask)))) {
        after.push({ ...old, stencil: stencilAfter(0) });
        continue;
      }
      const orders = testsDepth ? ordersOf(depth, old.depth, depthStencil!.image.format) : undefined;
      const results = orders?.map((order) => COMPARISONS[state.depthFunc[0]].includes(order)) ?? [true];
      if (results.includes(false)) after.push({ ...old, stencil: stencilAfter(1) });
      if (!results.includes(true)) continue;
      passes++;
      after.push({
        color: this.#write(old.color, state, colorFor),
        depth: testsDepth && state.depthMask[0] ? depth : old.depth,
        stencil: stencilAfter(2),
      });
    }
    const passed: Interval = [Number(passes === after.length), Number(passes > 0)];
    if (after.length > 1) after = distinct(after, ({ color, depth, stencil }) => `${color} ${depth} ${stencil}`);
    if (after.length > MOST_CONTENTS) after = distinct(after, ({ depth, stencil }) => `${depth} ${stencil}`);
    if (after.length > MOST_CONTENTS ** 2) throw new Unjudged('too many depths are nearly equal at one pixel');
    this.cells[cell] = after;
    return passed;
  }
}
