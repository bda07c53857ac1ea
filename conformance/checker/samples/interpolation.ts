// Bounds on what a fragment is given: varyings, depth, 1/w and gl_PointCoord (sections 3.4.1, 3.5.1 and 3.6.1).
//
// The planes are worked out exactly, from the unclipped vertices. Moving the vertices by a subpixel gives a sample the
// values of some place within a subpixel of it, so a bound is the range over that square, plus rounding.
import type { Input } from '../instrumentation/shaders.ts';
import { ANYTHING, clamp, hull, LEAST_PRECISION, widened, type Interval } from '../tolerances.ts';
import type { Primitive, CoverageMap, Vertex } from './candidates.ts';
import { ratio, type Box } from './exact.ts';

/** The drawing buffer has 24 bits of depth. */
export const DEPTH_STEPS = 2 ** 24 - 1;

/** Takes planes over normalized device coordinates to planes over window coordinates. */
function inWindow(planes: bigint[][], divisor: bigint, [left, bottom, width, height]: Box): number[][] | undefined {
  if (divisor === 0n) return undefined;
  return planes.map((plane) => {
    const [a, b, c] = plane.map((coefficient) => ratio(coefficient, divisor));
    return [(2 * a) / width, (2 * b) / height, c - a * (1 + (2 * left) / width) - b * (1 + (2 * bottom) / height)];
  });
}

/** The inverse of the matrix of the vertices' x, y and w. */
export function triangleWeights(vertices: Vertex[], viewport: Box): number[][] | undefined {
  const positions = vertices.map(({ position }) => position!);
  const planes = positions.map((_, at) => {
    const [[x1, y1, , w1], [x2, y2, , w2]] = [positions[(at + 1) % 3], positions[(at + 2) % 3]];
    return [y1 * w2 - w1 * y2, w1 * x2 - x1 * w2, x1 * y2 - y1 * x2];
  });
  const [x, y, , w, scale] = positions[0];
  return inWindow(planes, (planes[0][0] * x + planes[0][1] * y + planes[0][2] * w) / scale, viewport);
}

/** The same for the vertices' w and their coordinate on the major axis. */
export function lineWeights([from, to]: Vertex[], axis: number, viewport: Box): number[][] | undefined {
  const [start, end] = [from.position!, to.position!];
  const plane = (slope: bigint, constant: bigint): bigint[] =>
    axis === 0 ? [slope, 0n, constant] : [0n, slope, constant];
  const planes = [plane(-end[3], end[axis]), plane(start[3], -start[axis])];
  return inWindow(planes, (end[axis] * start[3] - start[axis] * end[3]) / start[4], viewport);
}

/** The range of a quotient of two planes over a square, which is found at its corners. Without `divides`, of the first. */
function rangeOf({ weights, reach }: Primitive, values: number[], x: number, y: number, divides: boolean): Interval {
  if (weights === undefined || reach === Infinity) return ANYTHING;
  let [low, high] = [Infinity, -Infinity];
  for (let corner = 0; corner < 4; corner++) {
    const cornerX = x + 0.5 + (corner & 1 ? reach : -reach);
    const cornerY = y + 0.5 + (corner & 2 ? reach : -reach);
    let [sum, inverseW] = [0, 0];
    for (let at = 0; at < weights.length; at++) {
      const weight = weights[at][0] * cornerX + weights[at][1] * cornerY + weights[at][2];
      sum += weight * values[at];
      inverseW += weight;
    }
    const value = divides ? sum / inverseW : sum;
    if ((divides && inverseW <= 0) || !Number.isFinite(value)) return ANYTHING;
    [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high];
}

function depthBound(primitive: Primitive, x: number, y: number, { state, tolerances }: CoverageMap): Interval {
  const [near, far] = state.depthRange;
  const clipZ = primitive.vertices.map(({ clip }) => clip[2]);
  const range = rangeOf(primitive, clipZ, x, y, false);
  if (range === ANYTHING) return ANYTHING;
  const depths = range.map((z) => near + ((z + 1) / 2) * (far - near));
  // What is extrapolated may or may not have been clamped by now.
  const clamped = depths.map((depth) => clamp(depth, hull(near, far)));
  return widened(
    hull(...depths, ...clamped),
    tolerances.precision * Math.max(1, primitive.largest / primitive.nearest),
  );
}

/** For the sample at the centre of a pixel. Depth is without polygon offset. */
export function boundOf(primitive: Primitive, input: Input, x: number, y: number, coverageMap: CoverageMap): Interval {
  const { vertices, weights, sprite, reach, nearest } = primitive;
  if (input.kind === 'depth') return depthBound(primitive, x, y, coverageMap);
  if (input.kind === 'facing') return primitive.isFront === undefined ? [0, 1] : hull(Number(primitive.isFront));
  if (input.kind === 'pointCoord') {
    if (sprite === undefined) return ANYTHING;
    const fromCentre = input.index === 0 ? x + 0.5 - sprite.x : sprite.y - y - 0.5;
    return widened(
      hull(0.5 + fromCentre / sprite.size),
      (reach * (1 + Math.abs(fromCentre) / sprite.size)) / sprite.size,
    );
  }
  if (input.kind === 'flat') return reach === Infinity ? ANYTHING : hull(vertices.at(-1)!.varyings[input.index]);
  const inverseW = rangeOf(primitive, [1, 1, 1], x, y, false);
  if (input.kind === 'inverseW') return widened(inverseW, (LEAST_PRECISION * primitive.largest) / nearest ** 2);

  // The two planes are rounded at the largest size that they have: where w is smallest, or at the window's origin.
  const slope = (axis: number): number => Math.abs((weights ?? []).reduce((sum, plane) => sum + plane[axis], 0));
  const largest = 1 / nearest + ((slope(0) + slope(1)) * coverageMap.extent) / 4;
  const values = vertices.map(({ varyings }) => varyings[input.index]);
  const magnification = inverseW[0] > 0 ? Math.max(1, largest / inverseW[0]) : Infinity;
  const error = LEAST_PRECISION * Math.max(...values.map(Math.abs)) * magnification;
  return widened(rangeOf(primitive, values, x, y, true), error + 2 ** -126);
}
