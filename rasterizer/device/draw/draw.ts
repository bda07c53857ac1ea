// The front half of a draw, which runs at once: assemble, shade the vertices that are new, clip, cull and set up.
// It works through a long draw in batches, so its memory does not grow with the number of primitives.
import type { DrawDescription } from '../../core/descriptions/draw.ts';
import { drawRecordSize, writeDrawRecord } from '../../stages/common/draw-record.ts';
import type { ProbeKey } from '../../stages/common/probes.ts';
import { Assembler, isList, VERTICES_PER_PRIMITIVE } from '../../stages/primitive/assemble.ts';
import type { GeometrySettings } from '../../stages/primitive/settings.ts';
import { fragmentKey, vertexKey } from '../cache/keys.ts';
import type { RecentState } from '../cache/recent-state.ts';
import type { ProgramRoutines } from '../cache/routine-cache.ts';
import {
  type Batch,
  primitivesOfTask,
  PRIMITIVES_IN_TASK,
  SEGMENT,
  SEGMENT_BYTES,
  setUpBatch,
  shadeVertices,
  VERTICES_IN_TASK,
} from '../scheduling/jobs.ts';
import type { Queue } from '../scheduling/queue.ts';
import type { InstalledRoutine } from '../scheduling/threads/pool.ts';
import { BATCH_CORNERS, type Batcher, type SavedBatch } from './batcher.ts';
import { Feedback } from './feedback.ts';
import type { IndexRange } from './indices.ts';
import type { SavedBatches } from './saved-batches.ts';

/** Within an instance, shaded vertices are kept up to this many bytes. Past it, shared ones are shaded again. */
const MAX_VERTEX_BYTES = 128 << 20;
/** Less work than this is not worth making a job of. It takes more while workers are busy with tiles. */
const MIN_TASKS = 3;
const MIN_TASKS_BESIDE_TILES = 16;

/** What a draw has in addition if it is traced, or if only its geometry is wanted. */
export interface DrawObserver {
  readonly probe: ProbeKey | null;
  /** Sets up a batch, of one instance, in place of the draw. The cache's slots from `firstNew` were shaded just now. */
  setUp?(batch: Batch, firstNew: number): void;
}

/** What all draws of a device share. */
export interface DrawContext {
  readonly queue: Queue;
  readonly batcher: Batcher;
  readonly savedBatches: SavedBatches;
  readonly recentState: RecentState;
}

export class DrawCall {
  private readonly queue: Queue;
  private readonly batcher: Batcher;
  private readonly settings: GeometrySettings;
  private readonly vertexRoutine: InstalledRoutine;
  private readonly fragmentRoutine: InstalledRoutine;
  private readonly feedback: Feedback | null;
  private record = 0;

  /** A draw that is not the user's is given other `totals`. */
  constructor(
    private readonly context: DrawContext,
    private readonly routines: ProgramRoutines,
    private readonly draw: DrawDescription,
    private readonly observer: DrawObserver | null = null,
    private readonly totals = context.queue.totals,
  ) {
    const { drawLayout } = routines;
    const { recentState } = context;
    const { rules } = recentState;
    const probe = observer?.probe ?? null;
    this.queue = context.queue;
    this.batcher = context.batcher;
    recentState.update(draw, drawLayout.program.varyings);
    this.settings = recentState.settings;
    this.vertexRoutine = routines.vertex.get(vertexKey(drawLayout, draw, probe, rules));
    this.fragmentRoutine = routines.fragment.get(
      fragmentKey(drawLayout, draw, this.settings, probe, rules, recentState.outputKeys),
    );
    this.feedback = draw.feedback ? new Feedback(routines.drawLayout.program.transformFeedback, draw.feedback) : null;
  }

  run(range: IndexRange | null): void {
    const { savedBatches } = this.context;
    const { mode, count } = this.draw;
    this.begin();
    // A tracer looks at the cache itself.
    if (this.observer !== null) return this.assembleAndDraw(range);
    if (range === null) return isList(mode) ? this.drawInOrder() : this.assembleAndDraw(range);
    // Batches can be saved only if no vertex is ever shaded again.
    const vertexBytes = Math.min(count, range.max + 1) * this.routines.vertexBytes;
    if (vertexBytes > MAX_VERTEX_BYTES / 2) return this.assembleAndDraw(range);
    let batches = savedBatches.find(range, mode);
    if (batches === null && savedBatches.shouldSave(range, mode))
      savedBatches.save(range, mode, (batches = this.assembleAll(range)));
    if (batches === null) this.assembleAndDraw(range);
    else this.drawSaved(batches);
  }

  /** Starts on one instance. */
  private startAssembly(range: IndexRange | null): Assembler {
    const { mode, first, count } = this.draw;
    this.resetCache(range);
    return new Assembler({
      mode,
      indices: range?.indices ?? null,
      first: range === null ? first : 0,
      count,
      restartIndex: range?.restartIndex ?? -1,
      hasNoRestarts: range === null || range.restarts === 0,
    });
  }

  private resetCache(range: IndexRange | null): void {
    this.batcher.cache.reset(range === null ? this.draw.count : range.max + 1);
  }

  private assembleAndDraw(range: IndexRange | null): void {
    const { batcher, queue } = this;
    for (let instance = 0; instance < this.draw.instanceCount; instance++) {
      if (queue.needsFlush) this.begin();
      const assembler = this.startAssembly(range);
      batcher.next(assembler);
      if (assembler.done) return this.drawAllInstances();
      this.drawBatch(instance, 1);
      while (!assembler.done) {
        if (queue.arena.used > MAX_VERTEX_BYTES) {
          this.begin();
          this.resetCache(range);
        }
        batcher.next(assembler);
        this.drawBatch(instance, 1);
      }
    }
  }

  /** No vertex is shared between batches, so the queue can be flushed between any two. */
  private drawInOrder(): void {
    const { first, count, instanceCount } = this.draw;
    const corners = count - (count % VERTICES_PER_PRIMITIVE[this.settings.kind]);
    if (corners <= BATCH_CORNERS) {
      this.batcher.nextInOrder(first, corners);
      return this.drawAllInstances();
    }
    for (let instance = 0; instance < instanceCount; instance++) {
      for (let done = 0; done < corners; done += BATCH_CORNERS) {
        if (this.queue.needsFlush) this.begin();
        this.batcher.nextInOrder(first + done, Math.min(corners - done, BATCH_CORNERS));
        this.drawBatch(instance, 1);
      }
    }
  }

  private assembleAll(range: IndexRange): SavedBatch[] {
    const batches: SavedBatch[] = [];
    for (const assembler = this.startAssembly(range); !assembler.done; batches.push(this.batcher.save())) {
      this.batcher.next(assembler);
    }
    return batches;
  }

  private drawSaved(batches: readonly SavedBatch[]): void {
    this.batcher.restore(batches[0]);
    if (batches.length === 1) return this.drawAllInstances();
    for (let instance = 0; instance < this.draw.instanceCount; instance++) {
      if (this.queue.needsFlush) this.begin();
      for (const batch of batches) {
        this.batcher.restore(batch);
        this.drawBatch(instance, 1);
      }
    }
  }

  /** When one batch holds all of the primitives, it serves every instance, as many at a time as would fill it. */
  private drawAllInstances(): void {
    const { instanceCount } = this.draw;
    const instancesPerBatch = this.observer !== null ? 1 : Math.floor(BATCH_CORNERS / this.batcher.corners);
    for (let instance = 0; instance < instanceCount; instance += instancesPerBatch) {
      if (this.queue.needsFlush) this.begin();
      this.drawBatch(instance, Math.min(instancesPerBatch, instanceCount - instance));
    }
  }

  /** Writes the draw's record; again after each flush. */
  private begin(): void {
    const { queue, draw, vertexRoutine } = this;
    const { drawLayout } = this.routines;
    queue.begin(draw.target, this.totals === queue.totals);
    queue.jobRunner.routines.set(vertexRoutine.id, vertexRoutine);
    this.record = queue.addRecord(this.fragmentRoutine, drawRecordSize(drawLayout, draw));
    writeDrawRecord(queue.heap, this.record, drawLayout, draw, queue.blockCopies);
    const { samplers } = drawLayout.program.uniforms;
    for (let slot = 0; slot < samplers.length; slot++) {
      if (samplers[slot].vertex) queue.finishEarlierTargets();
      const binding = draw.textures[slot];
      if (binding !== null) for (const faces of binding.levels) for (const image of faces) queue.use(image);
    }
  }

  private drawBatch(firstInstance: number, instances: number): void {
    const { queue, batcher, settings } = this;
    const { corners, vertices } = batcher;
    if (corners === 0) return;
    const { vertexBytes, drawLayout } = this.routines;
    const indices = queue.arena.allocate(vertices * (4 + instances * vertexBytes));
    const output = indices + 4 * vertices;
    batcher.writeVertexList(indices, output, vertexBytes);
    const batch: Batch = {
      settings,
      draw: this.record,
      vertexRoutine: this.vertexRoutine.id,
      vertexBytes,
      interpolated: drawLayout.program.varyings.smooth,
      firstInstance,
      instances,
      indices,
      vertices,
      output,
      slots: batcher.slots.byteOffset,
      primitives: corners / VERTICES_PER_PRIMITIVE[settings.kind],
      records: batcher.records.address,
      instanceWords: (vertices * vertexBytes) >> 2,
    };

    this.shade(batch);
    this.totals.verticesShaded += instances * batcher.newCount;
    this.totals.primitivesAssembled += instances * batch.primitives;
    if (this.feedback !== null) {
      this.feedback.capture(queue.heap.i32, batch);
      queue.blockCopies.clear();
    }
    if (this.observer?.setUp !== undefined) this.observer.setUp(batch, batcher.firstNew);
    else if (!this.draw.raster.rasterizerDiscard) this.setUp(batch);
    queue.startPassIfDue();
  }

  private isWorthSharing(tasks: number): boolean {
    return tasks >= MIN_TASKS_BESIDE_TILES || (tasks >= MIN_TASKS && !this.queue.jobRunner.isDrawingTiles);
  }

  private shade(batch: Batch): void {
    const { jobRunner } = this.queue;
    const count = batch.vertices * batch.instances;
    const tasks = Math.ceil(count / VERTICES_IN_TASK);
    if (this.isWorthSharing(tasks)) return jobRunner.run({ kind: 'vertices', batch }, tasks);
    shadeVertices(jobRunner.threadState, batch, 0, count);
    jobRunner.throwIfFailed();
  }

  private setUp(batch: Batch): void {
    const { totals } = this;
    const { jobRunner, pass, heap } = this.queue;
    const primitives = batch.primitives * batch.instances;
    const tasks = Math.ceil(primitives / PRIMITIVES_IN_TASK);
    if (!this.isWorthSharing(tasks)) return this.setUpOnThisThread(batch, 0, primitives);

    const segments = pass.arena.allocate(tasks * SEGMENT_BYTES);
    jobRunner.run({ kind: 'setup', batch, segments }, tasks);
    for (let task = 0; task < tasks; task++) {
      const segment = segments + task * SEGMENT_BYTES;
      const report = (field: number): number => heap.i32[(segment + field) >> 2];
      pass.append((segment + SEGMENT.size) >> 2, report(SEGMENT.end));
      totals.primitivesClipped += report(SEGMENT.primitivesClipped);
      totals.primitivesCulled += report(SEGMENT.primitivesCulled);
      // Much clipping can fill a segment early.
      this.setUpOnThisThread(batch, report(SEGMENT.stoppedAt), primitivesOfTask(batch, task)[1]);
    }
  }

  private setUpOnThisThread(batch: Batch, from: number, to: number): void {
    const { totals } = this;
    const { pass } = this.queue;
    for (let next = from; next < to;) next = setUpBatch(pass.buffer(batch.vertexBytes >> 2), batch, totals, next, to);
  }
}
