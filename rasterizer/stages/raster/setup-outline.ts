// Sets up a triangle as the lines of its edges (WEBGL_polygon_mode). They keep the triangle's facing and polygon offset.
import { PRIMITIVE, VERTEX } from '../../core/layouts/records.ts';
import { MAX_CORNERS } from '../primitive/clip.ts';
import type { PrimitiveBuffer } from '../primitive/primitive-buffer.ts';
import { type GeometrySettings, isFrontFacing } from '../primitive/settings.ts';

const { fround } = Math;
const X = VERTEX.window >> 2;
const Y = X + 1;
const Z = X + 2;

/** The edges of the triangle a, b, c, as bits in the order in which they are drawn. */
export const EDGES = { ca: 1, ab: 2, bc: 4, all: 7 } as const;

/** With a polygon offset, each edge gets its own copies of its two ends. */
export const MAX_OUTLINE_VERTICES = 2 * MAX_CORNERS;

/** Twice the area, positive if counter-clockwise. Lines need no snapped triangle, so it uses the unsnapped corners. */
function windowArea(f32: Float32Array, a: number, b: number, c: number): number {
  const ux = fround(f32[a + X] - f32[c + X]);
  const uy = fround(f32[a + Y] - f32[c + Y]);
  const vx = fround(f32[b + X] - f32[c + X]);
  const vy = fround(f32[b + Y] - f32[c + Y]);
  return fround(ux * vy) - fround(uy * vx);
}

/** A copy, since other triangles may share the vertex and have other offsets. */
function offsetVertex(out: PrimitiveBuffer, vertex: number, offset: number): number {
  if (offset === 0) return vertex;
  const copy = out.newVertex();
  out.views.i32.copyWithin(copy, vertex, vertex + out.vertexWords);
  out.views.f32[copy + Z] += offset;
  return copy;
}

/** Returns false if the triangle is culled. One with no area still has edges: it faces back, and has no offset. */
export function setUpOutline(
  out: PrimitiveBuffer,
  settings: GeometrySettings,
  a: number,
  b: number,
  c: number,
  provoking: number,
  edges: number,
): boolean {
  const { f32, i32 } = out.views;
  const area = windowArea(f32, a, b, c);
  const frontFacing = area !== 0 && isFrontFacing(area, settings);
  if (frontFacing ? settings.cullFront : settings.cullBack) return false;

  const offset = area === 0 ? 0 : out.routines.polygonOffset(settings, c, a, b);
  for (let edge: number = EDGES.ca; edge <= EDGES.bc; edge <<= 1) {
    if ((edges & edge) === 0) continue;
    const start = offsetVertex(out, edge === EDGES.ca ? c : edge === EDGES.ab ? a : b, offset);
    const end = offsetVertex(out, edge === EDGES.ca ? a : edge === EDGES.ab ? b : c, offset);
    const record = out.end;
    out.routines.setUpOne(out, settings, start, end, end, provoking);
    i32[record + (PRIMITIVE.frontFacing >> 2)] = frontFacing ? -1 : 0;
  }
  return true;
}
