// Sets up a line as a parallelogram, one line width thick along its minor axis (OpenGL ES 3.0, section 3.5.2).
import { SUBPIXELS, VERTEX } from '../../core/layouts/records.ts';
import type { PrimitiveBuffer } from '../primitive/primitive-buffer.ts';
import type { GeometrySettings } from '../primitive/settings.ts';
import { type LineDirection, endShift, startShift } from './line-ends.ts';
import { snapAway } from './snap.ts';

const { abs, fround } = Math;
const X = VERTEX.window >> 2;
const Y = X + 1;

const direction: LineDirection = { xMajor: true, along: 0.5, across: 0.5, slope: 0.5 };

export function setUpLine(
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
  if (dx === 0 && dy === 0) return;
  const xMajor = (direction.xMajor = abs(dx) >= abs(dy));
  direction.along = xMajor ? dx : dy;
  direction.across = xMajor ? dy : dx;
  direction.slope = fround(direction.across / direction.along);

  const major = xMajor ? X : Y;
  const minor = xMajor ? Y : X;
  const shift0 = startShift(direction, f32[start + major], f32[start + minor], settings.drawLevelStarts);
  const shift1 = endShift(direction, f32[end + major], f32[end + minor]);
  const along0 = snapAway(fround(f32[start + major] + shift0), settings);
  const along1 = snapAway(fround(f32[end + major] + shift1), settings);
  const across0 = snapAway(fround(f32[start + minor] + fround(shift0 * direction.slope)), settings);
  const across1 = snapAway(fround(f32[end + minor] + fround(shift1 * direction.slope)), settings);
  // A short line's end may have moved back past its start.
  if (direction.along > 0 ? along1 <= along0 : along1 >= along0) return;

  const half = (settings.lineWidth * SUBPIXELS) >> 1;
  const toLeft = direction.along > 0 ? half : -half;
  const record = xMajor
    ? out.addParallelogram(settings, along0, across0, along1, across1, 0, toLeft)
    : out.addParallelogram(settings, across0, along0, across1, along1, -toLeft, 0);
  if (record >= 0) out.setVertices(record, start, end, end, provoking, frontFacing);
}
