// Makes a draw's primitives from its vertices (section 2.7.1), and marks the samples of each.
import { verticesOf, type VertexTable } from '../measure/vertices.ts';
import type { DrawStep } from '../script/steps.ts';
import type { Tolerances } from '../tolerances.ts';
import { Sheet, type Vertex } from './candidates.ts';
import { joinLines, markLine, type Joint } from './line.ts';
import { markPoint } from './point.ts';
import { markRectangle } from './rectangle.ts';
import { closeSeams, markTriangle, type Seams } from './triangle.ts';

const count = <Item>(length: number, make: (n: number) => Item): Item[] =>
  Array.from({ length: Math.max(0, Math.floor(length)) }, (_, n) => make(n));

/** Each primitive's places in a run of `length` vertices, with the provoking vertex last. */
const PRIMITIVES: Record<string, (length: number) => number[][]> = {
  POINTS: (length) => count(length, (n) => [n]),
  LINES: (length) => count(length / 2, (n) => [2 * n, 2 * n + 1]),
  LINE_STRIP: (length) => count(length - 1, (n) => [n, n + 1]),
  LINE_LOOP: (length) => count(length > 1 ? length : 0, (n) => [n, (n + 1) % length]),
  TRIANGLES: (length) => count(length / 3, (n) => [3 * n, 3 * n + 1, 3 * n + 2]),
  TRIANGLE_STRIP: (length) => count(length - 2, (n) => (n % 2 === 0 ? [n, n + 1, n + 2] : [n + 1, n, n + 2])),
  TRIANGLE_FAN: (length) => count(length - 2, (n) => [0, n + 1, n + 2]),
};

export function markDraw(
  { mode, runs, instances, state, target }: DrawStep,
  table: VertexTable,
  tolerances: Tolerances,
  sample = 0,
): Sheet {
  const sheet = new Sheet(state, tolerances, target.size, target.samples > 1 ? sample : undefined);
  const vertexAt = verticesOf(sheet.state.viewport, table);
  const seams: Seams = new Map();
  for (let instance = 0; instance < instances; instance++) {
    for (const run of runs) {
      let before: { joint: Joint | undefined; end: Vertex } | undefined;
      for (const places of PRIMITIVES[mode](run.length)) {
        const vertices = places.map((place) => vertexAt(run[place], instance));
        const isOutside = vertices.reduce((planes, { outcode }) => planes & outcode, -1) !== 0;
        if (vertices.some(({ position }) => position === undefined)) sheet.addEverywhere(vertices);
        else if (vertices.length === 1) markPoint(vertices[0], sheet);
        else if (vertices.length === 2 && sheet.isMultisampled) markRectangle(vertices, sheet);
        else if (isOutside) continue;
        else if (vertices.length === 3) markTriangle(vertices, sheet, seams);
        else {
          const joint = markLine(vertices, sheet);
          const isJoined = before?.end.place === vertices[0].place;
          if (isJoined && before?.joint !== undefined && joint !== undefined)
            joinLines(before.joint, joint, vertices[0], sheet);
          before = { joint, end: vertices[1] };
        }
      }
    }
  }
  closeSeams(seams, sheet);
  return sheet;
}
