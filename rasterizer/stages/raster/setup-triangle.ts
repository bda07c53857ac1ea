// Sets up a triangle that lies inside the clip volume: culls it, or writes the record that coverage works from.
import { PRIMITIVE, VERTEX } from '../../core/layouts/records.ts';
import { isCulled, isFrontFacing, signedArea } from '../primitive/cull.ts';
import type { PrimitiveBuffer } from '../primitive/primitive-buffer.ts';
import type { GeometrySettings } from '../primitive/settings.ts';
import { polygonOffset } from './polygon-offset.ts';

const { max, min } = Math;
const X = VERTEX.snappedX >> 2;
const Y = VERTEX.snappedY >> 2;
const DEPTH_OFFSET = PRIMITIVE.depthOffset >> 2;

/** Returns false if the triangle is culled. */
export function setUpTriangle(
  out: PrimitiveBuffer,
  settings: GeometrySettings,
  first: number,
  second: number,
  c: number,
  provoking: number,
): boolean {
  const { i32, f32 } = out.views;
  const area = signedArea(i32, first, second, c);
  if (isCulled(area, settings)) return false;

  // From here on every triangle is clockwise. Which two vertices swap decides the rounding of interpolation.
  const a = area > 0 ? second : first;
  const b = area > 0 ? first : second;
  const ax = i32[a + X];
  const ay = i32[a + Y];
  const bx = i32[b + X];
  const by = i32[b + Y];
  const cx = i32[c + X];
  const cy = i32[c + Y];
  const record = out.add(settings, min(ax, bx, cx), min(ay, by, cy), max(ax, bx, cx), max(ay, by, cy));
  if (record < 0) return true;
  out.setCorner(record, 0, ax, ay);
  out.setCorner(record, 1, bx, by);
  out.setCorner(record, 2, cx, cy);
  out.setCorner(record, 3, ax, ay);
  out.setVertices(record, a, b, c, provoking, isFrontFacing(area, settings));
  f32[record + DEPTH_OFFSET] = polygonOffset(f32, a, b, c, settings);
  return true;
}
