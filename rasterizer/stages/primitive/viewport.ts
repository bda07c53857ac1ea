// The perspective divide and the viewport transformation (OpenGL ES 3.0, section 2.13).
import type { HeapViews } from '../../core/layouts/layout.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { snapToEven } from '../raster/snap.ts';
import type { GeometrySettings } from './settings.ts';

const { fround } = Math;
const CLIP = VERTEX.clip >> 2;
const WINDOW = VERTEX.window >> 2;
const SNAPPED_X = VERTEX.snappedX >> 2;
const SNAPPED_Y = VERTEX.snappedY >> 2;

/** Far outside any viewport, and still small enough to snap to a 32-bit integer. */
const MAX_COORDINATE = 1 << 20;

/**
 * Gives a vertex inside the clip volume its window coordinates. Returns false if it has none, as for w = 0.
 * Like llvmpipe, it rounds the multiply and the add as one for a shaded vertex, and apart for one made by clipping.
 */
export function toWindow({ f32, i32 }: HeapViews, vertex: number, settings: GeometrySettings, fused: boolean): boolean {
  const inverseW = fround(1 / f32[vertex + CLIP + 3]);
  const scaledX = fround(f32[vertex + CLIP] * inverseW) * settings.scaleX;
  const scaledY = fround(f32[vertex + CLIP + 1] * inverseW) * settings.scaleY;
  const scaledZ = fround(f32[vertex + CLIP + 2] * inverseW) * settings.scaleZ;
  const x = fround((fused ? scaledX : fround(scaledX)) + settings.centreX);
  const y = fround((fused ? scaledY : fround(scaledY)) + settings.centreY);
  f32[vertex + WINDOW] = x;
  f32[vertex + WINDOW + 1] = y;
  f32[vertex + WINDOW + 2] = (fused ? scaledZ : fround(scaledZ)) + settings.centreZ;
  f32[vertex + WINDOW + 3] = inverseW;
  i32[vertex + SNAPPED_X] = snapToEven(x, settings);
  i32[vertex + SNAPPED_Y] = snapToEven(y, settings);
  return Math.abs(x) < MAX_COORDINATE && Math.abs(y) < MAX_COORDINATE;
}
