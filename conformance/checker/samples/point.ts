// The samples of a point: those in a square around its centre (section 3.4.1).
import { clamp, type Interval } from '../tolerances.ts';
import { driftOf, largestCoordinate, type Primitive, type CoverageMap } from './candidates.ts';
import { PIXEL, toWindow } from './exact.ts';
import { samplesIn } from './polygon.ts';
import type { Vertex } from './vertex.ts';

export function markPoint(vertex: Vertex, coverageMap: CoverageMap): void {
  const { state, tolerances } = coverageMap;
  const w = vertex.clip[3];
  if (Math.abs(vertex.clip[2]) - vertex.depthError > w) return;
  const isAtEdge = [0, 1].some(
    (axis) => Math.abs(Math.abs(vertex.clip[axis]) - w) < vertex.error[axis] + vertex.error[3],
  );
  const isKept =
    isAtEdge || vertex.isNearDepthLimit ? undefined : vertex.outcode === 0 || tolerances.rules?.keepOutsidePoints;
  if (isKept === false) return;
  // The size is undefined unless it is positive.
  if (w <= vertex.error[3] || !(vertex.pointSize - vertex.sizeError > 0)) return coverageMap.addAnywhere([vertex]);
  const centre = vertex.window ?? toWindow(vertex.position, state.viewport);
  const size = clamp(vertex.pointSize, tolerances.pointSizes);
  const half = (size * PIXEL) / 2;
  const drift = driftOf([vertex], w) + Math.ceil((vertex.sizeError * PIXEL) / 2);
  const movement = coverageMap.subpixel + coverageMap.roundingError() + drift;

  /** The rows or columns that it may cover, and those that it must. */
  const cover = (coordinate: number, ownsLowEdge: boolean): Interval[] => {
    const snapped =
      half % coverageMap.subpixel === 0 && vertex.sizeError === 0
        ? coverageMap.snap(coordinate, centre.isExact, drift)
        : undefined;
    const side: Interval = [(snapped ?? coordinate) - half, (snapped ?? coordinate) + half];
    // Both the centre and the size may snap.
    const slack = (snapped === undefined ? movement + coverageMap.subpixel : 0) + coverageMap.spread;
    if (slack > 0 || tolerances.rules === undefined) return [samplesIn(side, slack), samplesIn(side, -slack - 1)];
    const filled = samplesIn(ownsLowEdge ? [side[0], side[1] - 1] : [side[0] + 1, side[1]], 0);
    return [filled, filled];
  };
  const [columns, certainColumns] = cover(centre.x, true);
  const [rows, certainRows] = cover(centre.y, tolerances.rules?.horizontalEdge === 'bottom');

  const primitive: Primitive = {
    number: coverageMap.primitiveNumber,
    vertices: [vertex],
    weights: [[0, 0, 1 / w]],
    reach: coverageMap.within((movement + coverageMap.subpixel) / PIXEL),
    nearest: w,
    largest: largestCoordinate([vertex]),
    isFront: true,
    sprite: { x: centre.x / PIXEL + coverageMap.offset[0], y: centre.y / PIXEL + coverageMap.offset[1], size },
  };
  const within = (at: number, [first, last]: Interval): boolean => at >= first && at <= last;
  coverageMap.forEachIn({ columns, rows }, (x, y) => {
    const atBorder = within(x, certainColumns) && within(y, certainRows) ? undefined : 'point-edges';
    coverageMap.addWide(x, y, primitive, isKept ? atBorder : 'wide-primitive-clipping');
  });
}
