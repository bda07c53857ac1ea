// Sets up multisampled lines: each is a rectangle around the segment, as wide as the line (OpenGL ES 3.0, section 3.5.4).
import type { Settings4, Vertex4 } from '../common/geometry-lanes.ts';
import { type Corner, flatShape, parallelogram, type Shape } from './shape.ts';
import { snapAway, snapLength } from './snap.ts';

export function setUpRectangle([start, end]: readonly Vertex4[], settings: Settings4): Shape {
  const [dx, dy] = [end.x.sub(start.x), end.y.sub(start.y)];
  const length = dx.mul(dx).add(dy.mul(dy)).sqrt();
  const scale = settings.float('lineWidth').mul(0.5).div(length);
  const snapped = ({ x, y }: Vertex4): Corner => [snapAway(x, settings), snapAway(y, settings)];
  const toLeft: Corner = [snapLength(dy.neg().mul(scale), settings), snapLength(dx.mul(scale), settings)];
  return flatShape(parallelogram(snapped(start), snapped(end), toLeft), start, end, length.eq(0));
}
