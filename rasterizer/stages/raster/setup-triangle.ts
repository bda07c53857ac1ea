// Sets up triangles that lie inside the clip volume: culls them, and turns the others clockwise.
import { Float4 } from '../../compiler/wasm/index.ts';
import { selectVertices, type Settings4, type Vertex4 } from '../common/geometry-lanes.ts';
import { facingOf } from '../primitive/cull.ts';
import { polygonOffset } from './polygon-offset.ts';
import type { Shape } from './shape.ts';

export function setUpTriangle([first, second, c]: readonly Vertex4[], settings: Settings4, isOffset = false): Shape {
  const { counterClockwise, front, culled } = facingOf(first, second, c, settings);
  // Which two vertices swap decides the rounding of interpolation.
  const a = selectVertices(counterClockwise, second, first);
  const b = selectVertices(counterClockwise, first, second);
  return {
    corners: [a, b, c].map(({ snappedX, snappedY }) => [snappedX, snappedY]),
    vertices: [a, b, c],
    frontFacing: front,
    depthOffset: isOffset ? polygonOffset(a, b, c, settings) : Float4.of(0),
    dropped: culled,
  };
}
