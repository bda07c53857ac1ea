// Makes a draw's primitives from its vertices (section 2.7.1), and marks the samples of each.
import { verticesOf, type VertexTable } from '../measure/vertices.ts';
import type { DrawStep } from '../script/steps.ts';
import type { Tolerances } from '../tolerances.ts';
import { CoverageMap, type Vertex } from './candidates.ts';
import { joinLines, markLine, type SegmentColumns } from './line.ts';
import { markPoint } from './point.ts';
import { markRectangle } from './rectangle.ts';
import { limitSharedEdges, markTriangle, type SharedEdges } from './triangle.ts';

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
): CoverageMap {
  const coverageMap = new CoverageMap(state, tolerances, target.size, target.samples > 1 ? sample : undefined);
  const vertexAt = verticesOf(coverageMap.state.viewport, table);
  const sharedEdges: SharedEdges = new Map();
  for (let instance = 0; instance < instances; instance++) {
    for (const run of runs) {
      let before: { joint: SegmentColumns | undefined; end: Vertex } | undefined;
      for (const places of PRIMITIVES[mode](run.length)) {
        const vertices = places.map((place) => vertexAt(run[place], instance));
        const isOutside = vertices.reduce((planes, { outcode }) => planes & outcode, -1) !== 0;
        if (vertices.some(({ position }) => position === undefined)) coverageMap.addEverywhere(vertices);
        else if (vertices.length === 1) markPoint(vertices[0], coverageMap);
        else if (vertices.length === 2 && coverageMap.isMultisampled) markRectangle(vertices, coverageMap);
        else if (isOutside) continue;
        else if (vertices.length === 3) markTriangle(vertices, coverageMap, sharedEdges);
        else {
          const joint = markLine(vertices, coverageMap);
          const isJoined = before?.end.place === vertices[0].place;
          if (isJoined && before?.joint !== undefined && joint !== undefined)
            joinLines(before.joint, joint, vertices[0], coverageMap);
          before = { joint, end: vertices[1] };
        }
      }
    }
  }
  limitSharedEdges(sharedEdges, coverageMap);
  return coverageMap;
}
