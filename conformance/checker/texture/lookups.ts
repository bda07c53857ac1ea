// The lookup functions of GLSL ES 3.00 (section 8.8), as a shader that the checker runs calls them.
import type { SamplerType } from '../../../rasterizer/compiler/glsl/index.ts';
import type { Leeway } from '../leeway.ts';
import { targetsOf } from '../script/programs.ts';
import type { Binding, DrawStep } from '../script/steps.ts';
import { divide } from '../shader/arithmetic.ts';
import { differenceAlong } from '../shader/derivatives.ts';
import type { Invocations } from '../shader/interpreter.ts';
import { blank, highAt, type Lanes, lowAt, type Mask, type Value, ZERO } from '../shader/lanes.ts';
import type { MeasuredSide } from '../side.ts';
import { ANYTHING, hull, type Interval, perhapsClamped } from '../tolerances.ts';
import { type Bounds, empty, Filter, include, newBounds } from './filter.ts';
import { Sampler, widen } from './sampler.ts';

/** What loading a texel costs, and a lookup besides, in the units of the budget. */
const [LOAD_WORK, LOOKUP_WORK] = [16, 200];

const [RESULT, PART] = [newBounds(), newBounds()];
/** What an incomplete texture gives. */
const BLACK = Float64Array.of(0, 0, 0, 0, 0, 0, 1, 1);
/** WebGL 2.0, "Texel Fetches". */
const OUTSIDE = Float64Array.of(0, 0, 0, 0, 0, 0, 0, 1);

/** A coordinate that is undefined may be anywhere. */
function intervalAt(lanes: Lanes, lane: number): Interval {
  const low = lowAt(lanes, lane);
  const high = highAt(lanes, lane);
  return low <= high ? [low, high] : ANYTHING;
}

const boxAt = (value: Value, lane: number): Interval[] => value.map((lanes) => intervalAt(lanes, lane));

/** Whether a lookup's result depends on its derivatives. */
export const needsDerivatives = ({
  levels,
  parameters: { MIN_FILTER, MAG_FILTER, MAX_ANISOTROPY },
}: Binding): boolean => levels.length > 1 || !MIN_FILTER.startsWith(MAG_FILTER) || MAX_ANISOTROPY > 1;

function sizeOf({ binding: { levels } }: Sampler, [low, high]: Interval, into: Bounds): void {
  if (!(low >= 0 && high < levels.length)) return void into.fill(NaN);
  for (let axis = 0; axis < 3; axis++)
    into.set([levels[high].image.size[axis], levels[low].image.size[axis]], 2 * axis);
}

function fetch(sampler: Sampler, place: Interval[], [first, last]: Interval, into: Bounds): void {
  const { levels } = sampler.binding;
  if (!(first >= 0 && last < levels.length)) return void into.fill(NaN);
  empty(into);
  for (let number = first; number <= last; number++) {
    const level = sampler.levelAt(number);
    const inside = place.map(([low, high], axis) => [Math.max(low, 0), Math.min(high, level.size[axis] - 1)]);
    if (inside.some(([low, high], axis) => low !== place[axis][0] || high !== place[axis][1])) include(into, OUTSIDE);
    if (inside.some(([low, high]) => low > high)) continue;
    level.reference = undefined;
    if (inside.every(([low, high]) => low === high)) level.fetch(inside[0][0], inside[1][0], inside[2]?.[0] ?? 0, PART);
    else new Filter((x, y, z, bounds) => level.fetch(x, y, z, bounds)).over(inside.flat(), false, PART);
    include(into, PART);
  }
  widen(into, sampler.format, false);
}

/** For one draw. Its texels are those that the side went on with. */
export class Lookups {
  /** The lanes in which a lookup has mixed texels. Its owner gives it a new one for each run. */
  mixed: Mask = new Uint8Array();
  readonly #samplers = new Map<Binding, Sampler>();
  readonly #step: DrawStep;
  readonly #side: MeasuredSide;
  readonly #leeway: Leeway;
  /** Without quads, nothing chooses a level but an argument. */
  readonly #hasQuads: boolean;

  constructor(step: DrawStep, side: MeasuredSide, leeway: Leeway, hasQuads: boolean) {
    [this.#step, this.#side, this.#leeway, this.#hasQuads] = [step, side, leeway, hasQuads];
  }

  #samplerOf(binding: Binding): Sampler {
    const options = { isOwn: this.#leeway.isOwn, webgl2: this.#step.webgl2 };
    if (!this.#samplers.has(binding))
      this.#samplers.set(binding, new Sampler(binding, (step) => this.#side.inputs.texelsOf(step), options));
    return this.#samplers.get(binding)!;
  }

  readonly lookUp: Invocations['lookUp'] = (
    { name, type, args: [{ type: samplerType }] },
    [[unit], ...args],
    mask,
    together,
  ) => {
    const binding = this.#step.bindings.get(`${lowAt(unit, mask.indexOf(1))} ${targetsOf(samplerType)[0]}`);
    const sampler = binding && this.#samplerOf(binding);
    const boundsIn =
      sampler === undefined
        ? (): void =>
            type.components === 4 ? RESULT.set(name.startsWith('texelFetch') ? OUTSIDE : BLACK) : void RESULT.fill(NaN)
        : this.#prepare(name, samplerType as SamplerType, sampler, args, together);
    const result = Array.from({ length: type.components }, () => blank(2 * mask.length));
    let lookups = 0;
    for (let lane = 0; lane < mask.length; lane++) {
      if (mask[lane] === 0) continue;
      boundsIn(lane);
      lookups++;
      if (sampler?.isMixed) this.mixed[lane] = 1;
      for (let channel = 0; channel < result.length; channel++) {
        result[channel][2 * lane] = RESULT[2 * channel];
        result[channel][2 * lane + 1] = RESULT[2 * channel + 1];
      }
    }
    this.#side.budget.spend(LOOKUP_WORK * lookups + LOAD_WORK * (sampler?.takeLoads() ?? 0));
    return result;
  };

  /** Returns what puts one lane's bounds into `RESULT`. */
  #prepare(
    name: string,
    { dimension, shadow }: SamplerType,
    sampler: Sampler,
    [given, ...rest]: Value[],
    together: () => Mask,
  ): (lane: number) => void {
    if (name === 'textureSize') return (lane) => sizeOf(sampler, intervalAt(given[0], lane), RESULT);
    const gradients = name.includes('Grad') ? rest.splice(0, 2) : undefined;
    const [level] = /Lod|Fetch/.test(name) ? rest.shift()! : [undefined];
    const offset = [...(name.endsWith('Offset') ? rest.shift()! : []).map(([low]) => low), 0, 0, 0];
    if (name.startsWith('texelFetch')) {
      const placeAt = (lane: number): Interval[] =>
        boxAt(given, lane).map(([low, high], axis) => [low + offset[axis], high + offset[axis]]);
      return (lane) => fetch(sampler, placeAt(lane), intervalAt(level!, lane), RESULT);
    }
    const all = name.includes('Proj')
      ? given.slice(0, -1).map((lanes) => divide(lanes, given.at(-1)!, this.#leeway.accuracy))
      : given;
    const place = all.slice(0, dimension.startsWith('2D') ? 2 : 3);
    const isImplicit =
      level === undefined && gradients === undefined && this.#hasQuads && needsDerivatives(sampler.binding);
    const inQuads = isImplicit ? together() : undefined;
    const steps =
      gradients ?? (inQuads && [0, 1].map((axis) => place.map((lanes) => differenceAlong(axis, lanes, inQuads))));
    const aroundQuad = (lane: number): Interval[] =>
      place.map((lanes) => hull(...[0, 1, 2, 3].flatMap((other) => intervalAt(lanes, (lane & ~3) + other))));
    return (lane) => {
      const reference = shadow ? intervalAt(all.at(-1)!, lane) : undefined;
      const lookup = {
        place: boxAt(place, lane),
        layer: dimension === '2DArray' ? intervalAt(all[2], lane) : undefined,
        // A depth in floats is compared with a reference that has not been clamped.
        reference: reference && perhapsClamped(reference),
        steps: steps?.map((step) => boxAt(step, lane)),
        around: dimension === 'Cube' && isImplicit ? aroundQuad(lane) : undefined,
        level: intervalAt(level ?? rest[0]?.[0] ?? ZERO, lane),
        offset,
      };
      sampler.lookUp(lookup, RESULT);
    };
  }
}
