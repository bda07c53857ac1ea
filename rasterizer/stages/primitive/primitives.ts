// Takes assembled primitives through clipping, culling and setup. A setup routine deals with all that lie wholly inside
// the clip volume or wholly outside one plane of it. The few others are clipped here, and their pieces go back to it.
import { VERTEX } from '../../core/layouts/records.ts';
import { EDGES, MAX_OUTLINE_VERTICES, setUpOutline } from '../raster/setup-outline.ts';
import { VERTICES_PER_PRIMITIVE } from './assemble.ts';
import { clipLine, clipTriangle, MAX_CORNERS, startsCut } from './clip.ts';
import { cullCode } from './distances.ts';
import { type CornerList, type Counts, vertexAt } from './geometry-routines.ts';
import type { PrimitiveBuffer } from './primitive-buffer.ts';
import type { GeometrySettings } from './settings.ts';

const OUTCODE = VERTEX.outcode >> 2;

/** The vertices of the primitive in hand, and then the corners that clipping leaves. */
const corners = new Int32Array(MAX_CORNERS);

function cutLine(out: PrimitiveBuffer, settings: GeometrySettings): void {
  const provoking = corners[1];
  if (!clipLine(out, settings, corners)) return;
  out.onClipped?.(corners, 2);
  out.routines.setUpOne(out, settings, corners[0], corners[1], corners[1], provoking);
}

/**
 * Sets up one triangle of the fan that fills the `count` corners left by clipping: that of corners 0, i - 1 and i, with
 * corner 0 in the place of the provoking vertex. An outline has neither the fan's inner edges nor the cuts.
 */
function fanPiece(
  out: PrimitiveBuffer,
  settings: GeometrySettings,
  i: number,
  count: number,
  provoking: number,
): boolean {
  const a = corners[i - 1];
  const b = corners[i];
  const c = corners[0];
  if (settings.rasterKind === 'triangle') return out.routines.setUpOne(out, settings, a, b, c, provoking);
  let edges = 0;
  if (i === 2 && startsCut[0] === 0) edges |= EDGES.ca;
  if (startsCut[i - 1] === 0) edges |= EDGES.ab;
  if (i === count - 1 && startsCut[i] === 0) edges |= EDGES.bc;
  return setUpOutline(out, settings, a, b, c, provoking, edges);
}

function cutTriangle(out: PrimitiveBuffer, settings: GeometrySettings, counts: Counts): void {
  const provoking = corners[2];
  const count = clipTriangle(out, settings, corners);
  out.onClipped?.(corners, count);
  let kept = false;
  for (let i = 2; i < count; i++) if (fanPiece(out, settings, i, count, provoking)) kept = true;
  if (count > 0 && !kept) counts.primitivesCulled++;
}

/** Returns false if the primitive is culled. */
function setUpWhole(out: PrimitiveBuffer, settings: GeometrySettings, provoking: number): boolean {
  return settings.rasterKind === settings.kind
    ? out.routines.setUpOne(out, settings, corners[0], corners[1], corners[2], provoking)
    : setUpOutline(out, settings, corners[0], corners[1], corners[2], provoking, EDGES.all);
}

/** Takes one primitive of a list all the way, wherever it lies. A point is never cut: it stays or goes with its centre. */
function clipAndSetUp(
  out: PrimitiveBuffer,
  settings: GeometrySettings,
  counts: Counts,
  list: CornerList,
  number: number,
): void {
  const { i32, f32 } = out.views;
  const size = VERTICES_PER_PRIMITIVE[settings.kind];
  const instance = Math.floor(number / list.primitives);
  const firstCorner = (number - instance * list.primitives) * size;
  // The planes that any vertex is outside of, and the planes and cull distances that all are.
  let crossed = 0;
  let outside = -1;
  let culledBy = -1;
  for (let i = 0; i < size; i++) {
    const vertex = (corners[i] = vertexAt(i32, list, instance, firstCorner + i));
    crossed |= i32[vertex + OUTCODE];
    outside &= i32[vertex + OUTCODE];
    culledBy &= cullCode(f32, vertex, settings);
  }
  if (crossed === 0 && culledBy === 0) {
    if (!setUpWhole(out, settings, corners[size - 1])) counts.primitivesCulled++;
    return;
  }
  counts.primitivesClipped++;
  if (outside !== 0 || culledBy !== 0) return;
  if (size === 2) cutLine(out, settings);
  else cutTriangle(out, settings, counts);
}

/**
 * Sets up primitives `from` to `to` of a list, counting through one instance after another. Returns where it stopped,
 * which is early if the buffer filled up.
 */
export function setUpPrimitives(
  out: PrimitiveBuffer,
  settings: GeometrySettings,
  counts: Counts,
  list: CornerList,
  from: number,
  to: number,
): number {
  const isOutline = settings.rasterKind !== settings.kind;
  out.spareVertices = isOutline ? MAX_OUTLINE_VERTICES : 0;
  // The routines know nothing of outlines and cull distances.
  const goesOneByOne = isOutline || settings.cullDistanceCount > 0;
  let next = from;
  while (next < to && !out.isFull) {
    const end = Math.min(to, next + out.room);
    if (!goesOneByOne) next = out.routines.setUpList(out, settings, counts, list, next, end);
    if (next < end) clipAndSetUp(out, settings, counts, list, next++);
  }
  return next;
}
