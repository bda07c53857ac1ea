// Plane equations: a value that is linear in the window is `origin + slopeX * x + slopeY * y`, for whole pixel numbers.
// They pass through the vertices' unsnapped positions. The order of the float32 operations is llvmpipe's.
import { PRIMITIVE, VERTEX } from '../state/records.ts';
import type { Float4, Pointer } from '../wasm/index.ts';

/** The planes of four values, one in each lane. */
export interface Planes {
  readonly slopeX: Float4;
  readonly slopeY: Float4;
  readonly origin: Float4;
}

export function vertexOf(primitive: Pointer, index: number): Pointer {
  return primitive.at(PRIMITIVE.vertices + 4 * index).follow();
}

/** Window x, y, z or 1/w, in every lane. */
export function windowCoordinate(vertex: Pointer, axis: number): Float4 {
  return vertex
    .at(VERTEX.window + 4 * axis)
    .loadSplat()
    .asFloat4();
}

type Slopes = (xs: Float4[], ys: Float4[], values: Float4[]) => [slopeX: Float4, slopeY: Float4];

const triangleSlopes: Slopes = ([x0, x1, x2], [y0, y1, y2], [a0, a1, a2]) => {
  const [ux, uy, ua] = [x0.sub(x1), y0.sub(y1), a0.sub(a1)];
  const [vx, vy, va] = [x2.sub(x0), y2.sub(y0), a2.sub(a0)];
  const inverseArea = ux.mul(vy).sub(uy.mul(vx)).reciprocal();
  return [
    ua.mul(vy.mul(inverseArea)).sub(va.mul(uy.mul(inverseArea))),
    va.mul(ux.mul(inverseArea)).sub(ua.mul(vx.mul(inverseArea))),
  ];
};

/** Values change only along the major axis, so that they are constant across a wide line. */
const lineSlopes: Slopes = ([x0, x1], [y0, y1], [a0, a1]) => {
  const [dx, dy] = [x0.sub(x1), y0.sub(y1)];
  const xMajor = dx.abs().ge(dy.abs());
  const along = xMajor.select(dx, dy);
  const steepness = xMajor.select(dy, dx).div(along);
  const inverseSquaredLength = dx.mul(dx).add(dy.mul(dy)).reciprocal();
  // In exact arithmetic this is (a0 - a1) / along.
  const slope = a0
    .sub(a1)
    .mul(along.mul(steepness.mul(steepness).add(1)))
    .mul(inverseSquaredLength);
  return [slope.and(xMajor), slope.andNot(xMajor)];
};

/** `valueAt` gives the four values at a vertex. */
export function planesOf(kind: 'line' | 'triangle', primitive: Pointer, valueAt: (vertex: Pointer) => Float4): Planes {
  const vertices = (kind === 'line' ? [0, 1] : [0, 1, 2]).map((index) => vertexOf(primitive, index));
  const [xs, ys] = [0, 1].map((axis) => vertices.map((vertex) => windowCoordinate(vertex, axis)));
  const values = vertices.map(valueAt);
  const [slopeX, slopeY] = (kind === 'line' ? lineSlopes : triangleSlopes)(xs, ys, values);
  const origin = values[0].sub(slopeX.mul(xs[0].sub(0.5)).add(slopeY.mul(ys[0].sub(0.5))));
  return { slopeX, slopeY, origin };
}
