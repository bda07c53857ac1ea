// Clipping, in clip coordinates, to the volume -w <= x, y, z <= w (OpenGL ES 3.0, section 2.18), and then
// to where each enabled clip distance is not negative.
// Extensions can move the near plane to z = 0, or take it and the far plane away.
// A vertex is named by the word of the heap at which its record starts. All arithmetic is float32.
import type { HeapViews } from '../../core/layouts/layout.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { interpolateInWindow } from './clip-noperspective.ts';
import { FIRST_DISTANCE_BIT } from './distances.ts';
import type { GeometryRoutines } from './geometry-routines.ts';
import type { GeometrySettings } from './settings.ts';

const { fround } = Math;
const CLIP = VERTEX.clip >> 2;
const OUTCODE = VERTEX.outcode >> 2;
const VARYINGS = VERTEX.size >> 2;

/** In the order of their outcode bits, which is the order in which they cut. The order changes the rounding. */
export const PLANES = [
  { name: 'right', axis: 0, sign: -1 },
  { name: 'left', axis: 0, sign: 1 },
  { name: 'top', axis: 1, sign: -1 },
  { name: 'bottom', axis: 1, sign: 1 },
  { name: 'near', axis: 2, sign: 1 },
  { name: 'far', axis: 2, sign: -1 },
] as const;

const NEAR = 4;

/** An outcode bit for a vertex that is outside no plane and yet has no window coordinates. */
export const UNPROJECTABLE = 1 << PLANES.length;

/** In exact arithmetic each plane makes two vertices and adds one corner. Rounding can add a few. */
export const MAX_NEW_VERTICES = 40;
export const MAX_CORNERS = 3 + MAX_NEW_VERTICES;

/** Where clipping puts the vertices that it makes. */
export interface VertexStore {
  readonly views: HeapViews;
  readonly routines: GeometryRoutines;
  /** Varyings that are interpolated with perspective. They come before the others. */
  readonly interpolated: number;
  newVertex(): number;
}

/** Positive inside the plane of an outcode bit, and NaN for a position that is not finite. */
function distance(f32: Float32Array, settings: GeometrySettings, vertex: number, plane: number): number {
  const at = vertex + CLIP;
  if (!Number.isFinite(f32[at] + f32[at + 1] + f32[at + 2] + f32[at + 3])) return NaN;
  if (plane >= FIRST_DISTANCE_BIT) return f32[vertex + settings.clipDistances + plane - FIRST_DISTANCE_BIT];
  const { axis, sign } = PLANES[plane];
  if (plane === NEAR && settings.zeroToOneDepth) return f32[at + axis];
  return fround(sign * f32[at + axis] + f32[at + 3]);
}

function lerp(f32: Float32Array, out: number, from: number, to: number, t: number): void {
  f32[out] = f32[from] + fround(t * fround(f32[to] - f32[from]));
}

/** Makes the vertex that lies the fraction `t` of the way along an edge. */
function intersect(store: VertexStore, settings: GeometrySettings, from: number, to: number, t: number): number {
  const { views, interpolated } = store;
  const vertex = store.newVertex();
  for (let i = CLIP; i < CLIP + 4; i++) lerp(views.f32, vertex + i, from + i, to + i, t);
  for (let i = VARYINGS; i < VARYINGS + interpolated; i++) lerp(views.f32, vertex + i, from + i, to + i, t);
  if (settings.noperspective > 0) {
    const first = VARYINGS + interpolated;
    interpolateInWindow(views.f32, vertex, from, to, t, first, first + settings.noperspective);
  }
  store.routines.project(settings, vertex);
  return vertex;
}

const scratch = new Int32Array(MAX_CORNERS);
const scratchCuts = new Uint8Array(MAX_CORNERS);

/** For each corner that `clipTriangle` last left: 1 if the edge from it to the next is a cut along the view volume. */
export const startsCut = new Uint8Array(MAX_CORNERS);

/**
 * Clips the triangle in the first three entries of `polygon` by one plane after another (Sutherland and Hodgman).
 * Leaves the corners of what remains there, in the same winding, and returns how many they are, or 0.
 */
export function clipTriangle(store: VertexStore, settings: GeometrySettings, polygon: Int32Array): number {
  const { f32, i32 } = store.views;
  const crossed = (i32[polygon[0] + OUTCODE] | i32[polygon[1] + OUTCODE] | i32[polygon[2] + OUTCODE]) & ~UNPROJECTABLE;
  let corners = 3;
  let made = 0;
  startsCut[0] = startsCut[1] = startsCut[2] = 0;
  for (let plane = 0; crossed >> plane !== 0; plane++) {
    if ((crossed & (1 << plane)) === 0) continue;
    let kept = 0;
    for (let i = 0; i < corners; i++) {
      const start = polygon[i];
      const end = polygon[i + 1 === corners ? 0 : i + 1];
      const startDistance = distance(f32, settings, start, plane);
      const endDistance = distance(f32, settings, end, plane);
      if (!Number.isFinite(startDistance)) return 0;
      scratchCuts[kept] = startsCut[i];
      if (startDistance >= 0) scratch[kept++] = start;
      if (startDistance >= 0 === endDistance >= 0) continue;
      if (++made > MAX_NEW_VERTICES) return 0;
      // Measuring from the end nearer the plane loses the least, and gives two triangles that share this edge the
      // same vertex. Of two equally near ends it takes the inner one.
      const span = fround(endDistance - startDistance);
      const fromEnd = endDistance < 0 ? -endDistance < startDistance : endDistance <= -startDistance;
      if (endDistance < 0) scratchCuts[kept] = plane < FIRST_DISTANCE_BIT ? 1 : 0;
      scratch[kept++] = fromEnd
        ? intersect(store, settings, end, start, fround(endDistance / span))
        : intersect(store, settings, start, end, fround(-startDistance / span));
    }
    if (kept < 3) return 0;
    for (corners = 0; corners < kept; corners++) {
      polygon[corners] = scratch[corners];
      startsCut[corners] = scratchCuts[corners];
    }
  }
  for (let i = 0; i < corners; i++) if (i32[polygon[i] + OUTCODE] !== 0) return 0;
  return corners;
}

/** Clips the line in the first two entries of `ends`, in place. Returns whether any of it remains. */
export function clipLine(store: VertexStore, settings: GeometrySettings, ends: Int32Array): boolean {
  const { f32, i32 } = store.views;
  const start = ends[0];
  const end = ends[1];
  const crossed = i32[start + OUTCODE] | i32[end + OUTCODE];
  if ((crossed & UNPROJECTABLE) !== 0) return false;
  // The fraction of the line to take off each end.
  let offStart = 0;
  let offEnd = 0;
  for (let plane = 0; crossed >> plane !== 0; plane++) {
    if ((crossed & (1 << plane)) === 0) continue;
    const startDistance = distance(f32, settings, start, plane);
    const endDistance = distance(f32, settings, end, plane);
    const span = fround(endDistance - startDistance);
    if (!Number.isFinite(startDistance + endDistance)) return false;
    if (startDistance < 0) offStart = Math.max(offStart, fround(-startDistance / span));
    if (endDistance < 0) offEnd = Math.max(offEnd, fround(endDistance / span));
  }
  if (!(fround(offStart + offEnd) < 1)) return false;
  if (i32[start + OUTCODE] !== 0) ends[0] = intersect(store, settings, start, end, offStart);
  if (i32[end + OUTCODE] !== 0) ends[1] = intersect(store, settings, end, start, offEnd);
  return (i32[ends[0] + OUTCODE] | i32[ends[1] + OUTCODE]) === 0;
}
