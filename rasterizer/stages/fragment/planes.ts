// Plane equations: a value that is linear in the window is `origin + slopeX * x + slopeY * y`. With one sample, x and y
// are whole pixel numbers; with four, window coordinates.
// They pass through the vertices' unsnapped positions. The order of the float32 operations is llvmpipe's.
import { Float4, type Pointer } from '../../compiler/wasm/index.ts';
import { earlyShift } from '../../core/formats/samples.ts';
import { PRIMITIVE, type PrimitiveKind, VERTEX } from '../../core/layouts/records.ts';

/** Lanes of a vertex's window coordinates. */
export const Z = 2;
export const INVERSE_W = 3;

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

/** Values change along the line, and are constant at right angles to it. */
const rectangleSlopes: Slopes = ([x0, x1], [y0, y1], [a0, a1]) => {
  const [dx, dy] = [x0.sub(x1), y0.sub(y1)];
  const inverseSquaredLength = dx.mul(dx).add(dy.mul(dy)).reciprocal();
  return [a0.sub(a1).mul(dx).mul(inverseSquaredLength), a0.sub(a1).mul(dy).mul(inverseSquaredLength)];
};

/** A primitive, in a framebuffer of so many samples. */
export interface PrimitiveSetup {
  readonly kind: PrimitiveKind;
  readonly samples: number;
  readonly primitive: Pointer;
}

/** `valueAt` gives the four values at a vertex. */
export function planesOf({ kind, samples, primitive }: PrimitiveSetup, valueAt: (vertex: Pointer) => Float4): Planes {
  if (kind === 'point') return { slopeX: Float4.of(0), slopeY: Float4.of(0), origin: valueAt(vertexOf(primitive, 0)) };
  const vertices = (kind === 'line' ? [0, 1] : [0, 1, 2]).map((index) => vertexOf(primitive, index));
  const [xs, ys] = [0, 1].map((axis) => vertices.map((vertex) => windowCoordinate(vertex, axis)));
  const values = vertices.map(valueAt);
  const [slopeX, slopeY] = (kind === 'triangle' ? triangleSlopes : samples > 1 ? rectangleSlopes : lineSlopes)(
    xs,
    ys,
    values,
  );
  const [x, y] = [xs[0], ys[0]].map((coordinate) => coordinate.sub(earlyShift(samples)));
  return { slopeX, slopeY, origin: values[0].sub(slopeX.mul(x).add(slopeY.mul(y))) };
}

export function windowPlanes(setup: PrimitiveSetup): Planes {
  return planesOf(setup, (vertex) => vertex.at(VERTEX.window).loadVector().asFloat4());
}

/** One of the four planes, in every lane. */
export function planeInLane({ slopeX, slopeY, origin }: Planes, lane: number): Planes {
  const pick = (four: Float4): Float4 => four.shuffle([lane, lane, lane, lane]);
  return { slopeX: pick(slopeX), slopeY: pick(slopeY), origin: pick(origin) };
}
