// Bounds on what a fragment is given: varyings, depth, 1/w and gl_PointCoord (sections 3.4.1, 3.5.1 and 3.6.1).
//
// The planes are worked out exactly, from the unclipped vertices. Moving the vertices by a subpixel gives a sample the
// values of some place within a subpixel of it, so a bound is the range over that square, plus rounding.
import { ANYTHING, clamp, hull, widened, type Interval } from '../tolerances.ts';
import type { Primitive, CoverageMap } from './candidates.ts';
import { ratio, type Box } from './exact.ts';
import type { Vertex } from './vertex.ts';

/** The drawing buffer has 24 bits of depth. */
export const DEPTH_STEPS = 2 ** 24 - 1;

const divided = (planes: bigint[][], divisor: bigint): number[][] | undefined =>
  divisor === 0n ? undefined : planes.map((plane) => plane.map((coefficient) => ratio(coefficient, divisor)));

/** Takes planes over normalized device coordinates to planes over window coordinates. */
const inWindow = (planes: number[][] | undefined, [left, bottom, width, height]: Box): number[][] | undefined =>
  planes?.map(([a, b, c]) => [
    (2 * a) / width,
    (2 * b) / height,
    c - a * (1 + (2 * left) / width) - b * (1 + (2 * bottom) / height),
  ]);

/** The cofactors of the matrix of three positions' x, y and w. */
const cofactorsOf = <Scalar>(
  positions: (readonly Scalar[])[],
  cross: (a: Scalar, b: Scalar, c: Scalar, d: Scalar) => Scalar,
): Scalar[][] =>
  positions.map((_, at) => {
    const [[x1, y1, , w1], [x2, y2, , w2]] = [positions[(at + 1) % 3], positions[(at + 2) % 3]];
    return [cross(y1, w2, w1, y2), cross(w1, x2, x1, w2), cross(x1, y2, y1, x2)];
  });

/** The inverse of that matrix. Doubles hold a product of two floats exactly, and do unless the triangle is all but flat. */
export function triangleWeights(vertices: Vertex[], viewport: Box): number[][] | undefined {
  const quick = cofactorsOf(
    vertices.map(({ clip }) => clip),
    (a, b, c, d) => a * b - c * d,
  );
  const terms = [0, 1, 3].map((axis, at) => quick[0][at] * vertices[0].clip[axis]);
  const determinant = terms[0] + terms[1] + terms[2];
  if (Math.abs(determinant) > 2 ** -20 * Math.max(...terms.map(Math.abs))) {
    return inWindow(
      quick.map((plane) => plane.map((coefficient) => coefficient / determinant)),
      viewport,
    );
  }
  const planes = cofactorsOf(
    vertices.map(({ position }) => position),
    (a, b, c, d) => a * b - c * d,
  );
  const [x, y, , w, scale] = vertices[0].position;
  return inWindow(divided(planes, (planes[0][0] * x + planes[0][1] * y + planes[0][2] * w) / scale), viewport);
}

/** The same for the vertices' w and their coordinate on the major axis. */
export function lineWeights([from, to]: Vertex[], axis: number, viewport: Box): number[][] | undefined {
  const [start, end] = [from.position, to.position];
  const plane = (slope: bigint, constant: bigint): bigint[] =>
    axis === 0 ? [slope, 0n, constant] : [0n, slope, constant];
  const planes = [plane(-end[3], end[axis]), plane(start[3], -start[axis])];
  return inWindow(divided(planes, (end[axis] * start[3] - start[axis] * end[3]) / start[4]), viewport);
}

/** The range of the plane that has these values over w at the vertices, around a place. */
function rangeOf(weights: number[][], values: number[], x: number, y: number, reach: number): Interval {
  let [a, b, c] = [0, 0, 0];
  weights.forEach((plane, at) => {
    a += plane[0] * values[at];
    b += plane[1] * values[at];
    c += plane[2] * values[at];
  });
  return widened([a * x + b * y + c, a * x + b * y + c], (Math.abs(a) + Math.abs(b)) * reach);
}

/** With polygon offset, at a place in the window. It has yet to be clamped. */
export function depthAt(
  primitive: Primitive,
  x: number,
  y: number,
  reach: number,
  { state, tolerances }: CoverageMap,
): Interval {
  const { vertices, weights, offset, largest, nearest } = primitive;
  const { 0: near, 1: far } = state.depthRange;
  const z = vertices[0].clip[2];
  const isLevel = vertices.every(({ clip, depthError }) => clip[2] === z && clip[3] === 1 && depthError === 0);
  let depth = ANYTHING;
  if (isLevel && tolerances.rules !== undefined && near === 0 && far === 1 && Math.fround(z + 1) === z + 1)
    depth = hull((z + 1) / 2);
  else if (weights !== undefined && reach < Infinity) {
    const range = rangeOf(
      weights,
      vertices.map(({ clip }) => clip[2]),
      x,
      y,
      reach,
    );
    const first = near + ((range[0] + 1) / 2) * (far - near);
    const last = near + ((range[1] + 1) / 2) * (far - near);
    const error = weights.reduce(
      (sum, plane, at) => sum + Math.abs(plane[0] * x + plane[1] * y + plane[2]) * vertices[at].depthError,
      0,
    );
    // What is extrapolated may or may not have been clamped by now.
    const limits = hull(near, far);
    depth = widened(
      hull(first, last, clamp(first, limits), clamp(last, limits)),
      error + tolerances.precision * Math.max(1, largest / nearest),
    );
  }
  if (offset !== undefined) {
    const sums = [depth[0] + offset[0], depth[1] + offset[1]];
    depth = hull(...sums, ...(tolerances.rules === undefined ? sums.map((sum) => clamp(sum, hull(near, far))) : []));
  }
  return depth[0] <= depth[1] ? depth : ANYTHING;
}

export function inverseWAt(
  { weights, vertices, largest, nearest }: Primitive,
  x: number,
  y: number,
  reach: number,
  precision: number,
): Interval {
  if (weights === undefined || reach === Infinity) return ANYTHING;
  const error = precision * largest + Math.max(...vertices.map((vertex) => vertex.error[3]));
  return widened(rangeOf(weights, [1, 1, 1], x, y, reach), error / nearest ** 2);
}

export function pointCoordAt({ sprite }: Primitive, x: number, y: number, reach: number): Interval[] {
  if (sprite === undefined) return [ANYTHING, ANYTHING];
  return [x - sprite.x, sprite.y - y].map((fromCentre) =>
    widened(hull(0.5 + fromCentre / sprite.size), (reach * (1 + Math.abs(fromCentre) / sprite.size)) / sprite.size),
  );
}

/**
 * Corners that move shift the values of a quad's four pixels by nearly the same. This is the reach of what they do not
 * share, which is all that matters to a derivative.
 */
export function unsharedReach(primitive: Primitive, x: number, y: number, reach: number): number {
  const { weights, slopeChange } = primitive;
  if (weights === undefined || slopeChange === undefined) return reach;
  // In perspective the slope itself changes with the place, as 1/w squared does.
  const inverseW = rangeOf(weights, [1, 1, 1], x, y, 1 + reach);
  const bend = inverseW[0] > 0 ? (inverseW[1] / inverseW[0]) ** 2 - 1 : Infinity;
  return Math.min(reach, primitive.reach.rounding + slopeChange() + reach * bend);
}

/** How the vertices' varyings mix around one place. */
export interface Mixture {
  /** Each vertex's weight, at each corner of the square. A quotient of planes has its extremes there. */
  corners: number[];
  /** Relative to the largest of the values. */
  error: number;
}

/** Nothing if the weights are undefined. */
export function mixtureAt(
  { weights, vertices, nearest }: Primitive,
  x: number,
  y: number,
  reach: number,
  precision: number,
  extent: number,
): Mixture | undefined {
  if (weights === undefined || reach === Infinity) return undefined;
  const corners: number[] = [];
  let leastInverseW = Infinity;
  for (let corner = 0; corner < 4; corner++) {
    const [cornerX, cornerY] = [x + (corner & 1 ? reach : -reach), y + (corner & 2 ? reach : -reach)];
    let inverseW = 0;
    for (const plane of weights) inverseW += plane[0] * cornerX + plane[1] * cornerY + plane[2];
    for (const plane of weights) corners.push((plane[0] * cornerX + plane[1] * cornerY + plane[2]) / inverseW);
    leastInverseW = Math.min(leastInverseW, inverseW);
  }
  if (!(leastInverseW > 0)) return undefined;
  // The two planes are rounded at the largest size that they have: where w is smallest, or at the window's origin.
  let [slopeX, slopeY, errorOfW] = [0, 0, 0];
  weights.forEach((plane, at) => {
    [slopeX, slopeY] = [slopeX + plane[0], slopeY + plane[1]];
    errorOfW += Math.abs(corners[at]) * vertices[at].error[3];
  });
  const largest = 1 / nearest + ((Math.abs(slopeX) + Math.abs(slopeY)) * extent) / 4;
  return { corners, error: precision * Math.max(1, largest / leastInverseW) + 2 * errorOfW * leastInverseW };
}

/** Writes both ends of a varying's scalar at `to`. Each of `values` has those of a vertex at `from`. */
export function interpolate(
  { corners, error }: Mixture,
  values: number[][],
  from: number,
  into: number[],
  to: number,
): void {
  let [low, high, largest] = [Infinity, -Infinity, 0];
  for (let corner = 0; corner < corners.length; corner += values.length) {
    let [least, most] = [0, 0];
    for (let at = 0; at < values.length; at++) {
      const weight = corners[corner + at];
      least += weight * values[at][weight < 0 ? from + 1 : from];
      most += weight * values[at][weight < 0 ? from : from + 1];
    }
    low = Math.min(low, least);
    high = Math.max(high, most);
  }
  for (const ends of values) largest = Math.max(largest, -ends[from], ends[from + 1]);
  into[to] = low - error * largest;
  into[to + 1] = high + error * largest;
}
