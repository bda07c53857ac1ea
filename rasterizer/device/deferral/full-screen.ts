// Recognises a full-screen pass: a few opaque triangles that cover every sample of their target, and so replace it.
import type { Program } from '../../compiler/index.ts';
import type { DrawDescription, Rectangle, RenderTarget } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import { SAMPLE_REACH } from '../../core/formats/samples.ts';
import { PRIMITIVE, SUBPIXELS } from '../../core/layouts/records.ts';
import { primitiveKind } from '../../stages/primitive/assemble.ts';
import { PrimitiveBuffer } from '../../stages/primitive/primitive-buffer.ts';
import { type Batch, SEGMENT_BYTES, setUpBatch } from '../scheduling/jobs.ts';
import type { Queue } from '../scheduling/queue.ts';

/** Two triangles. */
const MAX_VERTICES = 6;

/** A snapped corner. */
type Point = readonly [x: number, y: number];
type Edge = readonly [from: Point, to: Point];

function contains({ x, y, width, height }: Rectangle, target: RenderTarget): boolean {
  return x <= 0 && y <= 0 && x + width >= target.width && y + height >= target.height;
}

function writesOutput({ outputs, fragment }: Program, location: number): boolean {
  return outputs.some(
    (output) =>
      fragment.staticallyUsed.has(output.variable) &&
      (output.broadcast || (location >= output.location && location < output.location + output.size)),
  );
}

/** Whether only the positions of its vertices can keep a small draw from being a full-screen pass. */
export function mayBeFullScreen(program: Program, draw: DrawDescription): boolean {
  const { target, raster, fragment } = draw;
  return (
    draw.count <= MAX_VERTICES &&
    draw.instanceCount === 1 &&
    primitiveKind(draw.mode) === 'triangle' &&
    !fragment.blend.enabled &&
    !(fragment.depthTest && target.depth !== null && fragment.depthFunc !== GL.ALWAYS) &&
    !(fragment.stencilTest && target.stencil !== null) &&
    !(target.samples > 1 && (fragment.alphaToCoverage || fragment.sampleCoverage)) &&
    !raster.rasterizerDiscard &&
    contains(raster.viewport, target) &&
    (!raster.scissorTest || contains(raster.scissor, target)) &&
    !program.flags.usesDiscard &&
    target.colors.every((attachment, location) => attachment === null || writesOutput(program, location)) &&
    // What a texture holds may not have been drawn yet.
    !program.uniforms.samplers.some((slot) => slot.vertex)
  );
}

/** The edges of a batch's triangles, as clipping, culling and snapping leave them. All triangles run clockwise. */
function edgesOf({ heap, arena }: Queue, batch: Batch): Edge[] {
  const out = new PrimitiveBuffer(heap, arena.allocate(SEGMENT_BYTES) >> 2, SEGMENT_BYTES >> 2);
  setUpBatch(out, batch, { primitivesClipped: 0, primitivesCulled: 0 }, 0, batch.corners);
  const edges: Edge[] = [];
  for (let record = out.start; record < out.end; record += PRIMITIVE.size >> 2) {
    const [a, b, c] = [0, 1, 2].map((corner): Point => [
      heap.i32[record + (PRIMITIVE.cornersX >> 2) + corner],
      heap.i32[record + (PRIMITIVE.cornersY >> 2) + corner],
    ]);
    edges.push([a, b], [b, c], [c, a]);
  }
  return edges;
}

const samePoint = (a: Point, b: Point): boolean => a[0] === b[0] && a[1] === b[1];

/**
 * Crossing an edge that two triangles share, in opposite directions, leaves one and enters the other, and the fill rule
 * gives a sample on it to one of them. If no other edge comes among the samples, all are covered equally often. That is
 * at least once if the centroid of a triangle lies among them.
 */
export function coversAllSamples(queue: Queue, batch: Batch, { width, height }: RenderTarget): boolean {
  const edges = edgesOf(queue, batch);
  const low = -SAMPLE_REACH * SUBPIXELS;
  const high = [width, height].map((side) => (side - 1) * SUBPIXELS - low);
  const isOutside = (points: readonly Point[]): boolean =>
    [0, 1].some((axis) => points.every((at) => at[axis] < low) || points.every((at) => at[axis] > high[axis]));
  const countOf = (from: Point, to: Point): number =>
    edges.filter((edge) => samePoint(edge[0], from) && samePoint(edge[1], to)).length;
  if (edges.length === 0) return false;
  const [[a], [b], [c]] = edges;
  const centroid: Point = [(a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3];
  return (
    !isOutside([centroid]) &&
    edges.every(([from, to]) => isOutside([from, to]) || countOf(from, to) === countOf(to, from))
  );
}
