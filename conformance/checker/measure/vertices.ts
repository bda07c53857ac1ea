// Measures what each side's vertex shader makes of every vertex, and holds the two to each other.
import type { ScalarType } from '../instrumentation/declarations.ts';
import { FIRST_VARYING, POINT_SIZE } from '../instrumentation/shaders.ts';
import { NOTHING } from '../instrumentation/words.ts';
import type { Vertex } from '../samples/candidates.ts';
import { outcodeOf, positionOf, toWindow, type Box } from '../samples/exact.ts';
import type { DrawStep, Script } from '../script/steps.ts';
import { Unjudged } from '../tolerances.ts';
import { Derivation, squareFor, type Replay } from './derive.ts';

export type Numbers = Float32Array | Int32Array | Uint32Array;

const VIEWS = { float: Float32Array, int: Int32Array, uint: Uint32Array };

export const numbersOf = (words: Uint32Array, type: ScalarType): Numbers =>
  new VIEWS[type](words.buffer as ArrayBuffer);

/** A vertex is in cell `id - lowest + instance * span` of each column. The columns are the reported words. */
export interface VertexTable {
  lowest: number;
  span: number;
  columns: Numbers[];
}

function emptyTable({ runs }: DrawStep): VertexTable {
  const ids = runs.flat();
  const lowest = ids.reduce((least, id) => Math.min(least, id), ids[0] ?? 0);
  return { lowest, span: ids.reduce((most, id) => Math.max(most, id), lowest) - lowest + 1, columns: [] };
}

export async function measureVertices(script: Script, replay: Replay): Promise<Map<DrawStep, VertexTable>> {
  const tables = new Map(script.draws.map((step) => [step, emptyTable(step)]));
  const derivation = new Derivation(script);
  const needsTextures = script.draws.some(({ program }) => program.uses.vertexTextures);
  await derivation.run('vertices', replay, { wanted: script.draws, needsTextures }, (step) => {
    const { lowest, span, columns } = tables.get(step)!;
    const types = [...Array<ScalarType>(FIRST_VARYING).fill('float'), ...step.program.varyings.map(({ type }) => type)];
    const side = squareFor(span * step.instances);
    const rows = Math.ceil((span * step.instances) / side);
    let unused: Uint32Array;
    derivation.enter([side, side]);
    derivation.set({ clearColor: [1, 1, 1, 1] });
    derivation.useVariant(step, 'vertices');
    derivation.uniform('uniform3i', 'exact_table', lowest, span, side);
    derivation.call('clear', 'COLOR_BUFFER_BIT');
    types.forEach((type, pick) => {
      columns[pick] = new Float32Array(side * rows);
      if (pick === POINT_SIZE && step.mode !== 'POINTS') return;
      derivation.uniform('uniform1i', 'exact_pick', pick);
      derivation.add({ ...step.call, args: step.call.args.with(0, 'POINTS') });
      derivation.read([0, 0, side, rows], (words) => {
        if (pick === 0 && step.runs.some((run) => run.some((id) => words[id - lowest] === NOTHING))) {
          throw new Unjudged(`a vertex of draw ${step.draw} did not appear when it was drawn as a point`);
        }
        // The cells that no vertex has become 0.
        if (pick === 0) unused = words.map((word) => Number(word === NOTHING));
        columns[pick] = numbersOf(
          words.map((word, cell) => (unused[cell] === 1 ? 0 : word)),
          type,
        );
      });
    });
  });
  return tables;
}

/** Makes each vertex once. */
export function verticesOf(
  viewport: Box,
  { lowest, span, columns }: VertexTable,
): (id: number, instance: number) => Vertex {
  const made = new Map<number, Vertex>();
  const places = new Map<string, number>();
  return (id, instance) => {
    const cell = id - lowest + instance * span;
    if (made.has(cell)) return made.get(cell)!;
    const values = columns.map((column) => column[cell]);
    const clip = values.slice(0, POINT_SIZE);
    const position = clip.every(Number.isFinite) ? positionOf(clip) : undefined;
    const outcode = position === undefined ? 0 : outcodeOf(position);
    const window = position !== undefined && outcode === 0 && clip[3] > 0 ? toWindow(position, viewport) : undefined;
    const place = places.get(String(clip)) ?? places.size;
    places.set(String(clip), place);
    const vertex = {
      clip,
      position,
      outcode,
      window,
      place,
      pointSize: values[POINT_SIZE],
      varyings: values.slice(FIRST_VARYING),
    };
    made.set(cell, vertex);
    return vertex;
  };
}

/** The largest difference between the two sides' vertices, over the size of the variable that it is in. */
interface VertexGap {
  gap: number;
  text: string;
}

/** One gap for gl_Position and gl_PointSize, and one for the varyings. Integers must be equal. */
export function compareVertices({ program }: DrawStep, ours: VertexTable, reference: VertexTable): VertexGap[] {
  const names = [
    ...[...'xyzw'].map((axis) => `gl_Position.${axis}`),
    'gl_PointSize',
    ...program.varyings.map((v) => v.expression),
  ];
  const variables = names.map((name) => /^\w+/.exec(name)![0]);
  const gaps = [0, 1].map(() => ({ gap: 0, text: '' }));
  ours.columns.forEach((column, pick) => {
    const siblings = reference.columns.filter((_, other) => variables[other] === variables[pick]);
    column.forEach((our, cell) => {
      const their = reference.columns[pick][cell];
      if (our === their || (Number.isNaN(our) && Number.isNaN(their))) return;
      // A varying is measured against at least 1, since it may be the small difference of two larger numbers.
      const scale = Math.max(Number(pick >= FIRST_VARYING), ...siblings.map((sibling) => Math.abs(sibling[cell])));
      const gap = column instanceof Float32Array ? Math.abs(our - their) / scale : Infinity;
      const worst = gaps[Number(pick >= FIRST_VARYING)];
      if (gap <= worst.gap) return;
      const instance = cell < ours.span ? '' : ` of instance ${Math.floor(cell / ours.span)}`;
      worst.gap = Number.isNaN(gap) ? Infinity : gap;
      worst.text = `${names[pick]} of vertex ${ours.lowest + (cell % ours.span)}${instance} is ${our} on ours and ${their} on the reference`;
    });
  });
  return gaps;
}
