// The samples of a triangle (section 3.6.1), its facing, and its polygon offset (section 3.6.2).
import { ANYTHING, hull, type Interval } from '../tolerances.ts';
import { depthMarginOf, driftOf, largestCoordinate, overlap, type Primitive, type CoverageMap } from './candidates.ts';
import { abs, clip, PIXEL, ratio, signOf, toWindow, type Position } from './exact.ts';
import { triangleWeights } from './interpolation.ts';
import { windingAt } from './patches.ts';
import { boundsOf, doubleArea, edgesOf, perimeterOf, moved, open, owns, reversed, spanOf } from './polygon.ts';
import type { Corner, Edge } from './polygon.ts';
import type { Vertex } from './vertex.ts';

/** What clipping leaves of a triangle. It lies between `inner` and `outer`, give or take `slack` at each corner. */
interface Outline {
  inner: Corner[];
  outer: Corner[];
  /** 0 when the corners are known to snap to just these places. */
  slack: number;
  /** How far snapping and rounding move a corner, whether or not that is known. */
  movement: number;
  reach: Primitive['reach'];
  nearest: number;
  isClipped: boolean;
}

/** Returns nothing if the outline is undefined, as it is for a triangle that passes through the eye. */
function outlineOf(vertices: Vertex[], coverageMap: CoverageMap): Outline | undefined {
  const corners = vertices.flatMap(({ window }) => window ?? []);
  if (corners.length === 3) {
    const nearest = Math.min(...corners.map(({ w }) => w));
    const drift = driftOf(vertices, nearest);
    const snapped = corners.map(({ x, y, isExact }) => ({
      x: coverageMap.snap(x, isExact, drift),
      y: coverageMap.snap(y, isExact, drift),
    }));
    const isKnown = snapped.every(({ x, y }) => x !== undefined && y !== undefined);
    const outline = isKnown ? (snapped as Corner[]) : corners;
    const movement = coverageMap.subpixel + coverageMap.roundingError() + drift;
    const reach = coverageMap.reachOf(coverageMap.roundingError(), drift);
    return {
      inner: outline,
      outer: outline,
      slack: isKnown ? 0 : movement,
      movement,
      reach,
      nearest,
      isClipped: false,
    };
  }
  const largest = largestCoordinate(vertices);
  const positions = vertices.map(({ position }) => position);
  const margin = depthMarginOf(vertices, coverageMap.tolerances);
  const outermost = clip(positions, margin);
  const clipped = [margin === 0 ? outermost : clip(positions, -margin), outermost];
  if (clipped.flat().some((position: Position) => position[3] <= 0n)) return undefined;
  const [inner, outer] = clipped.map((polygon) =>
    polygon.map((corner) => toWindow(corner, coverageMap.state.viewport)),
  );
  const nearest = Math.min(...outer.map(({ w }) => w));
  const [rounding, drift] = [coverageMap.roundingError(Math.max(1, largest / nearest)), driftOf(vertices, nearest)];
  const slack = coverageMap.subpixel + rounding + drift;
  return slack < PIXEL * coverageMap.extent
    ? { inner, outer, slack, movement: slack, reach: coverageMap.reachOf(rounding, drift), nearest, isClipped: true }
    : undefined;
}

/** By what part of itself the slope of a plane through three of the corners can change when they move. */
function slopeChange({ outer, movement }: Outline): number {
  const changes = outer.flatMap((first, i) =>
    outer.slice(i + 1).flatMap((second, j) =>
      outer.slice(i + j + 2).map((third) => {
        const edges = edgesOf([first, second, third]);
        const area = abs(doubleArea(edges));
        return area === 0n ? Infinity : movement * ratio(perimeterOf(edges), area);
      }),
    ),
  );
  const change = Math.max(0, ...changes);
  return change < 0.5 ? change / (1 - change) : Infinity;
}

function offsetOf(
  { vertices, weights }: Primitive,
  outline: Outline,
  { state, tolerances, extent }: CoverageMap,
  depthBits: number,
): Interval {
  const change = slopeChange(outline);
  if (weights === undefined || change === Infinity) return ANYTHING;
  const [factor, units] = state.polygonOffset;
  const scale = Math.abs(state.depthRange[1] - state.depthRange[0]) / 2;
  const [dx, dy] = [0, 1].map((axis) =>
    Math.abs(scale * vertices.reduce((sum, { clip: [, , z] }, at) => sum + z * weights[at][axis], 0)),
  );
  // A depth that is off in its last bit tilts the plane, as a corner that moves does.
  const error = change * (dx + dy + (tolerances.precision * PIXEL) / outline.movement);
  const steepest = tolerances.rules === undefined ? Math.hypot(dx, dy) : Math.max(dx, dy);
  const [slopeLow, slopeHigh] = hull(factor * Math.max(0, Math.max(dx, dy) - error), factor * (steepest + error));
  // A floating-point depth buffer has the unit 2^(e - 23), which for a depth below 1 is at most one step.
  const { polygonOffsetSteps, floatPolygonOffset = true, padPolygonOffset = true } = tolerances.rules ?? {};
  const steps = floatPolygonOffset || depthBits < 24 ? [0, 2] : [polygonOffsetSteps!];
  const padded = units + (padPolygonOffset ? Math.sign(units) / 2 : 0);
  const [unitLow, unitHigh] = hull(
    ...steps.flatMap((count) => [units, padded].map((n) => (n * count) / (2 ** depthBits - 1))),
  );
  const rounding = 2 ** -23 * (1 + 2 * (dx + dy) * extent + 2 * Math.max(-slopeLow - unitLow, slopeHigh + unitHigh));
  return [slopeLow + unitLow - rounding, slopeHigh + unitHigh + rounding];
}

export function markTriangle(vertices: Vertex[], coverageMap: CoverageMap, depthBits: number): void {
  const { state, tolerances } = coverageMap;
  const outline = outlineOf(vertices, coverageMap);
  if (outline === undefined) return coverageMap.addAnywhere(vertices);
  const { inner, outer, slack } = outline;
  if (outer.length === 0) return;
  const { columns, rows } = boundsOf(outer, slack + coverageMap.spread, coverageMap.region);
  if (!coverageMap.wanted.touches({ columns, rows })) return;

  const directed = edgesOf(outer);
  const area = doubleArea(directed);
  if (area === 0n && slack === 0) return;
  const mayTurnOver = abs(area) <= BigInt(slack) * (perimeterOf(directed) + BigInt(4 * outer.length) * BigInt(slack));
  const isFront = area > 0n === (state.frontFace[0] === 'CCW');
  const culled = state.enabled.has('CULL_FACE') ? state.cullFace[0] : undefined;
  if (culled === 'FRONT_AND_BACK' || (!mayTurnOver && culled === (isFront ? 'FRONT' : 'BACK'))) return;

  let change: number | undefined;
  const primitive: Primitive = {
    number: coverageMap.primitiveNumber,
    vertices,
    weights: triangleWeights(vertices, coverageMap.viewportBox),
    reach: outline.reach,
    nearest: outline.nearest,
    largest: largestCoordinate(vertices),
    isFront: mayTurnOver ? undefined : isFront,
    slopeChange: () => (change ??= slopeChange(outline)),
  };
  if (state.enabled.has('POLYGON_OFFSET_FILL')) primitive.offset = offsetOf(primitive, outline, coverageMap, depthBits);

  const inwards = (edges: Edge[]): Edge[] =>
    (signOf(area) < 0 ? edges.map(reversed) : edges).filter(({ a, b }) => a !== 0n || b !== 0n);
  // An edge that clipping leaves shorter than a subpixel has no direction to speak of, and its neighbours suffice.
  const isLong = (edge: Edge): boolean => !outline.isClipped || perimeterOf([edge]) > BigInt(coverageMap.subpixel);
  const fillRule = slack === 0 ? tolerances.rules?.horizontalEdge : undefined;
  const byFillRule = (edge: Edge): Edge => (owns(edge, fillRule!) ? edge : open(edge));
  const possible = inwards(directed)
    .filter(isLong)
    .map((edge) => (fillRule === undefined ? moved(edge, slack + coverageMap.spread) : byFillRule(edge)));
  const innerEdges = mayTurnOver ? [] : inwards(edgesOf(inner)).filter(isLong);
  const certain = innerEdges.map((edge) =>
    fillRule === undefined ? open(moved(edge, -slack - coverageMap.spread)) : byFillRule(edge),
  );
  const core = boundsOf(inner, -slack - coverageMap.spread, coverageMap.region);

  const corners = vertices.map(({ window }) => window!);
  const rule = driftOf(vertices, outline.nearest) > PIXEL / 4 ? 'vertex-precision' : 'triangle-edges';
  const [bottom, top] = overlap(rows, coverageMap.wanted.rows);

  for (let y = bottom; y <= top; y++) {
    const wanted = coverageMap.wanted.inRow(y, columns);
    if (wanted.length === 0) continue;
    const [first, last] = possible.map((edge) => spanOf(edge, y)).reduce(overlap, columns);
    const spans = first > last ? [] : certain.map((edge) => spanOf(edge, y));
    const [firstCertain, lastCertain] = spans.reduce(overlap, core.columns);
    const hasCore = certain.length >= 3 && y >= core.rows[0] && y <= core.rows[1];
    for (const x of wanted) {
      if (x < first || x > last) continue;
      const isRequired = hasCore && x >= firstCertain && x <= lastCertain;
      const candidate = coverageMap.add(x, y, primitive, isRequired ? undefined : rule)!;
      if (isRequired || outline.isClipped) continue;
      const nearEdges = [0, 1, 2].filter((edge) => certain.length < 3 || x < spans[edge][0] || x > spans[edge][1]);
      candidate.nearEdges = nearEdges.map((edge) => [vertices[edge].place, vertices[(edge + 1) % 3].place]);
      candidate.winding = windingAt(corners, (x + 0.5) * PIXEL, (y + 0.5) * PIXEL);
    }
  }
}
