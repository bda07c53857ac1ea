// Random fixed-function state and clears. Every value can come up, but those that let fragments through are favoured.

import type { Size } from '../../../scene/scene.ts';
import { times, type Random } from '../kit/random.ts';
import {
  BLEND_EQUATIONS,
  BLEND_FACTORS,
  COMPARISONS,
  STENCIL_OPS,
  WINDINGS,
  type BlendFactor,
  type BlendFunction,
  type Color,
  type Rectangle,
  type State,
  type StencilFace,
} from '../kit/state.ts';
import type { Clear } from './plan.ts';

export function randomColor(random: Random): Color {
  return times(4, () => Math.fround(random.between(0, 1))) as Color;
}

/** Mostly within the window, and sometimes over its edges. */
function randomBox(random: Random, [width, height]: Size): Rectangle {
  const margin = (extent: number): number => Math.round(extent * random.between(-0.15, 0.3));
  const [x, y] = [margin(width), margin(height)];
  return [x, y, width - x - margin(width), height - y - margin(height)];
}

/** Small values meet each other in comparisons; the largest ones clamp and wrap. */
function stencilValue(random: Random): number {
  return random.chance(0.7) ? random.pick([0, 0, 1, 2, 254, 255]) : random.integer(0, 255);
}

function stencilFace(random: Random): StencilFace {
  const [fail, depthFail, pass] = times(3, () => random.pick(STENCIL_OPS));
  return { test: random.chance(0.45) ? 'ALWAYS' : random.pick(COMPARISONS), fail, depthFail, pass };
}

function blendFunction(random: Random): BlendFunction {
  const source = random.pick(BLEND_FACTORS);
  // WebGL forbids the constant colour as one factor with the constant alpha as the other.
  const constant = (factor: BlendFactor): string | undefined => /CONSTANT_\w+/.exec(factor)?.[0];
  const destinations = BLEND_FACTORS.filter(
    (factor) =>
      factor !== 'SRC_ALPHA_SATURATE' &&
      (!constant(source) || !constant(factor) || constant(source) === constant(factor)),
  );
  return [source, random.pick(destinations), random.chance(0.5) ? 'FUNC_ADD' : random.pick(BLEND_EQUATIONS)];
}

type Generators = { [Name in keyof State]-?: [chance: number, make: (random: Random, size: Size) => State[Name]] };

/** How often a draw departs from each setting's initial value, and to what. */
const GENERATORS: Generators = {
  viewport: [0.25, randomBox],
  depthRange: [0.2, (random) => [Math.fround(random.between(0, 0.5)), Math.fround(random.between(0.5, 1))]],
  scissor: [0.2, randomBox],
  cull: [0.25, (random) => random.weighted({ FRONT: 5, BACK: 5, FRONT_AND_BACK: 1 })],
  frontFace: [0.4, (random) => random.pick(WINDINGS)],
  polygonOffset: [0.25, (random) => [random.integer(-12, 12) / 4, random.integer(-4, 4) * random.pick([1, 1, 1000])]],
  lineWidth: [0.5, (random) => (random.chance(0.7) ? random.integer(2, 8) : random.integer(4, 80) / 8)],
  depth: [0.6, (random) => random.pick(random.chance(0.6) ? ['LESS', 'LEQUAL'] : COMPARISONS)],
  depthMask: [0.15, () => false],
  stencil: [
    0.3,
    (random) => ({
      ...stencilFace(random),
      reference: stencilValue(random),
      mask: random.chance(0.6) ? 255 : random.integer(0, 255),
      ...(random.chance(0.4) && { back: stencilFace(random) }),
    }),
  ],
  stencilMask: [0.2, (random) => random.integer(0, 255)],
  blend: [
    0.35,
    (random) => ({ color: blendFunction(random), ...(random.chance(0.4) && { alpha: blendFunction(random) }) }),
  ],
  blendColor: [0.8, randomColor],
  colorMask: [0.12, (random) => times(4, () => random.chance(0.6)) as State['colorMask']],
};

export function randomState(random: Random, size: Size): State {
  const chosen = Object.entries(GENERATORS).filter(([, [chance]]) => random.chance(chance));
  return Object.fromEntries(chosen.map(([name, [, make]]) => [name, make(random, size)]));
}

export function firstClear(random: Random): Clear {
  const depth = random.chance(0.45) ? 1 : Math.fround(random.between(0.4, 0.9));
  return { clear: { color: randomColor(random), depth, stencil: stencilValue(random) }, state: {} };
}

/** Scissored or partial, so that it leaves something of the draws before it. */
export function laterClear(random: Random, size: Size): Clear {
  const { color, depth, stencil } = firstClear(random).clear;
  const state = randomState(random, size);
  const clear = {
    ...(state.scissor !== undefined && { color }),
    ...(random.chance(0.6) && { depth }),
    ...(random.chance(0.6) && { stencil }),
  };
  return { clear, state };
}
