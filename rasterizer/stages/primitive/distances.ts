// Clip and cull distances: numbers that the vertex shader gives each vertex, which are negative on the side of a
// plane that is not wanted (EXT_clip_cull_distance). They lie among a vertex's varyings.
import type { HeapViews } from '../../core/layouts/layout.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import type { GeometrySettings } from './settings.ts';

const OUTCODE = VERTEX.outcode >> 2;

/** The outcode bit of gl_ClipDistance[0]. Those of the others follow. */
export const FIRST_DISTANCE_BIT = 8;

/** Adds the enabled clip distances that are negative, or NaN, to the outcodes of `count` vertices. */
export function classifyDistances(
  { f32, i32 }: HeapViews,
  first: number,
  count: number,
  stride: number,
  { clipDistances, enabledClipDistances }: GeometrySettings,
): void {
  for (let vertex = first; vertex < first + count * stride; vertex += stride) {
    let outside = 0;
    for (let i = 0; enabledClipDistances >> i !== 0; i++)
      if (!(f32[vertex + clipDistances + i] >= 0)) outside |= 1 << i;
    i32[vertex + OUTCODE] |= (outside & enabledClipDistances) << FIRST_DISTANCE_BIT;
  }
}

/** One bit for each cull distance that is negative, or NaN. A primitive goes if all of its vertices share a bit. */
export function cullCode(f32: Float32Array, vertex: number, settings: GeometrySettings): number {
  const { cullDistances, cullDistanceCount } = settings;
  let outside = 0;
  for (let i = 0; i < cullDistanceCount; i++) if (!(f32[vertex + cullDistances + i] >= 0)) outside |= 1 << i;
  return outside;
}
