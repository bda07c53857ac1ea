// Sets up a point: a square of side gl_PointSize around its vertex (OpenGL ES 3.0, section 3.4).
import { VERTEX } from '../../core/layouts/records.ts';
import type { PrimitiveBuffer } from '../primitive/primitive-buffer.ts';
import type { GeometrySettings } from '../primitive/settings.ts';
import { snapAway, snapLength } from './snap.ts';

const WINDOW = VERTEX.window >> 2;
const POINT_SIZE = VERTEX.pointSize >> 2;

export function setUpPoint(out: PrimitiveBuffer, settings: GeometrySettings, vertex: number): void {
  const { f32 } = out.views;
  const size = f32[vertex + POINT_SIZE];
  const side = snapLength(size > 1 ? Math.min(size, settings.maxPointSize) : 1, settings);
  const minX = snapAway(f32[vertex + WINDOW], settings) - (side >> 1);
  const minY = snapAway(f32[vertex + WINDOW + 1], settings) - (side >> 1);
  const record = out.add(settings, minX, minY, minX + side, minY + side);
  if (record < 0) return;
  out.setRectangle(record, minX, minY, minX + side, minY + side);
  out.setVertices(record, vertex, vertex, vertex, vertex, true);
}
