// Sets up points: each is a square of side gl_PointSize around its vertex (OpenGL ES 3.0, section 3.4).
import { Int4 } from '../../compiler/wasm/index.ts';
import type { Settings4, Vertex4 } from '../common/geometry-lanes.ts';
import { type Corner, flatShape, type Shape } from './shape.ts';
import { snapAway, snapLength } from './snap.ts';

export function setUpPoint([vertex]: readonly Vertex4[], settings: Settings4): Shape {
  const side = snapLength(vertex.pointSize.clamp(1, settings.float('maxPointSize')), settings);
  const [minX, minY] = [vertex.x, vertex.y].map((centre) => snapAway(centre, settings).sub(side.shr(1)));
  const [maxX, maxY] = [minX.add(side), minY.add(side)];
  const corners: Corner[] = [
    [minX, minY],
    [minX, maxY],
    [maxX, maxY],
    [maxX, minY],
  ];
  return flatShape(corners, vertex, vertex, Int4.of(0));
}
