// Makes a draw's primitives from its vertices (section 2.7.1), and marks the samples of those near a wanted pixel.
import type { State } from '../script/state.ts';
import type { DrawStep } from '../script/steps.ts';
import { clamp, type Tolerances } from '../tolerances.ts';
import { POSITION_SIZE, type Runs, type VertexTable } from '../vertices/table.ts';
import { CoverageMap } from './candidates.ts';
import { PIXEL } from './exact.ts';
import { joinLines, markLine, type SegmentColumns } from './line.ts';
import { findPatches } from './patches.ts';
import type { PixelSet, Region } from './pixel-set.ts';
import { markPoint } from './point.ts';
import { markRectangle } from './rectangle.ts';
import { markTriangle } from './triangle.ts';
import { Vertex } from './vertex.ts';

/** For a run of `length` vertices: how many primitives it has, and the places of the nth, with the provoking vertex last. */
const MODES: Record<string, [count: (length: number) => number, places: (n: number, length: number) => number[]]> = {
  POINTS: [(length) => length, (n) => [n]],
  LINES: [(length) => length >> 1, (n) => [2 * n, 2 * n + 1]],
  LINE_STRIP: [(length) => length - 1, (n) => [n, n + 1]],
  LINE_LOOP: [(length) => (length > 1 ? length : 0), (n, length) => [n, (n + 1) % length]],
  TRIANGLES: [(length) => Math.floor(length / 3), (n) => [3 * n, 3 * n + 1, 3 * n + 2]],
  TRIANGLE_STRIP: [(length) => length - 2, (n) => (n % 2 === 0 ? [n, n + 1, n + 2] : [n + 1, n, n + 2])],
  TRIANGLE_FAN: [(length) => length - 2, (n) => [0, n + 1, n + 2]],
};

/** In pixels. */
const FAR_AWAY = 2 ** 20;
/** A vertex whose shader lets it be further than this from its ideal place says little of its primitives' pixels. */
const MOST_DRIFT = 4 * PIXEL;

/** Visits the cells of each primitive. `follows` is whether it is not the first of its run. */
export function forEachPrimitive(
  mode: string,
  parts: Runs[],
  visit: (cells: number[], follows: boolean) => void,
): void {
  const [countOf, placesOf] = MODES[mode];
  for (const { runs, instances, stride } of parts) {
    for (let instance = 0; instance < instances; instance++) {
      for (const run of runs) {
        for (let [n, count] = [0, countOf(run.length)]; n < count; n++) {
          const cells = placesOf(n, run.length);
          for (let at = 0; at < cells.length; at++) cells[at] = run[cells[at]] + instance * stride;
          visit(cells, n > 0);
        }
      }
    }
  }
}

/**
 * The left, right, bottom and top of the pixels that a primitive may touch, found quickly in doubles. A vertex that may be
 * behind the eye makes that all of them, unless every vertex is. Shaders hide a primitive by giving all its vertices the
 * position 0, which spans nothing.
 */
function boxAround(
  positions: Float64Array,
  cells: number[],
  { viewport, lineWidth }: State,
  tolerances: Tolerances,
): number[] | undefined {
  const isZero = (cell: number): boolean =>
    positions[POSITION_SIZE * cell + 7] === 0 &&
    positions.subarray(POSITION_SIZE * cell, POSITION_SIZE * cell + 8).every((end) => end === 0);
  if (cells.every(isZero)) return undefined;
  const ends = [Infinity, -Infinity, Infinity, -Infinity];
  let margin = cells.length === 3 ? 1 : 3 + clamp(lineWidth[0], tolerances.lineWidths);
  let behind = 0;
  for (const cell of cells) {
    const at = POSITION_SIZE * cell;
    const [near, far] = [1 / positions[at + 6], 1 / positions[at + 7]];
    if (far < 0) behind++;
    for (let end = 0; end < 4; end++) {
      const value = near > 0 && near < Infinity ? positions[at + end] : NaN;
      ends[end] = (end % 2 === 0 ? Math.min : Math.max)(ends[end], value * near, value * far);
    }
    if (cells.length === 1) margin = 1 + Math.min(positions[at + 9], tolerances.pointSizes[1]) / 2;
  }
  if (behind === cells.length) return undefined;
  return ends.map((end, at) => {
    const outwards = at % 2 === 0 ? -1 : 1;
    const place = viewport[at >> 1] + ((end + 1) * viewport[2 + (at >> 1)]) / 2 + outwards * margin;
    return Number.isNaN(place) ? outwards * FAR_AWAY : Math.floor(clamp(place, [-FAR_AWAY, FAR_AWAY]));
  });
}

type Table = Pick<VertexTable, 'parts' | 'positions'>;

/** A draw's primitives that may touch its target. */
interface Assembly {
  /** Of each one's vertices. */
  size: number;
  cells: number[];
  boxes: number[];
  /** Whether it goes on from the one before it here. */
  follows: boolean[];
}

const assemblies = new WeakMap<Table, Assembly>();

function assemblyOf({ mode, state, target: { size } }: DrawStep, table: Table, tolerances: Tolerances): Assembly {
  if (assemblies.has(table)) return assemblies.get(table)!;
  const [assembly, { positions }]: [Assembly, Table] = [{ size: 0, cells: [], boxes: [], follows: [] }, table];
  let isLastKept = false;
  forEachPrimitive(mode, table.parts, (cells, follows) => {
    const box = boxAround(positions, cells, state, tolerances);
    const isKept = box !== undefined && box[1] >= 0 && box[0] < size[0] && box[3] >= 0 && box[2] < size[1];
    if (isKept) {
      assembly.size = cells.length;
      assembly.cells.push(...cells);
      assembly.boxes.push(...box);
      assembly.follows.push(follows && isLastKept);
    }
    isLastKept = isKept;
  });
  assemblies.set(table, assembly);
  return assembly;
}

export function markDraw(
  step: DrawStep,
  table: Table,
  tolerances: Tolerances,
  wanted: PixelSet,
  sample = 0,
): CoverageMap {
  const { state, target } = step;
  const coverageMap = new CoverageMap(state, tolerances, target.size, wanted, target.samples > 1 ? sample : undefined);
  const made = new Map<number, Vertex>();
  const vertexAt = (cell: number): Vertex =>
    made.get(cell) ?? made.set(cell, new Vertex(table.positions, cell, coverageMap.state.viewport)).get(cell)!;
  const { size, cells, boxes, follows } = assemblyOf(step, table, tolerances);
  let last: { number: number; joint: SegmentColumns | undefined; end: Vertex } | undefined;
  for (let number = 0; number < follows.length; number++) {
    const at = 4 * number;
    coverageMap.primitiveNumber = number;
    if (boxes[at + 3] < wanted.rows[0] || boxes[at + 2] > wanted.rows[1]) continue;
    const box: Region = { columns: [boxes[at], boxes[at + 1]], rows: [boxes[at + 2], boxes[at + 3]] };
    if (!wanted.touches(box)) continue;
    coverageMap.marked++;
    const vertices = cells.slice(size * number, size * (number + 1)).map(vertexAt);
    if (
      vertices.some(
        ({ isFinite, drift, clip, outcode }) => !isFinite || (outcode === 0 && drift > MOST_DRIFT * clip[3]),
      )
    )
      coverageMap.addAnywhere(vertices, box);
    else if (size === 1) markPoint(vertices[0], coverageMap);
    else if (size === 3) markTriangle(vertices, coverageMap, target.depthStencil?.image.format.bits[0] ?? 24);
    else if (coverageMap.isMultisampled) markRectangle(vertices, coverageMap);
    else {
      const joint = markLine(vertices, coverageMap);
      const before =
        follows[number] && last?.number === number - 1 && last.end.place === vertices[0].place ? last.joint : undefined;
      if (before !== undefined && joint !== undefined) joinLines(before, joint, vertices[0], coverageMap);
      last = { number, joint, end: vertices[1] };
    }
  }
  const front = state.frontFace[0] === 'CCW' ? 1 : -1;
  const drawn = !state.enabled.has('CULL_FACE') ? [1, -1] : [state.cullFace[0] === 'BACK' ? front : -front];
  for (const candidates of coverageMap.candidates.values()) if (candidates.length > 1) findPatches(candidates, drawn);
  return coverageMap;
}
