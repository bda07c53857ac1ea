// The front half of a draw, which runs at once: assemble, shade the vertices that are new, clip, cull and set up.
// It works through a long draw in batches, so its memory does not grow with the number of primitives.
import { Assembler, primitiveKind, type VertexRun, VERTICES_OF } from '../geometry/assemble.ts';
import { classifyVertices } from '../geometry/clip.ts';
import { setUpPrimitives } from '../geometry/primitives.ts';
import { GeometrySettings } from '../geometry/settings.ts';
import type { VertexCache } from '../geometry/vertex-cache.ts';
import { drawRecordSize, writeDrawRecord } from '../routines/draw-record.ts';
import type { ProbeKey } from '../routines/probes.ts';
import type { DrawDescription } from '../state/draw.ts';
import { alignUp } from '../state/layout.ts';
import type { Rules } from '../state/rules.ts';
import type { Routine } from '../wasm/index.ts';
import { Feedback } from './feedback.ts';
import type { IndexRange } from './indices.ts';
import { fragmentKey, vertexKey } from './keys.ts';
import type { Queue } from './queue.ts';
import type { ProgramRoutines } from './routine-cache.ts';

const BATCH_INDICES = 3 * 1024;
/** Within a draw, shaded vertices are kept up to this many bytes. Past it, shared ones are shaded again. */
const MAX_VERTEX_BYTES = 128 << 20;

/** Holds a batch's vertex indices, and then their slots in the cache. */
const batch = new Uint32Array(BATCH_INDICES);

/** What a traced draw has in addition. It needs every routine to run on the calling thread. */
export interface DrawWatcher {
  readonly probe: ProbeKey;
  /** Takes the place of the loop over `setUpPrimitives`. The cache's slots from `firstNew` were shaded just now. */
  setUp(slots: Uint32Array, length: number, firstNew: number, instance: number): void;
}

export function geometrySettings({ mode, raster, target }: DrawDescription, rules: Rules): GeometrySettings {
  const { width, height, depth } = target;
  const depthBits = depth?.image.format.depth?.bits ?? 24;
  return new GeometrySettings(primitiveKind(mode), raster, { width, height, depthBits }, rules);
}

export class DrawCall {
  private readonly settings: GeometrySettings;
  private readonly vertexRoutine: Routine;
  private readonly fragmentRoutine: Routine;
  private readonly feedback: Feedback | null;
  private record = 0;

  constructor(
    private readonly queue: Queue,
    private readonly cache: VertexCache,
    private readonly routines: ProgramRoutines,
    private readonly draw: DrawDescription,
    rules: Rules,
    private readonly watcher: DrawWatcher | null = null,
  ) {
    const probe = watcher?.probe ?? null;
    this.settings = geometrySettings(draw, rules);
    this.vertexRoutine = routines.vertex.get(vertexKey(routines.parts, draw, probe));
    this.fragmentRoutine = routines.fragment.get(fragmentKey(routines.parts, draw, this.settings.kind, probe));
    this.feedback = draw.feedback ? new Feedback(routines.parts.program.transformFeedback, draw.feedback) : null;
  }

  run(range: IndexRange | null): void {
    const { cache, queue } = this;
    const { mode, first, count, instanceCount } = this.draw;
    const run: VertexRun =
      range === null
        ? { mode, indices: null, first, count, restartIndex: -1 }
        : { mode, indices: range.indices, first: 0, count, restartIndex: range.restartIndex };
    const indexRange = range === null ? count : range.max + 1;

    this.begin();
    let length = 0;
    let isOneBatch = false;
    for (let instance = 0; instance < instanceCount; instance++) {
      if (isOneBatch) {
        // Every instance has the same primitives.
        if (queue.isOverdue) this.begin();
        this.drawBatch(length, 0, instance);
        continue;
      }
      cache.reset(indexRange);
      const assembler = new Assembler(run);
      for (let batches = 1; !assembler.done; batches++) {
        if (batches === 1 ? queue.isOverdue : queue.arena.used > MAX_VERTEX_BYTES) {
          this.begin();
          cache.reset(indexRange);
        }
        length = assembler.next(batch);
        const firstNew = cache.size;
        cache.assign(batch, length);
        this.drawBatch(length, firstNew, instance);
        isOneBatch = batches === 1;
      }
    }
  }

  /** Writes the draw's record; again after each flush. */
  private begin(): void {
    const { queue, draw } = this;
    const { parts, vertexBytes } = this.routines;
    queue.begin(draw.target);
    this.record = queue.addRecord(this.fragmentRoutine, drawRecordSize(parts, draw));
    writeDrawRecord(queue.heap, this.record, parts, draw);
    queue.primitives.vertexWords = vertexBytes >> 2;
    queue.primitives.interpolated = parts.program.varyings.smooth + parts.program.varyings.centroid;
    for (let slot = 0; slot < parts.program.uniforms.samplers.length; slot++) {
      for (const faces of draw.textures[slot]?.levels ?? []) for (const image of faces) queue.use(image);
    }
  }

  private drawBatch(length: number, firstNew: number, instance: number): void {
    const { queue, settings, cache } = this;
    if (firstNew < cache.size) this.shade(firstNew, cache.size - firstNew, instance);
    queue.totals.primitivesAssembled += length / VERTICES_OF[settings.kind];
    this.feedback?.capture(queue.heap.i32, batch, cache.records, length);
    if (this.watcher !== null) return this.watcher.setUp(batch, length, firstNew, instance);
    if (this.draw.raster.rasterizerDiscard) return;
    for (let done = 0; done < length;) {
      if (queue.primitives.isFull) queue.drawPrimitives();
      done = setUpPrimitives(queue.primitives, settings, queue.totals, batch, cache.records, done, length);
    }
  }

  /** Shades the vertices in some slots of the cache. The last one is repeated to fill the four lanes. */
  private shade(firstSlot: number, count: number, instance: number): void {
    const { heap, arena, thread, totals } = this.queue;
    const { vertexBytes } = this.routines;
    const { indices, records } = this.cache;
    const padded = alignUp(count, 4);
    const output = arena.allocate(padded * (vertexBytes + 4));
    const list = output + padded * vertexBytes;
    const { i32 } = heap;
    for (let i = 0; i < padded; i++) i32[(list >> 2) + i] = indices[firstSlot + Math.min(i, count - 1)];
    for (let i = 0; i < count; i++) records[firstSlot + i] = (output + i * vertexBytes) >> 2;

    this.vertexRoutine(this.record, thread.address, list, padded, instance, output);
    thread.check();
    totals.verticesShaded += count;
    classifyVertices(heap, output >> 2, count, vertexBytes >> 2, this.settings);
  }
}
