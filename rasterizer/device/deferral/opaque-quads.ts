// Recognises a pass of post-processing: a few opaque triangles that cover every sample of a rectangle, and no other.
import type { Program } from '../../compiler/index.ts';
import { drawBufferState, type DrawDescription } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import { PRIMITIVE, SUBPIXELS } from '../../core/layouts/records.ts';
import { primitiveKind } from '../../stages/primitive/assemble.ts';
import { PrimitiveBuffer } from '../../stages/primitive/primitive-buffer.ts';
import type { Bounds } from '../../stages/primitive/settings.ts';
import { type Batch, SEGMENT_BYTES, setUpBatch } from '../scheduling/jobs.ts';
import type { Queue } from '../scheduling/queue.ts';

/** Two triangles. */
const MAX_VERTICES = 6;

/** A snapped corner. */
type Point = readonly [x: number, y: number];
type Edge = readonly [from: Point, to: Point];

function writesOutput({ outputs }: Program, location: number): boolean {
  return outputs.some(
    (output) =>
      output.staticallyUsed &&
      (output.broadcast || (location >= output.location && location < output.location + output.size)),
  );
}

/** Whether only the positions of its vertices can keep a small draw from replacing a rectangle. */
export function mayBeOpaqueQuad(program: Program, draw: DrawDescription): boolean {
  const { target, raster, fragment } = draw;
  return (
    draw.count <= MAX_VERTICES &&
    draw.instanceCount === 1 &&
    primitiveKind(draw.mode) === 'triangle' &&
    !raster.outlineTriangles &&
    !(fragment.depthTest && target.depth !== null && fragment.depthFunc !== GL.ALWAYS) &&
    !(fragment.stencilTest && target.stencil !== null) &&
    !(target.samples > 1 && (fragment.alphaToCoverage || fragment.sampleCoverage)) &&
    !raster.rasterizerDiscard &&
    !program.flags.usesDiscard &&
    !(target.samples > 1 && program.flags.writesSampleMask) &&
    target.colors.every(
      (attachment, location) =>
        attachment === null || (writesOutput(program, location) && !drawBufferState(fragment, location).blend.enabled),
    ) &&
    // What a texture holds may not have been drawn yet.
    !program.uniforms.samplers.some((slot) => slot.vertex)
  );
}

/** A batch's triangles, as clipping, culling and snapping leave them. All run clockwise. */
function setUpTriangles({ heap, arena, jobRunner }: Queue, batch: Batch): { edges: Edge[]; bounds: Bounds } {
  const out = new PrimitiveBuffer(
    jobRunner.threadState.geometry,
    arena.allocate(SEGMENT_BYTES) >> 2,
    SEGMENT_BYTES >> 2,
  );
  setUpBatch(out, batch, { primitivesClipped: 0, primitivesCulled: 0 }, 0, batch.primitives);
  const edges: Edge[] = [];
  const bounds = { left: Infinity, bottom: Infinity, right: 0, top: 0 };
  for (let record = out.start; record < out.end; record += PRIMITIVE.size >> 2) {
    const word = (field: number, index: number): number => heap.i32[record + (field >> 2) + index];
    const [a, b, c] = [0, 1, 2].map((at): Point => [word(PRIMITIVE.cornersX, at), word(PRIMITIVE.cornersY, at)]);
    edges.push([a, b], [b, c], [c, a]);
    bounds.left = Math.min(bounds.left, word(PRIMITIVE.bounds, 0));
    bounds.bottom = Math.min(bounds.bottom, word(PRIMITIVE.bounds, 1));
    bounds.right = Math.max(bounds.right, word(PRIMITIVE.bounds, 2));
    bounds.top = Math.max(bounds.top, word(PRIMITIVE.bounds, 3));
  }
  return { edges, bounds };
}

const samePoint = (a: Point, b: Point): boolean => a[0] === b[0] && a[1] === b[1];

/**
 * The bounds of a batch, if it covers every sample in them.
 *
 * Crossing an edge that two triangles share, in opposite directions, leaves one and enters the other, and the fill rule
 * gives a sample on it to one of them. If no other edge comes among the samples, all are covered equally often. That is
 * at least once if the centroid of a triangle lies among them.
 */
export function coveredRectangle(queue: Queue, batch: Batch): Bounds | null {
  const { edges, bounds } = setUpTriangles(queue, batch);
  if (edges.length === 0) return null;
  const { sampleReach } = batch.settings;
  const low = [bounds.left, bounds.bottom].map((pixel) => pixel * SUBPIXELS - sampleReach);
  const high = [bounds.right, bounds.top].map((pixel) => (pixel - 1) * SUBPIXELS + sampleReach);
  const isOutside = (points: readonly Point[]): boolean =>
    [0, 1].some((axis) => points.every((at) => at[axis] < low[axis]) || points.every((at) => at[axis] > high[axis]));
  const countOf = (from: Point, to: Point): number =>
    edges.filter((edge) => samePoint(edge[0], from) && samePoint(edge[1], to)).length;
  const [[a], [b], [c]] = edges;
  const centroid: Point = [(a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3];
  const isSeamless = edges.every(([from, to]) => isOutside([from, to]) || countOf(from, to) === countOf(to, from));
  return isSeamless && !isOutside([centroid]) ? bounds : null;
}
