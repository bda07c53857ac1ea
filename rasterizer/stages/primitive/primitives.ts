// Takes assembled primitives through clipping, culling and setup.
import type { PipelineStatistics } from '../../core/descriptions/statistics.ts';
import type { HeapViews } from '../../core/layouts/layout.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { setUpLine } from '../raster/setup-line.ts';
import { EDGES, MAX_OUTLINE_VERTICES, setUpOutline } from '../raster/setup-outline.ts';
import { setUpPoint } from '../raster/setup-point.ts';
import { setUpRectangle } from '../raster/setup-rectangle.ts';
import { setUpTriangle } from '../raster/setup-triangle.ts';
import { VERTICES_PER_PRIMITIVE } from './assemble.ts';
import { clipLine, clipTriangle, MAX_CORNERS, startsCut } from './clip.ts';
import { cullCode } from './distances.ts';
import type { PrimitiveBuffer } from './primitive-buffer.ts';
import type { GeometrySettings } from './settings.ts';
import { toWindow } from './viewport.ts';

const OUTCODE = VERTEX.outcode >> 2;
/** The planes of x and y, which have the lowest bits of an outcode. */
const SIDE_PLANES = 4;

type Counts = Pick<PipelineStatistics, 'primitivesClipped' | 'primitivesCulled'>;

const corners = new Int32Array(MAX_CORNERS);

/** A point is never cut: it stays or goes with its centre. */
function point(out: PrimitiveBuffer, settings: GeometrySettings, counts: Counts, a: number): void {
  const outcode = out.views.i32[a + OUTCODE];
  const isKept = settings.keepOutsidePoints && outcode < 1 << SIDE_PLANES;
  if (outcode === 0 || (isKept && toWindow(out.views, a, settings, true))) setUpPoint(out, settings, a);
  else counts.primitivesClipped++;
}

function line(out: PrimitiveBuffer, settings: GeometrySettings, counts: Counts, a: number, b: number): void {
  const { i32 } = out.views;
  const setUp = settings.sampleReach > 0 ? setUpRectangle : setUpLine;
  if ((i32[a + OUTCODE] | i32[b + OUTCODE]) === 0) return setUp(out, settings, a, b, b);
  counts.primitivesClipped++;
  if ((i32[a + OUTCODE] & i32[b + OUTCODE]) !== 0) return;
  corners[0] = a;
  corners[1] = b;
  if (!clipLine(out, settings, corners)) return;
  out.onClipped?.(corners, 2);
  setUp(out, settings, corners[0], corners[1], b);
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
  if (settings.rasterKind === 'triangle') return setUpTriangle(out, settings, a, b, c, provoking);
  let edges = 0;
  if (i === 2 && startsCut[0] === 0) edges |= EDGES.ca;
  if (startsCut[i - 1] === 0) edges |= EDGES.ab;
  if (i === count - 1 && startsCut[i] === 0) edges |= EDGES.bc;
  return setUpOutline(out, settings, a, b, c, provoking, edges);
}

function triangle(
  out: PrimitiveBuffer,
  settings: GeometrySettings,
  counts: Counts,
  a: number,
  b: number,
  c: number,
): void {
  const { i32 } = out.views;
  if ((i32[a + OUTCODE] | i32[b + OUTCODE] | i32[c + OUTCODE]) === 0) {
    const isKept =
      settings.rasterKind === 'triangle'
        ? setUpTriangle(out, settings, a, b, c, c)
        : setUpOutline(out, settings, a, b, c, c, EDGES.all);
    if (!isKept) counts.primitivesCulled++;
    return;
  }
  counts.primitivesClipped++;
  // All three outside one plane.
  if ((i32[a + OUTCODE] & i32[b + OUTCODE] & i32[c + OUTCODE]) !== 0) return;
  corners[0] = a;
  corners[1] = b;
  corners[2] = c;
  const count = clipTriangle(out, settings, corners);
  out.onClipped?.(corners, count);
  let kept = false;
  for (let i = 2; i < count; i++) if (fanPiece(out, settings, i, count, c)) kept = true;
  if (count > 0 && !kept) counts.primitivesCulled++;
}

/** Whether one cull distance is negative at all corners of the primitive whose slots start at word `from`. */
function isOutsideCullVolume(
  { i32, f32 }: HeapViews,
  settings: GeometrySettings,
  from: number,
  records: number,
  shift: number,
): boolean {
  let shared = -1;
  for (let i = from; i < from + VERTICES_PER_PRIMITIVE[settings.kind]; i++)
    shared &= cullCode(f32, i32[records + i32[i]] + shift, settings);
  return shared !== 0;
}

/**
 * Sets up the primitives whose corners are the cache slots in words `from` to `to`. The vertex of slot n starts `shift`
 * words after the word that `records + n` names. Returns where it stopped, which is early if the buffer filled up.
 */
export function setUpPrimitives(
  out: PrimitiveBuffer,
  settings: GeometrySettings,
  counts: Counts,
  from: number,
  to: number,
  records: number,
  shift: number,
): number {
  const { i32 } = out.views;
  const size = VERTICES_PER_PRIMITIVE[settings.kind];
  out.spareVertices = settings.rasterKind === settings.kind ? 0 : MAX_OUTLINE_VERTICES;
  const culls = settings.cullDistanceCount > 0;
  let i = from;
  for (; i < to && !out.isFull; i += size) {
    const a = i32[records + i32[i]] + shift;
    if (culls && isOutsideCullVolume(out.views, settings, i, records, shift)) counts.primitivesClipped++;
    else if (size === 1) point(out, settings, counts, a);
    else if (size === 2) line(out, settings, counts, a, i32[records + i32[i + 1]] + shift);
    else triangle(out, settings, counts, a, i32[records + i32[i + 1]] + shift, i32[records + i32[i + 2]] + shift);
  }
  return i;
}
