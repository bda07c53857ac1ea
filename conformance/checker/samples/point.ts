// The samples of a point: those in a square around its centre (section 3.4.1).
import { clamp, type Interval } from '../tolerances.ts';
import { largestCoordinate, overlap, type Primitive, type CoverageMap, type Vertex } from './candidates.ts';
import { NEAR_AND_FAR, PIXEL, toWindow } from './exact.ts';
import { samplesIn } from './polygon.ts';

export function markPoint(vertex: Vertex, coverageMap: CoverageMap): void {
  const { state, tolerances } = coverageMap;
  const w = vertex.clip[3];
  if ((vertex.outcode & NEAR_AND_FAR) !== 0) return;
  const isKept = vertex.outcode === 0 || tolerances.rules?.keepOutsidePoints;
  if (isKept === false) return;
  // The size is undefined unless it is positive.
  if (w === 0 || !(vertex.pointSize > 0)) return coverageMap.addEverywhere([vertex]);
  const centre = vertex.window ?? toWindow(vertex.position!, state.viewport);
  const size = clamp(vertex.pointSize, tolerances.pointSizes);
  const half = (size * PIXEL) / 2;
  const movement = coverageMap.subpixel + coverageMap.roundingError();

  /** The rows or columns that it may cover, and those that it must. */
  const cover = (coordinate: number, ownsLowEdge: boolean): Interval[] => {
    const snapped = half % coverageMap.subpixel === 0 ? coverageMap.snap(coordinate, centre.isExact) : undefined;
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
    vertices: [vertex],
    weights: [[0, 0, 1 / w]],
    reach: (movement + coverageMap.subpixel) / PIXEL + coverageMap.reach,
    nearest: w,
    largest: largestCoordinate([vertex]),
    isFront: true,
    sprite: { x: centre.x / PIXEL, y: centre.y / PIXEL, size },
  };
  const within = (at: number, [first, last]: Interval): boolean => at >= first && at <= last;
  const [[left, right], [bottom, top]] = [
    overlap(columns, coverageMap.region.columns),
    overlap(rows, coverageMap.region.rows),
  ];
  for (let y = bottom; y <= top; y++) {
    for (let x = left; x <= right; x++) {
      const atBorder = within(x, certainColumns) && within(y, certainRows) ? undefined : 'point-edges';
      coverageMap.addWide(x, y, primitive, isKept ? atBorder : 'wide-primitive-clipping');
    }
  }
}
