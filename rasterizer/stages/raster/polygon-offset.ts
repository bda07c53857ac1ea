// Polygon offset (OpenGL ES 3.0, section 3.6.2): factor * the steepest depth slope + units * the smallest depth step.
import { VERTEX } from '../../core/layouts/records.ts';
import type { GeometrySettings } from '../primitive/settings.ts';

const { abs, fround, max } = Math;
const X = VERTEX.window >> 2;
const Y = X + 1;
const Z = X + 2;

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);
const EXPONENT_BITS = 0x7f800000;
const FRACTION_WIDTH = 23;

function cross(a: number, b: number, c: number, d: number): number {
  return fround(fround(a * b) - fround(c * d));
}

/** The larger of |dz/dx| and |dz/dy|, from the unsnapped window coordinates. */
function depthSlope(f32: Float32Array, a: number, b: number, c: number): number {
  const ux = fround(f32[a + X] - f32[b + X]);
  const uy = fround(f32[a + Y] - f32[b + Y]);
  const uz = fround(f32[a + Z] - f32[b + Z]);
  const vx = fround(f32[c + X] - f32[a + X]);
  const vy = fround(f32[c + Y] - f32[a + Y]);
  const vz = fround(f32[c + Z] - f32[a + Z]);
  const inverseArea = fround(1 / cross(ux, vy, uy, vx));
  return max(abs(fround(cross(uy, vz, uz, vy) * inverseArea)), abs(fround(cross(uz, vx, ux, vz) * inverseArea)));
}

/** The gap between the floats around a depth. */
function floatStep(depth: number): number {
  float[0] = depth;
  bits[0] = max((bits[0] & EXPONENT_BITS) - (FRACTION_WIDTH << FRACTION_WIDTH), 0);
  return float[0];
}

/** What is added to the depth of each of a triangle's fragments. */
export function polygonOffset(f32: Float32Array, a: number, b: number, c: number, settings: GeometrySettings): number {
  const { offsetFactor, offsetUnits, offsetSteps, offsetClamp, depthBits } = settings;
  if (offsetFactor === 0 && offsetUnits === 0) return 0;
  const step =
    depthBits === 32
      ? floatStep(max(abs(f32[a + Z]), abs(f32[b + Z]), abs(f32[c + Z])))
      : offsetSteps / ((1 << depthBits) - 1);
  const offset = fround(fround(offsetUnits * step) + fround(depthSlope(f32, a, b, c) * offsetFactor));
  return (offsetClamp > 0 && offset > offsetClamp) || (offsetClamp < 0 && offset < offsetClamp) ? offsetClamp : offset;
}
