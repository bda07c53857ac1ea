// Facing and culling (OpenGL ES 3.0, section 3.6.1).
import type { Double2, Int4 } from '../../compiler/wasm/index.ts';
import type { Settings4, Vertex4 } from '../common/geometry-lanes.ts';

/**
 * Twice a triangle's area, in square subpixels: positive if it is counter-clockwise in the window. It uses the snapped
 * corners, so facing always agrees with coverage. The products are exact in doubles, which go two lanes at a time.
 */
export function signedAreas(a: Vertex4, b: Vertex4, c: Vertex4): Double2[] {
  const sides = [b, c].flatMap(({ snappedX, snappedY }) => [snappedX.sub(a.snappedX), snappedY.sub(a.snappedY)]);
  return [sides, sides.map((side) => side.shuffle([1, 1]))].map((pairs) => {
    const [ux, uy, vx, vy] = pairs.map((pair) => pair.toDouble());
    return ux.mul(vy).sub(vx.mul(uy));
  });
}

export interface Facing {
  readonly counterClockwise: Int4;
  readonly front: Int4;
  readonly culled: Int4;
}

/** A triangle with no area has no facing and covers nothing, so it is always culled. */
export function facingOf(a: Vertex4, b: Vertex4, c: Vertex4, settings: Settings4): Facing {
  const [low, high] = signedAreas(a, b, c);
  const area = low.toFloat().shuffle([0, 2], high.toFloat());
  const counterClockwise = area.gt(0);
  const front = counterClockwise.eq(settings.mask('frontIsCounterClockwise'));
  const culled = area.eq(0).or(front.select(settings.mask('cullFront'), settings.mask('cullBack')));
  return { counterClockwise, front, culled };
}
