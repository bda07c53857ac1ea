// The queue of primitives that wait to be drawn into one render target. Drawing them tile by tile keeps each tile's
// pixels in the cache while all of its primitives pass over it.
import type { Attachment, RenderTarget } from '../../core/descriptions/draw.ts';
import type { PipelineStatistics } from '../../core/descriptions/statistics.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import type { Bounds } from '../../stages/primitive/settings.ts';
import { Arena } from '../memory/arena.ts';
import { BlockCopies } from '../memory/block-copies.ts';
import type { Heap } from '../memory/heap.ts';
import type { JobRunner } from './job-runner.ts';
import { Pass } from './pass.ts';
import type { InstalledRoutine } from './threads/pool.ts';

/** A pass starts when it has this many primitives, or the smaller number if workers are waiting for it. */
const PASS_PRIMITIVES = 16384;
const EARLY_PASS_PRIMITIVES = 4096;
const PASS_BYTES = 8 << 20;
/** Between draws and instances, the queue is flushed once the arena holds this much. */
const ARENA_BYTES = 16 << 20;
/** A change of target flushes once it holds this much, since beside so much work the wait is short. */
const SMALL_ARENA_BYTES = 1 << 20;
const MAX_ROUTINES = 256;
/** It is flushed too once this much of deleted or replaced images waits for it. */
const RELEASED_BYTES = 64 << 20;

function sameAttachment(a: Attachment | null, b: Attachment | null): boolean {
  return a?.image === b?.image && a?.layer === b?.layer;
}

function sameTarget(a: RenderTarget, b: RenderTarget): boolean {
  if (a === b) return true;
  if (a.colors.length !== b.colors.length) return false;
  for (let i = 0; i < a.colors.length; i++) if (!sameAttachment(a.colors[i], b.colors[i])) return false;
  return (
    sameAttachment(a.depth, b.depth) &&
    sameAttachment(a.stencil, b.stencil) &&
    a.width === b.width &&
    a.height === b.height
  );
}

export class Queue {
  /** For the records of draws and their shaded vertices, which several passes may need. */
  readonly arena: Arena;
  readonly blockCopies: BlockCopies;
  /** The pass that is being filled, while workers may be drawing the one before. */
  pass: Pass;
  private startedPass: Pass;
  /** The counts of fragments and samples are complete once the primitives are drawn. */
  readonly totals: PipelineStatistics = {
    verticesShaded: 0,
    primitivesAssembled: 0,
    primitivesClipped: 0,
    primitivesCulled: 0,
    fragmentsShaded: 0,
    samplesPassed: 0,
  };

  private target: RenderTarget | null = null;
  private isCounted = true;
  /** Whether the pass under way may have an earlier target. */
  private mayBeDrawingElsewhere = false;
  /** Counts flushes. A resource whose `lastUse` equals it is needed by a primitive in the queue. */
  private flushCount = 0;
  private readonly released: Resource[] = [];
  private releasedBytes = 0;

  constructor(
    readonly heap: Heap,
    readonly jobRunner: JobRunner,
  ) {
    this.arena = new Arena(heap);
    this.blockCopies = new BlockCopies(heap, this.arena);
    this.pass = new Pass(heap, jobRunner);
    this.startedPass = new Pass(heap, jobRunner);
  }

  get needsFlush(): boolean {
    return (
      this.arena.used > ARENA_BYTES ||
      this.releasedBytes > RELEASED_BYTES ||
      this.jobRunner.routines.size > MAX_ROUTINES
    );
  }

  /**
   * Call before a draw or a clear. A change of target starts a pass, and passes are drawn one after another, so a texture
   * is complete before a fragment samples it. What is not `isCounted` stays out of the counts of fragments and samples.
   */
  begin(target: RenderTarget, isCounted = true): void {
    const changed = this.target === null || isCounted !== this.isCounted || !sameTarget(this.target, target);
    if (this.needsFlush || (changed && this.arena.used > SMALL_ARENA_BYTES)) this.flush();
    if (changed) {
      this.startPass();
      this.target = target;
      this.isCounted = isCounted;
      this.mayBeDrawingElsewhere = true;
    }
    const { colors, depth, stencil } = target;
    for (let i = 0; i < colors.length; i++) if (colors[i] !== null) this.use(colors[i]!.image);
    const depthStencil = depth ?? stencil;
    if (depthStencil !== null) this.use(depthStencil.image);
  }

  /** Call before a vertex shader samples, which it does at once. */
  finishEarlierTargets(): void {
    if (this.mayBeDrawingElsewhere) this.jobRunner.finishTiles();
    this.mayBeDrawingElsewhere = false;
  }

  use(resource: Resource): void {
    resource.lastUse = this.flushCount;
  }

  /** Makes the record of a draw or a clear. */
  addRecord(routine: InstalledRoutine, bytes: number): number {
    const address = this.arena.allocate(bytes);
    this.jobRunner.routines.set(routine.id, routine);
    this.heap.i32[address >> 2] = routine.id;
    return address;
  }

  /** Queues a rectangle, for the routine of a record that is not a draw's. */
  addRectangle(record: number, bounds: Bounds): void {
    const out = this.pass.buffer(0);
    out.drawAddress = record;
    out.addRectangle(bounds);
    this.startPassIfDue();
  }

  waitFor(resource: Resource): void {
    if (resource.lastUse === this.flushCount) this.flush();
  }

  release(resource: Resource): void {
    if (resource.lastUse !== this.flushCount) return this.heap.free(resource);
    this.released.push(resource);
    this.releasedBytes += resource.size;
  }

  /** Call after adding primitives. */
  startPassIfDue(): void {
    const { primitives, arena } = this.pass;
    const isEarly = primitives >= EARLY_PASS_PRIMITIVES && this.jobRunner.hasIdleWorkers;
    if (isEarly || primitives >= PASS_PRIMITIVES || arena.used > PASS_BYTES) this.startPass();
  }

  /** Gives idle workers what is queued, and does not wait for them. */
  startEarly(): void {
    if (this.jobRunner.hasIdleWorkers) this.startPass();
  }

  /** Draws every primitive. Records and vertices stay, so a draw can go on. */
  drawPrimitives(): void {
    this.startPass();
    this.jobRunner.finishTiles();
    this.jobRunner.collectStatistics(this.totals);
  }

  /** Draws every primitive, and then frees what only they needed. */
  flush(): void {
    this.drawPrimitives();
    this.startedPass.reset();
    this.arena.reset();
    this.blockCopies.clear();
    this.jobRunner.routines.clear();
    for (const resource of this.released.splice(0)) this.heap.free(resource);
    this.releasedBytes = 0;
    this.flushCount++;
  }

  private startPass(): void {
    const { jobRunner, pass, target } = this;
    if (target === null || pass.primitives === 0) return pass.reset();
    this.pass = this.startedPass;
    this.startedPass = pass;
    try {
      pass.start(target, this.isCounted);
    } catch (error) {
      // The pass before may still be reading the memory that is about to be given back.
      jobRunner.finishTiles();
      throw error;
    } finally {
      this.pass.reset();
    }
  }
}
