// Polygon offset (OpenGL ES 3.0, section 3.6.2): factor * the steepest depth slope + units * the smallest depth step.
import type { Float4 } from '../../compiler/wasm/index.ts';
import type { Settings4, Vertex4 } from '../common/geometry-lanes.ts';

const EXPONENT_BITS = 0x7f800000;
const FRACTION_WIDTH = 23;

const cross = (a: Float4, b: Float4, c: Float4, d: Float4): Float4 => a.mul(b).sub(c.mul(d));

/** Magnitudes are in the order of their bits, in which a NaN comes last. */
function largestMagnitude(values: readonly Float4[]): Float4 {
  const bits = values.map((value) => value.abs().asInt4());
  return bits.reduce((a, b) => a.max(b)).asFloat4();
}

/** The larger of |dz/dx| and |dz/dy|, from the unsnapped window coordinates. */
function depthSlope(a: Vertex4, b: Vertex4, c: Vertex4): Float4 {
  const [ux, uy, uz] = [a.x.sub(b.x), a.y.sub(b.y), a.z.sub(b.z)];
  const [vx, vy, vz] = [c.x.sub(a.x), c.y.sub(a.y), c.z.sub(a.z)];
  const inverseArea = cross(ux, vy, uy, vx).reciprocal();
  return largestMagnitude([cross(uy, vz, uz, vy).mul(inverseArea), cross(uz, vx, ux, vz).mul(inverseArea)]);
}

/** The gap between the floats around a depth. */
function floatStep(depth: Float4): Float4 {
  const exponent = depth.asInt4().and(EXPONENT_BITS);
  return exponent
    .sub(FRACTION_WIDTH << FRACTION_WIDTH)
    .max(0)
    .asFloat4();
}

/** What is added to the depth of each of a triangle's fragments. */
export function polygonOffset(a: Vertex4, b: Vertex4, c: Vertex4, settings: Settings4): Float4 {
  const floatOffset = settings.float('offsetUnits').mul(floatStep(largestMagnitude([a.z, b.z, c.z])));
  const constant = settings.mask('hasFloatDepth').select(floatOffset, settings.float('fixedOffset'));
  const offset = constant.add(depthSlope(a, b, c).mul(settings.float('offsetFactor')));
  const limit = settings.float('offsetClamp');
  const isAbove = limit.gt(0).and(offset.gt(limit));
  const isBelow = limit.lt(0).and(offset.lt(limit));
  return isAbove.or(isBelow).select(limit, offset);
}
