// The work that any thread can do. A job is plain numbers that point into the heap, and is cut into tasks that touch
// separate memory, so the pixels do not depend on which thread does which task, or when.
import type { Routine } from '../../compiler/wasm/index.ts';
import { type HeapViews, layout } from '../../core/layouts/layout.ts';
import { PRIMITIVE, THREAD, TILE_LIST, TILE_SIZE } from '../../core/layouts/records.ts';
import { type CornerList, type Counts, GeometryRoutines } from '../../stages/primitive/geometry-routines.ts';
import { PrimitiveBuffer } from '../../stages/primitive/primitive-buffer.ts';
import { setUpPrimitives } from '../../stages/primitive/primitives.ts';
import type { GeometrySettings } from '../../stages/primitive/settings.ts';

export const VERTICES_IN_TASK = 512;
export const PRIMITIVES_IN_TASK = 1024;
/** Room for a task's primitives and some clipping. */
export const SEGMENT_BYTES = PRIMITIVES_IN_TASK * PRIMITIVE.size + 0x8000;

const DRAW_FIELD = PRIMITIVE.draw >> 2;

/** What a thread needs to run a task: the heap, the routines, and memory of its own. */
export class ThreadState {
  readonly geometry: GeometryRoutines;

  /** `thread` is the address of the thread's own memory. `find` gives a geometry routine, if `routines` may lack it. */
  constructor(
    readonly views: HeapViews,
    readonly routines: ReadonlyMap<number, { readonly run: Routine; readonly usage?: { work: number } }>,
    public thread: number,
    find = (number: number): Routine => routines.get(number)!.run,
  ) {
    this.geometry = new GeometryRoutines(this, find);
  }
}

/** Some primitives of a draw, for one or more instances. Addresses are in bytes. */
export interface Batch extends CornerList {
  readonly settings: GeometrySettings;
  /** The draw's record. */
  readonly draw: number;
  readonly vertexRoutine: number;
  readonly vertexBytes: number;
  readonly interpolated: number;
  readonly firstInstance: number;
  readonly instances: number;
  /** The indices of the vertices to shade for each instance, their count (a multiple of four), and where they go. */
  readonly indices: number;
  readonly vertices: number;
  readonly output: number;
}

export type Job = GeometryJob | TileJob;

export type GeometryJob =
  | { readonly kind: 'vertices'; readonly batch: Batch }
  /** Task n fills the nth segment, which starts with its SEGMENT record. */
  | { readonly kind: 'setup'; readonly batch: Batch; readonly segments: number };

/** `lists` is the address of a TILE_LIST for each tile to draw. A tile is cut into `bands` of rows, each of which is a task. */
interface TileJob {
  readonly kind: 'tiles';
  readonly lists: number;
  readonly bands: number;
  readonly columns: number;
  /** Whether its fragments count in the statistics. */
  readonly isCounted: boolean;
}

/** What a setup task reports: the word after its last primitive, and the primitive at which it ran out of room or work. */
export const SEGMENT = layout({ end: 4, stoppedAt: 4, primitivesClipped: 4, primitivesCulled: 4 });

function hitLoopLimit({ views, thread }: ThreadState): boolean {
  return views.i32[(thread + THREAD.endlessLoop) >> 2] !== 0;
}

/** Shades vertices `from` to `to` of a batch, counting through one instance after another. */
export function shadeVertices(state: ThreadState, batch: Batch, from: number, to: number): void {
  const { vertices, vertexBytes } = batch;
  const { run } = state.routines.get(batch.vertexRoutine)!;
  for (let next = from; next < to && !hitLoopLimit(state);) {
    const first = next % vertices;
    const count = Math.min(vertices - first, to - next);
    const instance = batch.firstInstance + (next - first) / vertices;
    const instances = count < vertices ? 1 : Math.floor((to - next) / vertices);
    const output = batch.output + next * vertexBytes;
    run(batch.draw, state.thread, batch.indices + 4 * first, count, instance, instances, output);
    next += count * instances;
  }
  if (to > from)
    state.geometry.classify(batch.settings, (batch.output + from * vertexBytes) >> 2, to - from, vertexBytes >> 2);
}

/** Sets up primitives `from` to `to` of a batch, counting likewise. Returns where it stopped: early if `out` filled up. */
export function setUpBatch(out: PrimitiveBuffer, batch: Batch, counts: Counts, from: number, to: number): number {
  out.drawAddress = batch.draw;
  out.vertexWords = batch.vertexBytes >> 2;
  out.interpolated = batch.interpolated;
  return setUpPrimitives(out, batch.settings, counts, batch, from, to);
}

/** The primitives that a setup task covers. */
export function primitivesOfTask({ primitives, instances }: Batch, task: number): [from: number, to: number] {
  return [task * PRIMITIVES_IN_TASK, Math.min((task + 1) * PRIMITIVES_IN_TASK, primitives * instances)];
}

function fillSegment({ views, geometry }: ThreadState, batch: Batch, segment: number, task: number): void {
  const out = new PrimitiveBuffer(geometry, (segment + SEGMENT.size) >> 2, (SEGMENT_BYTES - SEGMENT.size) >> 2);
  const counts = { primitivesClipped: 0, primitivesCulled: 0 };
  const { i32 } = views;
  i32[(segment + SEGMENT.stoppedAt) >> 2] = setUpBatch(out, batch, counts, ...primitivesOfTask(batch, task));
  i32[(segment + SEGMENT.end) >> 2] = out.end;
  i32[(segment + SEGMENT.primitivesClipped) >> 2] = counts.primitivesClipped;
  i32[(segment + SEGMENT.primitivesCulled) >> 2] = counts.primitivesCulled;
}

/** Each call of a routine handles one draw's run of the tile's list. */
function drawTile(state: ThreadState, { lists, bands, columns, isCounted }: TileJob, task: number): void {
  const { views, routines, thread } = state;
  const { i32, f64 } = views;
  const list = lists + Math.floor(task / bands) * TILE_LIST.size;
  const tile = i32[(list + TILE_LIST.tile) >> 2];
  const rows = TILE_SIZE / bands;
  const x = (tile % columns) * TILE_SIZE;
  const y = Math.floor(tile / columns) * TILE_SIZE + (task % bands) * rows;
  const last = i32[(list + TILE_LIST.end) >> 2];
  const work = (thread + THREAD.work) >> 2;
  for (let entry = i32[(list + TILE_LIST.start) >> 2]; entry < last && !hitLoopLimit(state);) {
    const record = i32[(i32[entry >> 2] >> 2) + DRAW_FIELD];
    const { run, usage } = routines.get(i32[record >> 2])!;
    i32[work] = 0;
    entry = run(entry, last, x, y, rows, thread);
    if (usage !== undefined) usage.work += i32[work] >>> 0;
  }
  // Routines count in 32 bits, which is enough for one tile.
  const samples = (thread + THREAD.samplesPassed) >> 2;
  const fragments = (thread + THREAD.fragmentsShaded) >> 2;
  if (isCounted) {
    f64[(thread + THREAD.totalSamples) >> 3] += i32[samples] >>> 0;
    f64[(thread + THREAD.totalFragments) >> 3] += i32[fragments] >>> 0;
  }
  i32[samples] = i32[fragments] = 0;
}

export function runTask(state: ThreadState, job: Job, task: number): void {
  if (job.kind === 'tiles') {
    drawTile(state, job, task);
  } else if (job.kind === 'setup') {
    fillSegment(state, job.batch, job.segments + task * SEGMENT_BYTES, task);
  } else {
    const { vertices, instances } = job.batch;
    shadeVertices(
      state,
      job.batch,
      task * VERTICES_IN_TASK,
      Math.min((task + 1) * VERTICES_IN_TASK, vertices * instances),
    );
  }
}
