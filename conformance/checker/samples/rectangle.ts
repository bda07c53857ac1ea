// The samples of a multisampled line: those in a rectangle around its segment (section 3.5.4).
import { clamp, isWithin } from '../tolerances.ts';
import { largestCoordinate, overlap, type Primitive, type CoverageMap } from './candidates.ts';
import { PIXEL } from './exact.ts';
import { lineWeights } from './interpolation.ts';
import { segmentOf, type Segment } from './line.ts';
import { boundsOf, edgesOf, moved, open, spanOf, type Corner } from './polygon.ts';
import type { Vertex } from './vertex.ts';

interface Rectangle {
  corners: Corner[];
  /** How far a corner may move. */
  slack: number;
}

function rectangleAround({ ends: [from, to], endErrors, slack }: Segment, half: number): Rectangle {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  // Ends that move turn the rectangle, and the more so the shorter it is. Its corners then snap too.
  const turn = Math.min(2, (4 * slack) / length);
  const [acrossX, acrossY] = length > 0 ? [(-dy * half) / length, (dx * half) / length] : [0, half];
  const corners = [from, to, to, from].map(({ x, y }, at) => {
    const side = at < 2 ? -1 : 1;
    return { x: Math.round(x + side * acrossX), y: Math.round(y + side * acrossY) };
  });
  return { corners, slack: Math.ceil(2 * slack + Math.max(...endErrors) + half * turn) };
}

export function markRectangle(vertices: Vertex[], coverageMap: CoverageMap): void {
  const { state, tolerances, spread } = coverageMap;
  const half = (clamp(state.lineWidth[0], tolerances.lineWidths) * PIXEL) / 2;
  // Another implementation may widen a line first and clip it then, so that more of it reaches into the viewport.
  const guard = tolerances.rules === undefined ? (2 * half) / PIXEL / Math.min(...state.viewport.slice(2)) : 0;
  const [inner, outer] = [segmentOf(vertices, coverageMap), segmentOf(vertices, coverageMap, guard)];
  if (inner === 'undefined' || outer === 'undefined') return coverageMap.addAnywhere(vertices);
  if (outer === 'outside') return;
  const possible = rectangleAround({ ...outer, endErrors: [0, 0] }, half);
  const certain = inner === 'outside' ? undefined : rectangleAround(inner, half);
  const [from, to] = outer.ends;
  const [dx, dy] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  const primitive: Primitive = {
    number: coverageMap.primitiveNumber,
    vertices,
    weights: lineWeights(vertices, Number(dy > dx), coverageMap.viewportBox),
    reach: coverageMap.within(dx + dy > 4 * outer.slack ? (possible.slack + half) / PIXEL + 1 : Infinity),
    nearest: Math.min(from.w, to.w),
    largest: largestCoordinate(vertices),
    isFront: true,
  };
  const outside = edgesOf(possible.corners).map((edge) => moved(edge, possible.slack + spread));
  const inside = certain && edgesOf(certain.corners).map((edge) => open(moved(edge, -certain.slack - spread)));
  const { columns, rows } = boundsOf(possible.corners, possible.slack + spread, coverageMap.region);
  const [bottom, top] = overlap(rows, coverageMap.wanted.rows);
  for (let y = bottom; y <= top; y++) {
    const span = outside.map((edge) => spanOf(edge, y)).reduce(overlap, columns);
    const required = inside?.map((edge) => spanOf(edge, y)).reduce(overlap);
    for (const x of coverageMap.wanted.inRow(y, span)) {
      coverageMap.addWide(
        x,
        y,
        primitive,
        required !== undefined && isWithin(x, required) ? undefined : 'multisampling',
      );
    }
  }
}
