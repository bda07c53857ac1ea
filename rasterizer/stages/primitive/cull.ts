// Facing and culling (OpenGL ES 3.0, section 3.6.1).
import { VERTEX } from '../../core/layouts/records.ts';
import type { GeometrySettings } from './settings.ts';

const X = VERTEX.snappedX >> 2;
const Y = VERTEX.snappedY >> 2;

/**
 * Twice a triangle's area, in square subpixels: positive if it is counter-clockwise in the window.
 * It uses the snapped corners, so facing always agrees with coverage. The products are exact in doubles.
 */
export function signedArea(i32: Int32Array, a: number, b: number, c: number): number {
  const ax = i32[a + X];
  const ay = i32[a + Y];
  return (i32[b + X] - ax) * (i32[c + Y] - ay) - (i32[c + X] - ax) * (i32[b + Y] - ay);
}

export function isFrontFacing(area: number, settings: GeometrySettings): boolean {
  return area > 0 === settings.frontIsCounterClockwise;
}

/** A triangle with no area has no facing and covers nothing, so it always goes. */
export function isCulled(area: number, settings: GeometrySettings): boolean {
  return area === 0 || (isFrontFacing(area, settings) ? settings.cullFront : settings.cullBack);
}
