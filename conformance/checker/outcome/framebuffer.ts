// Every content that the drawing buffer may have, given a side's fragments: the stencil test, the depth test, blending
// and the write masks (sections 4.1 and 4.2), followed down each way that a close comparison of depths can go.
import type { Pixel } from '../../verdict.ts';
import { blend, inSteps, type Rounding } from './blend.ts';
import { contains, regionOf } from '../samples/candidates.ts';
import { DEPTH_STEPS } from '../samples/interpolation.ts';
import { clamp, hull, Unjudged, type Interval } from '../latitude.ts';
import type { State } from '../script/state.ts';
import type { ClearStep, Script } from '../script/steps.ts';

/** One thing that a pixel may hold. Colour is in whole steps; depth is in steps, before it is rounded. */
export interface Content {
  color: Interval[];
  depth: Interval;
  stencil: number;
}

/** A shaded fragment, with colour and depth from 0 to 1. */
export interface Fragment {
  color: Interval[];
  depth: Interval;
  isFront: boolean;
  mayBeDiscarded: boolean;
}

/** Whether each comparison passes a value that is less, equal and greater. */
const COMPARISONS: Record<string, number[]> = {
  NEVER: [],
  LESS: [-1],
  EQUAL: [0],
  LEQUAL: [-1, 0],
  GREATER: [1],
  NOTEQUAL: [-1, 1],
  GEQUAL: [0, 1],
  ALWAYS: [-1, 0, 1],
};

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

/** How far a stored depth may be from its value: the product is rounded to a float32, and then to either neighbour. */
export const DEPTH_ROUNDING = 1.5;
/** With more than this many contents at a pixel, their colours are merged. */
const MOST_CONTENTS = 32;

/** How a depth may compare with a stored one. The same number always converts in the same way. */
function ordersOf([low, high]: Interval, stored: Interval): number[] {
  if (low === high && stored[0] === low && stored[1] === low) return [0];
  const isClose = low - stored[1] <= DEPTH_ROUNDING && stored[0] - high <= DEPTH_ROUNDING;
  // A depth that is kept as a float may be compared with one that was rounded.
  return isClose ? [-1, 0, 1] : [Math.sign(low - stored[0])];
}

const masked = (old: number, value: number, mask: number): number => ((old & ~mask) | (value & mask)) & 255;

function distinct(contents: Content[], keyOf: (content: Content) => string): Content[] {
  const kept = new Map<string, Content>();
  for (const content of contents) {
    const other = kept.get(keyOf(content));
    const color = content.color.map((channel, at) => hull(...channel, ...(other?.color[at] ?? [])));
    kept.set(keyOf(content), { ...content, color });
  }
  return [...kept.values()];
}

export class Framebuffer {
  readonly pixels: Content[][];
  readonly #width: number;
  readonly #attributes: Required<Pick<WebGLContextAttributes, 'alpha' | 'depth' | 'stencil'>>;
  readonly #round: Rounding;

  constructor({ size: [width, height], recording }: Script, round: Rounding) {
    const { alpha = true, depth = true, stencil = false } = recording.attributes;
    [this.#width, this.#attributes, this.#round] = [width, { alpha, depth, stencil }, round];
    const color = [0, 0, 0, alpha ? 0 : 255].map((value) => hull(value));
    this.pixels = Array<Content[]>(width * height).fill([{ color, depth: hull(DEPTH_STEPS), stencil: 0 }]);
  }

  pixelOf(number: number): Pixel {
    return [number % this.#width, Math.floor(number / this.#width)];
  }

  #write(old: Interval[], color: Interval[], { colorMask }: State): Interval[] {
    return old.map((channel, at) => (colorMask[at] && (at < 3 || this.#attributes.alpha) ? color[at] : channel));
  }

  clear({ state, color, depth, stencil }: ClearStep): void {
    const stored = color?.slice(0, 4).map((value) => this.#round(inSteps(hull(value))));
    const box = state.enabled.has('SCISSOR_TEST') ? regionOf(state.scissor) : undefined;
    // Pixels that held the same things still do.
    const cleared = new Map<Content[], Content[]>();
    this.pixels.forEach((contents, number) => {
      if (box !== undefined && !contains(box, ...this.pixelOf(number))) return;
      const after =
        cleared.get(contents) ??
        contents.map((old) => ({
          color: stored === undefined ? old.color : this.#write(old.color, stored, state),
          depth: depth === undefined || !state.depthMask[0] ? old.depth : hull(depth * DEPTH_STEPS),
          stencil: stencil === undefined ? old.stencil : masked(old.stencil, stencil, state.front.stencilMask[0]),
        }));
      cleared.set(contents, (this.pixels[number] = after));
    });
  }

  /** Returns how many samples may have passed: 0, 1 or either. */
  draw(number: number, fragment: Fragment, state: State): Interval {
    const { stencilFunc, stencilOp, stencilMask } = fragment.isFront ? state.front : state.back;
    const testsStencil = this.#attributes.stencil && state.enabled.has('STENCIL_TEST');
    const testsDepth = this.#attributes.depth && state.enabled.has('DEPTH_TEST');
    const [reference, mask] = [clamp(stencilFunc[1], [0, 255]), stencilFunc[2] & 255];
    const depth = fragment.depth.map((value) => clamp(value, [0, 1]) * DEPTH_STEPS) as Interval;
    const source = fragment.color.map(inSteps);

    const before = this.pixels[number];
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
      const results = testsDepth
        ? ordersOf(depth, old.depth).map((order) => COMPARISONS[state.depthFunc[0]].includes(order))
        : [true];
      if (results.includes(false)) after.push({ ...old, stencil: stencilAfter(1) });
      if (!results.includes(true)) continue;
      const color = state.enabled.has('BLEND') ? blend(source, old.color, state, this.#round) : source.map(this.#round);
      passes++;
      after.push({
        color: this.#write(old.color, color, state),
        depth: testsDepth && state.depthMask[0] ? depth : old.depth,
        stencil: stencilAfter(2),
      });
    }
    const passed: Interval = [Number(passes === after.length), Number(passes > 0)];
    if (after.length > 1) after = distinct(after, ({ color, depth, stencil }) => `${color} ${depth} ${stencil}`);
    if (after.length > MOST_CONTENTS) after = distinct(after, ({ depth, stencil }) => `${depth} ${stencil}`);
    if (after.length > MOST_CONTENTS ** 2)
      throw new Unjudged(`too many depths are nearly equal at (${this.pixelOf(number)})`);
    this.pixels[number] = after;
    return passed;
  }
}
