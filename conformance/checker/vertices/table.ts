// Runs a draw's vertex shader. Each distinct vertex of each instance has a cell in the table.
import type { NumericType, Variable } from '../../../rasterizer/compiler/glsl/index.ts';
import { type Leeway, leewaysOf } from '../leeway.ts';
import type { DrawStep, Part } from '../script/steps.ts';
import { type Results, runShader } from '../shader/interpreter.ts';
import { blank, highAt, lowAt, UNDEFINED, type Value } from '../shader/lanes.ts';
import { Widening } from '../shader/widening.ts';
import type { MeasuredSide } from '../side.ts';
import { Lookups } from '../texture/lookups.ts';
import { Unjudged } from '../tolerances.ts';
import { fetchAttribute } from './fetch.ts';
import { uniformsOf } from './uniforms.ts';

const INDEX_ARRAYS = { UNSIGNED_BYTE: Uint8Array, UNSIGNED_SHORT: Uint16Array, UNSIGNED_INT: Uint32Array };

/** The table of more than this would take over half a gigabyte. */
const MOST_VERTICES = 2 ** 22;
/** How many are shaded at once. */
export const LANES = 128;

/** The low and the high end of gl_Position's four components, and of gl_PointSize. */
export const POSITION_SIZE = 10;

/** The vertices between two restarts, as cells of the first instance. */
export interface Runs {
  runs: number[][];
  instances: number;
  /** How many cells further each instance is. */
  stride: number;
}

/** For each of the shader's outputs by name, both ends of each of its scalars. */
export type Varyings = Map<string, number[]>;

export function* batchesOf<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

export class VertexTable {
  readonly parts: Runs[] = [];
  /** For each cell: its gl_VertexID, gl_InstanceID and gl_DrawID. */
  readonly #numbers: Record<string, number[]> = { gl_VertexID: [], gl_InstanceID: [], gl_DrawID: [] };
  readonly #varyings = new Map<number, Varyings>();
  readonly #step: DrawStep;
  readonly #side: MeasuredSide;
  readonly #leeway: Leeway;
  readonly #uniforms: (variable: Variable) => Value;
  #positions: Float64Array | undefined;

  constructor(step: DrawStep, side: MeasuredSide) {
    [this.#step, this.#side, this.#leeway] = [step, side, leewaysOf(side.tolerances).at(-1)!];
    this.#uniforms = uniformsOf(step, side.inputs);
    step.parts.forEach((part, drawId) => this.#addPart(part, drawId));
  }

  #addPart({ first, count, instances }: Part, drawId: number): void {
    const [{ indices, webgl2, draw }, numbers] = [this.#step, this.#numbers];
    const Indices = INDEX_ARRAYS[indices?.type as keyof typeof INDEX_ARRAYS];
    const given =
      indices &&
      new Indices(
        this.#side.inputs.bytesOf(indices.contents).slice(first, first + count * Indices.BYTES_PER_ELEMENT).buffer,
      );
    const restart = given !== undefined && webgl2 ? 256 ** Indices.BYTES_PER_ELEMENT - 1 : undefined;
    const [cells, runs, start] = [new Map<number, number>(), [[]] as number[][], numbers.gl_VertexID.length];
    for (let at = 0; at < count; at++) {
      const id = given?.[at] ?? first + at;
      if (id !== restart && !cells.has(id)) cells.set(id, start + cells.size);
      if (id === restart) runs.push([]);
      else runs.at(-1)!.push(cells.get(id)!);
    }
    if (start + cells.size * instances > MOST_VERTICES)
      throw new Unjudged(`draw ${draw} has more than ${MOST_VERTICES} vertices`);
    for (let instance = 0; instance < instances; instance++) {
      for (const id of cells.keys()) {
        numbers.gl_VertexID.push(id);
        numbers.gl_InstanceID.push(instance);
        numbers.gl_DrawID.push(drawId);
      }
    }
    this.parts.push({ runs, instances, stride: cells.size });
  }

  #attributeOf({ name, type, location = this.#step.program.locations[name]! }: Variable, cells: number[]): Value {
    const { gl_VertexID: ids, gl_InstanceID: instances } = this.#numbers;
    if (name in this.#numbers) return [blank(2 * cells.length).map((_, at) => this.#numbers[name][cells[at >> 1]])];
    const { rows, columns, base } = type as NumericType;
    return Array.from({ length: columns }, (_, column) => {
      // An attribute that has no location has no effect.
      const attribute = this.#step.attributes[location + column] ?? { value: [0, 0, 0, 1] };
      const { contents, divisor = 0 } = attribute.array ?? {};
      const elements = cells.map((cell) => (divisor === 0 ? ids[cell] : Math.floor(instances[cell] / divisor)));
      const bytes = contents === undefined ? new Uint8Array() : this.#side.inputs.bytesOf(contents);
      return fetchAttribute(attribute, bytes, elements, rows, base === 'float');
    }).flat();
  }

  #shade(cells: number[], lookups: Lookups, widening?: Widening): Results['outputs'] {
    return runShader(this.#step.program.vertex, {
      lanes: cells.length,
      accuracy: this.#leeway.accuracy,
      reduces: this.#leeway.isUtmost,
      inputOf: (variable) =>
        variable.storage === 'in' ? this.#attributeOf(variable, cells) : this.#uniforms(variable),
      lookUp: lookups.lookUp,
      spend: (work) => this.#side.budget.spend(work),
      widening,
    }).outputs;
  }

  #newLookups(): Lookups {
    return new Lookups(this.#step, this.#side, this.#leeway, false);
  }

  /** Of every cell. Where the shader sets z to w, the two are the same number, and z is marked by ends in falling order. */
  get positions(): Float64Array {
    if (this.#positions !== undefined) return this.#positions;
    const [{ length }, lookups] = [this.#numbers.gl_VertexID, this.#newLookups()];
    const positions = new Float64Array(POSITION_SIZE * length);
    for (const cells of batchesOf([...Array(length).keys()], LANES)) {
      const outputs = this.#shade(cells, lookups);
      const value = [
        ...(outputs.get('gl_Position') ?? Array(4).fill(UNDEFINED)),
        ...(outputs.get('gl_PointSize') ?? [UNDEFINED]),
      ];
      if (value[2] === value[3]) value[2] = [1, -1];
      value.forEach((lanes, at) =>
        cells.forEach((cell, lane) => {
          positions[POSITION_SIZE * cell + 2 * at] = lowAt(lanes, lane);
          positions[POSITION_SIZE * cell + 2 * at + 1] = highAt(lanes, lane);
        }),
      );
    }
    return (this.#positions = positions);
  }

  /** Only few vertices are near a pixel that differs, so their varyings are worked out when they are wanted. */
  varyingsOf(wanted: Iterable<number>): ReadonlyMap<number, Varyings> {
    const lookups = this.#newLookups();
    for (const cells of batchesOf(
      [...new Set(wanted)].filter((cell) => !this.#varyings.has(cell)),
      LANES,
    )) {
      const outputs = [...this.#shade(cells, lookups)];
      cells.forEach((cell, lane) => {
        const endsOf = (value: Value): number[] =>
          blank(2 * value.length).map((_, at) => (at & 1 ? highAt : lowAt)(value[at >> 1], lane));
        this.#varyings.set(cell, new Map(outputs.map(([name, value]) => [name, endsOf(value)])));
      });
    }
    return this.#varyings;
  }

  /** The line at which the bounds on a vertex's position, or else on a varying, became too wide. Nothing if they did not. */
  wideningOf(cell: number, ofPosition: boolean): number | undefined {
    // A position is of little use long before a colour would be.
    const widening = new Widening(0, ofPosition ? 2 ** -10 : undefined);
    const outputs = [...this.#shade([cell], this.#newLookups(), widening)];
    return widening.lineOf(outputs.flatMap(([name, value]) => (name.startsWith('gl_') === ofPosition ? value : [])));
  }
}

const tables = new WeakMap<MeasuredSide, Map<DrawStep, VertexTable>>();

export function tableOf(step: DrawStep, side: MeasuredSide): VertexTable {
  if (!tables.has(side)) tables.set(side, new Map());
  const known = tables.get(side)!;
  return known.get(step) ?? known.set(step, new VertexTable(step, side)).get(step)!;
}

/** Frees their memory. */
export const forgetTables = (side: MeasuredSide): void => tables.get(side)?.clear();
