// Sets up a multisampled line: a rectangle around the segment, as wide as the line (OpenGL ES 3.0, section 3.5.4).
import { VERTEX } from '../../core/layouts/records.ts';
import type { PrimitiveBuffer } from '../primitive/primitive-buffer.ts';
import type { GeometrySettings } from '../primitive/settings.ts';
import { snapAway, snapLength } from './snap.ts';

const { fround, sqrt } = Math;
const X = VERTEX.window >> 2;
const Y = X + 1;

export function setUpRectangle(
  out: PrimitiveBuffer,
  settings: GeometrySettings,
  start: number,
  end: number,
  provoking: number,
  frontFacing = true,
): void {
  const { f32 } = out.views;
  const dx = fround(f32[end + X] - f32[start + X]);
  const dy = fround(f32[end + Y] - f32[start + Y]);
  const length = fround(sqrt(fround(fround(dx * dx) + fround(dy * dy))));
  if (length === 0) return;
  const scale = fround(settings.lineWidth / 2 / length);
  const record = out.addParallelogram(
    settings,
    snapAway(f32[start + X], settings),
    snapAway(f32[start + Y], settings),
    snapAway(f32[end + X], settings),
    snapAway(f32[end + Y], settings),
    snapLength(fround(-dy * scale), settings),
    snapLength(fround(dx * scale), settings),
  );
  if (record >= 0) out.setVertices(record, start, end, end, provoking, frontFacing);
}
