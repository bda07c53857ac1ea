// The queue of primitives that wait to be drawn into one render target. Drawing them tile by tile keeps each tile's
// pixels in the cache while all of its primitives pass over it.
import type { Attachment, RenderTarget } from '../../core/descriptions/draw.ts';
import type { PipelineStatistics } from '../../core/descriptions/statistics.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import { Arena } from '../memory/arena.ts';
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
/** It is flushed too once this much of deleted or replaced images waits for it. */
const RELEASED_BYTES = 64 << 20;

function sameAttachment(a: Attachment | null, b: Attachment | null): boolean {
  return a?.image === b?.image && a?.layer === b?.layer;
}

function sameTarget(a: RenderTarget, b: RenderTarget): boolean {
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
  /** Counts flushes. A resource whose `lastUse` equals it is needed by a primitive in the queue. */
  private flushCount = 0;
  private readonly released: Resource[] = [];
  private releasedBytes = 0;

  constructor(
    readonly heap: Heap,
    readonly jobRunner: JobRunner,
  ) {
    this.arena = new Arena(heap);
    this.pass = new Pass(heap, jobRunner);
    this.startedPass = new Pass(heap, jobRunner);
  }

  get needsFlush(): boolean {
    return this.arena.used > ARENA_BYTES || this.releasedBytes > RELEASED_BYTES;
  }

  /** Call before a draw or a clear. A change of target flushes, so a texture is complete before it is sampled. */
  begin(target: RenderTarget): void {
    const changed = this.target === null || !sameTarget(this.target, target);
    if (changed || this.needsFlush) this.flush();
    if (changed) this.target = { ...target, ...copyAttachments(target) };
    for (const attachment of target.colors) if (attachment !== null) this.use(attachment.image);
    const depthStencil = target.depth ?? target.stencil;
    if (depthStencil !== null) this.use(depthStencil.image);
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
    this.jobRunner.routines.clear();
    for (const resource of this.released.splice(0)) this.heap.free(resource);
    this.releasedBytes = 0;
    this.flushCount++;
  }

  private startPass(): void {
    const { jobRunner, pass, target } = this;
    if (target === null || pass.primitives === 0) return pass.reset();
    jobRunner.finishTiles();
    this.startedPass.reset();
    this.pass = this.startedPass;
    this.startedPass = pass;
    pass.start(target.width, target.height);
  }
}

function copyAttachments({ colors, depth, stencil }: RenderTarget): Pick<RenderTarget, 'colors' | 'depth' | 'stencil'> {
  const copy = (attachment: Attachment | null): Attachment | null => (attachment === null ? null : { ...attachment });
  return { colors: colors.map(copy), depth: copy(depth), stencil: copy(stencil) };
}
