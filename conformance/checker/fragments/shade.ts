// Runs a draw's fragment shader for some of its fragments, and bounds their outputs.
import type { Shader } from '../../../rasterizer/compiler/glsl/index.ts';
import type { Leeway } from '../leeway.ts';
import { isUnbounded } from '../samples/candidates.ts';
import type { DrawStep } from '../script/steps.ts';
import { calls } from '../shader/calls.ts';
import { type Results, runShader } from '../shader/interpreter.ts';
import { highAt, type Lanes, lowAt } from '../shader/lanes.ts';
import { Widening } from '../shader/widening.ts';
import type { MeasuredSide } from '../side.ts';
import { Lookups, needsDerivatives } from '../texture/lookups.ts';
import { ANYTHING, hullOf, type Interval } from '../tolerances.ts';
import { batchesOf, LANES, tableOf, type VertexTable } from '../vertices/table.ts';
import { uniformsOf } from '../vertices/uniforms.ts';
import { inputsOf, type Lane } from './inputs.ts';

export interface Shaded {
  leeway: Leeway;
  /** Four for each location. */
  colors: Interval[];
  /** If the shader writes it. */
  depth: Interval | undefined;
  discarded: Interval;
  /** Whether a lookup mixed texels. */
  isFiltered: boolean;
}

/** With multisampling, one serves all the samples of its pixel. */
export interface Fragment extends Lane {
  step: DrawStep;
  shaded?: Shaded;
}

/** What interpolating costs for a lane, in the units of the budget. */
const LANE_WORK = 600;

/** More than any image has. */
const SIDE = 2 ** 15;

const needsQuads = ({ program: { fragment }, bindings }: DrawStep): boolean =>
  calls(fragment, /^(dFd|fwidth)/) ||
  (calls(fragment, /^texture(Proj)?(Offset)?$/) && [...bindings.values()].some(needsDerivatives));

/** The lanes to run, and which of them each fragment is. Quads start at pixels whose coordinates have this parity. */
function lanesOf(fragments: Fragment[], parity: number | undefined): { lanes: Lane[]; places: number[] } {
  if (parity === undefined) return { lanes: fragments, places: [...fragments.keys()] };
  const [lanes, quads] = [[] as Lane[], new Map<number, number>()];
  const places = fragments.map(({ primitive, coverageMap, x, y }) => {
    const [left, bottom] = [x - ((x + parity) & 1), y - ((y + parity) & 1)];
    const key = (primitive.number * SIDE + bottom + 1) * SIDE + left + 1;
    if (!quads.has(key)) {
      quads.set(key, lanes.length);
      for (let at = 0; at < 4; at++) lanes.push({ primitive, coverageMap, x: left + (at & 1), y: bottom + (at >> 1) });
    }
    return quads.get(key)! + (x - left) + 2 * (y - bottom);
  });
  return { lanes, places };
}

/** The scalars that go to each location, four apiece. One that the shader lacks is undefined. */
function slotsOf(
  { active, extensions }: Shader,
  outputs: Results['outputs'],
  locations: number,
): [Lanes, isFloat: boolean][] {
  const slots: [Lanes, boolean][] = [];
  for (const { name, storage, type, location = 0 } of active) {
    if (storage !== 'out' || name === 'gl_FragDepth') continue;
    const element = type.kind === 'array' ? type.element : type;
    const copies = name === 'gl_FragColor' && extensions.has('GL_EXT_draw_buffers') ? locations : 1;
    for (let copy = 0; copy < copies; copy++) {
      outputs.get(name)!.forEach((lanes, at) => {
        const slot = 4 * (location + copy + Math.floor(at / element.components)) + (at % element.components);
        slots[slot] = [lanes, element.kind === 'numeric' && element.base === 'float'];
      });
    }
  }
  return slots;
}

const errorAt = (value: number, precision: number): number =>
  Number.isFinite(value) ? precision * Math.max(1, Math.abs(value)) : 0;

class Shading {
  readonly #step: DrawStep;
  readonly #side: MeasuredSide;
  readonly #leeway: Leeway;
  readonly #lookups: Lookups;
  readonly #uniforms: ReturnType<typeof uniformsOf>;
  readonly #varyings: ReturnType<VertexTable['varyingsOf']>;
  readonly parities: (number | undefined)[];

  /** For some fragments of one draw. */
  constructor(fragments: Fragment[], side: MeasuredSide, leeway: Leeway) {
    const [{ step }, primitives] = [fragments[0], new Set(fragments.map(({ primitive }) => primitive))];
    this.#varyings = tableOf(step, side).varyingsOf(
      [...primitives].flatMap(({ vertices }) => vertices.map(({ cell }) => cell)),
    );
    [this.#step, this.#side, this.#leeway, this.#uniforms] = [step, side, leeway, uniformsOf(step, side.inputs)];
    this.parities = !needsQuads(step) ? [undefined] : leeway.isUtmost ? [0, 1] : [0];
    this.#lookups = new Lookups(step, side, leeway, this.parities[0] !== undefined);
  }

  run(lanes: Lane[], widening?: Widening): Results {
    const [side, leeway] = [this.#side, this.#leeway];
    const inputs = inputsOf(lanes, this.#varyings, leeway);
    this.#lookups.mixed = new Uint8Array(lanes.length);
    side.budget.spend(LANE_WORK * lanes.length);
    return runShader(this.#step.program.fragment, {
      lanes: lanes.length,
      accuracy: leeway.accuracy,
      reduces: leeway.isUtmost,
      inputOf: (variable) => (variable.storage === 'in' ? inputs(variable) : this.#uniforms(variable)),
      lookUp: this.#lookups.lookUp,
      spend: (work) => side.budget.spend(work),
      widening,
    });
  }

  /** Returns what gives the results of a lane. */
  shade(lanes: Lane[]): (lane: number) => Shaded {
    const [{ program, target }, leeway] = [this.#step, this.#leeway];
    const { outputs, discarded } = this.run(lanes);
    const given = slotsOf(program.fragment, outputs, target.colors.length);
    const slots = Array.from({ length: 4 * Math.max(1, target.colors.length) }, (_, slot) => given[slot]);
    const boundOf = (output: [Lanes, boolean] | undefined, lane: number): Interval => {
      if (output === undefined || isUnbounded(lanes[lane].primitive)) return ANYTHING;
      const low = lowAt(output[0], lane);
      const high = highAt(output[0], lane);
      const precision = output[1] ? leeway.precision : 0;
      return low <= high ? [low - errorAt(low, precision), high + errorAt(high, precision)] : ANYTHING;
    };
    const [depth] = outputs.get('gl_FragDepth') ?? [undefined];
    const { mixed } = this.#lookups;
    return (lane) => ({
      leeway,
      colors: slots.map((slot) => boundOf(slot, lane)),
      depth: depth && boundOf([depth, lowAt(depth, lane) !== highAt(depth, lane)], lane),
      discarded: [lowAt(discarded, lane), highAt(discarded, lane)],
      isFiltered: mixed[lane] === 1,
    });
  }
}

function joined(a: Shaded | undefined, b: Shaded): Shaded {
  if (a === undefined) return b;
  const [discarded, depth] = hullOf([a, b].map((one) => [one.discarded, one.depth ?? ANYTHING]));
  return { ...b, colors: hullOf([a.colors, b.colors]), depth: b.depth && depth, discarded };
}

/** For the fragments of one draw. */
export function shade(fragments: Fragment[], side: MeasuredSide, leeway: Leeway): Shaded[] {
  if (fragments.length === 0) return [];
  const [shading, all] = [new Shading(fragments, side, leeway), [] as Shaded[]];
  for (const parity of shading.parities) {
    const { lanes, places } = lanesOf(fragments, parity);
    const batches = [...batchesOf(lanes, LANES)].map((batch) => shading.shade(batch));
    places.forEach((place, at) => (all[at] = joined(all[at], batches[Math.floor(place / LANES)](place % LANES))));
  }
  return all;
}

/** The line of the fragment shader at which the bounds on a fragment's outputs became too wide, if they did. */
export function wideningOf(fragment: Fragment, side: MeasuredSide): number | undefined {
  const shading = new Shading([fragment], side, fragment.shaded!.leeway);
  const { lanes, places } = lanesOf([fragment], shading.parities[0]);
  const widening = new Widening(places[0]);
  const { outputs, discarded } = shading.run(lanes, widening);
  return widening.lineOf([...[...outputs.values()].flat(), discarded]);
}
