// The device: what stands under a WebGL context. It owns the memory, and turns draw descriptions into pixels.
import type { Program } from '../compiler/index.ts';
import type { BlitDescription, Box, CopyDescription } from '../core/descriptions/blit.ts';
import type { ClearDescription, DrawDescription, IndexSource } from '../core/descriptions/draw.ts';
import type { Rules } from '../core/descriptions/rules.ts';
import type { PipelineStatistics } from '../core/descriptions/statistics.ts';
import type { PixelFormat } from '../core/formats/formats.ts';
import { writeTexel } from '../core/formats/texels.ts';
import { alignUp } from '../core/layouts/layout.ts';
import { type Image, OutOfMemoryError, type Resource } from '../core/layouts/resources.ts';
import { writeExactSrgbTable, writeRootTable, writeSrgbTable } from '../core/layouts/tables.ts';
import { buildClearRoutine } from '../stages/output/clear.ts';
import { RecentState } from './cache/recent-state.ts';
import { ProgramRoutines } from './cache/routine-cache.ts';
import type { DrawCopy } from './deferral/snapshot.ts';
import { Batcher } from './draw/batcher.ts';
import { DrawCall, type DrawContext, type DrawObserver } from './draw/draw.ts';
import { type IndexRange, IndexRanges } from './draw/indices.ts';
import { SavedBatches } from './draw/saved-batches.ts';
import { type Allocation, Heap } from './memory/heap.ts';
import { OwnerTracker } from './memory/owner-tracker.ts';
import { JobRunner } from './scheduling/job-runner.ts';
import { Queue } from './scheduling/queue.ts';
import { Blitter } from './transfer/blit.ts';
import { queueClear } from './transfer/clear.ts';
import { type ByteShuffle, type Rows, shuffleRows } from './transfer/shuffle.ts';

export interface DeviceOptions {
  readonly rules: Rules;
  readonly threads?: number;
}

/** The parts of the device that a tracer works with. */
export interface TraceHooks {
  readonly queue: Queue;
  readonly rules: Rules;
  routinesOf(program: Program): ProgramRoutines;
}

/** Receives the device's draws and clears in place of the queue. */
export interface DrawInterceptor {
  draw(routines: ProgramRoutines, draw: DrawDescription, range: IndexRange | null): void;
  clear(clear: ClearDescription, run: () => void): void;
}

/** What a new resource starts as. With `overwritten`, the caller writes all of it at once, so only its padding is zeroed. */
export type Contents = 'zeros' | 'overwritten';

interface ImageOptions {
  readonly depth?: number;
  readonly samples?: number;
  readonly contents?: Contents;
  /** How much of the heap must stay free. */
  readonly reserve?: number;
}

/** Buffers and images leave this much of the heap free, so that a context which they have filled can still draw. */
const DRAWING_RESERVE = 64 << 20;

/** Rows that are a multiple of 1 KiB apart would compete for the same few lines of the processor's cache. */
function rowPitchFor(rowBytes: number): number {
  const pitch = alignUp(rowBytes, rowBytes > 64 ? 64 : 16);
  return pitch % 1024 === 0 ? pitch + 64 : pitch;
}

/** Allocations throw OutOfMemoryError. Whatever may draw throws DeviceLostError after an endless shader loop. */
export class Device {
  private readonly owners = new OwnerTracker();
  private readonly heap = new Heap(() => this.releaseOrphans());
  private readonly indexRanges = new IndexRanges(this.heap);
  private readonly batcher = new Batcher(this.heap);
  private readonly programs = new WeakMap<Program, ProgramRoutines>();
  private readonly rules: Rules;
  private readonly jobRunner: JobRunner;
  protected readonly queue: Queue;
  private readonly blitter: Blitter;
  private readonly drawContext: DrawContext;
  private isDestroyed = false;
  private tracer: DrawInterceptor | null = null;

  constructor({ rules, threads }: DeviceOptions) {
    this.rules = rules;
    this.jobRunner = new JobRunner(this.heap, threads);
    this.queue = new Queue(this.heap, this.jobRunner);
    const { queue, batcher } = this;
    this.drawContext = { queue, batcher, savedBatches: new SavedBatches(), recentState: new RecentState(rules) };
    this.blitter = new Blitter(this.queue, this);
  }

  /** Whether it is doing work that it was given earlier, so that the calls which it gets now are its own. */
  get isCatchingUp(): boolean {
    return false;
  }

  createBuffer(size: number, contents: Contents = 'zeros'): Resource {
    const { block, staleBytes } = this.allocate(size);
    this.heap.zero(block, staleBytes, contents === 'zeros' ? 0 : size);
    return block;
  }

  createImage(
    format: PixelFormat,
    width: number,
    height: number,
    { depth = 1, samples = 1, contents = 'zeros', reserve }: ImageOptions = {},
  ): Image {
    if (format.encoding === 'srgb') for (const write of [writeSrgbTable, writeRootTable]) write(this.heap);
    if (format.hasExactCurve) writeExactSrgbTable(this.heap);
    const rowPitch = rowPitchFor(alignUp(width, 2) * format.bytes);
    const samplePitch = rowPitch * alignUp(height, 2);
    const slicePitch = samplePitch * samples;
    const { block, staleBytes } = this.allocate(slicePitch * depth, reserve);
    const image = { ...block, format, width, height, depth, samples, rowPitch, samplePitch, slicePitch };
    if (contents === 'zeros' || depth > 1) this.zero(image, staleBytes);
    else if (staleBytes > 0) this.zeroPadding(image, staleBytes);
    return image;
  }

  /** A small image that is released within the call. Even a context that is full has room for it. */
  createScratchImage(format: PixelFormat, width: number, height: number): Image {
    return this.createImage(format, width, height, { reserve: 0 });
  }

  /** From now on the resource is released once nothing refers to `owner`, and `compact` may move it. */
  setOwner(resource: Resource, owner: object): void {
    this.owners.add(resource, owner);
  }

  /** Queued draws may still use it. */
  release(resource: Resource): void {
    this.owners.remove(resource);
    this.free(resource);
  }

  /** Joins the gaps in the heap. What `read` and `write` have returned is no longer theirs. */
  compact(): void {
    this.completeAll();
    // A tracer's code has the addresses of its blocks built in.
    this.heap.compact([...this.owners.resources, ...(this.tracer === null ? this.heap.workingBlocks : [])]);
    this.jobRunner.locateThreadMemory();
    this.indexRanges.invalidateAll();
  }

  /** Its bytes, once the queued draws that use it are done. */
  read(resource: Resource): Uint8Array {
    return this.bytesOf(resource, 0, resource.size);
  }

  /** Some of its bytes, for the caller to change. */
  write(resource: Resource, start = 0, end = resource.size): Uint8Array {
    this.indexRanges.invalidate(resource);
    this.queue.blockCopies.invalidate(resource);
    return this.bytesOf(resource, start, end);
  }

  /** The bytes from the first texel of a box to its last. The caller writes every texel of the box. */
  writeBox(image: Image, { x, y, z, width, height, depth }: Box): Uint8Array {
    const { slicePitch, rowPitch, format } = image;
    const start = z * slicePitch + y * rowPitch + x * format.bytes;
    const length = (depth - 1) * slicePitch + (height - 1) * rowPitch + width * format.bytes;
    return this.write(image, start, width * height * depth === 0 ? start : start + length);
  }

  /** Gives every texel one value. */
  fill(image: Image, color: readonly number[]): void {
    const { format } = image;
    const bytes = this.write(image);
    writeTexel(format, bytes, 0, color);
    for (let filled = format.bytes; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  }

  /** Either side may be outside the heap. `canShuffle` must hold. */
  shuffleRows(shuffle: ByteShuffle, from: Rows, to: Rows, width: number, height: number): void {
    shuffleRows(this.queue, shuffle, from, to, width, height);
  }

  copy(copy: CopyDescription): void {
    copy.run();
  }

  /** The largest of `count` indices, restarts left out, or -1. */
  maxIndex(indices: IndexSource, count: number): number {
    return this.indexRanges.get(indices, count).max;
  }

  /** A caller that has made a copy of the draw gives it too, in case the device needs one. */
  draw(program: Program, draw: DrawDescription, copy?: DrawCopy): void;
  draw(program: Program, draw: DrawDescription): void {
    const routines = this.routinesOf(program);
    const range = draw.indices === null ? null : this.indexRanges.get(draw.indices, draw.count);
    if (this.tracer !== null) return this.tracer.draw(routines, draw, range);
    new DrawCall(this.drawContext, routines, draw).run(range);
  }

  clear(clear: ClearDescription): void {
    const routine = this.jobRunner.fixedRoutine('clear', buildClearRoutine);
    if (this.tracer !== null) return this.tracer.clear(clear, () => queueClear(this.queue, routine, clear));
    queueClear(this.queue, routine, clear);
  }

  /** Sends all later draws and clears through a tracer, whose probes need them on one thread. */
  intercept<T extends DrawInterceptor>(create: (hooks: TraceHooks, context: DrawContext) => T): T {
    this.jobRunner.stopUsingWorkers();
    const hooks = { queue: this.queue, rules: this.rules, routinesOf: this.routinesOf.bind(this) };
    return (this.tracer = create(hooks, this.drawContext));
  }

  blit(blit: BlitDescription): void {
    this.blitter.blit(blit);
  }

  /** Fills a mip level, or one face of it, from the level before. Slices are filtered only where their number shrinks. */
  generateLevel(source: Image, destination: Image): void {
    this.blitter.generateLevel(source, destination);
  }

  /** Queues a draw that is not the user's, and so is neither counted nor traced. */
  drawInternal(program: Program, draw: DrawDescription): void {
    const uncounted = { ...this.queue.totals };
    new DrawCall(this.drawContext, this.routinesOf(program), draw, null, uncounted).run(null);
  }

  /** Call before long work of another kind, so that workers can draw meanwhile. */
  startDrawing(): void {
    this.queue.startEarly();
  }

  finish(): void {
    this.queue.flush();
  }

  /** `statistics` must count the draws from here to the matching `endCounting`. This device counts all others too. */
  beginCounting(): void {}

  endCounting(): void {}

  /** The totals since the device was made. */
  statistics(): PipelineStatistics {
    this.finish();
    return { ...this.queue.totals };
  }

  /** Drops the queued work and gives up the heap. */
  destroy(): void {
    if (this.isDestroyed) return;
    this.isDestroyed = true;
    this.queue.pass.reset();
    if (this.jobRunner.detachWorkers()) this.heap.retire();
  }

  protected allocate(size: number, reserve = DRAWING_RESERVE): Allocation {
    if (this.owners.isSearchDue) this.releaseOrphans();
    try {
      return this.heap.allocateAsIs(size, reserve);
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
      this.completeAll();
      return this.heap.allocateAsIs(size, reserve);
    }
  }

  protected zero(image: Image, bytes: number): void {
    this.heap.zero(image, bytes);
  }

  protected free(resource: Resource): void {
    this.queue.release(resource);
  }

  /** Work that waits holds on to memory, its own and that of deleted images. */
  protected completeAll(): void {
    this.finish();
  }

  /** Shades a draw's vertices, and leaves the rest to the observer. */
  protected observe(program: Program, draw: DrawDescription, observer: DrawObserver): void {
    const range = draw.indices === null ? null : this.indexRanges.get(draw.indices, draw.count);
    new DrawCall(this.drawContext, this.routinesOf(program), draw, observer).run(range);
  }

  private zeroPadding(image: Image, staleBytes: number): void {
    const { rowPitch, width, height, format } = image;
    const rowBytes = width * format.bytes;
    const { f64 } = this.heap;
    for (let row = image.address; row < image.address + height * rowPitch; row += rowPitch) {
      for (let at = (row + rowBytes) >> 3; at < (row + rowPitch) >> 3; at++) f64[at] = 0;
    }
    this.heap.zero(image, staleBytes, height * rowPitch);
  }

  private bytesOf(resource: Resource, start: number, end: number): Uint8Array {
    this.queue.waitFor(resource);
    return this.heap.u8.subarray(resource.address + start, resource.address + end);
  }

  private releaseOrphans(): void {
    for (const resource of this.owners.takeOrphans()) this.free(resource);
  }

  private routinesOf(program: Program): ProgramRoutines {
    let routines = this.programs.get(program);
    if (routines === undefined) {
      routines = new ProgramRoutines(program, (compiled) => this.jobRunner.install(compiled));
      this.programs.set(program, routines);
    }
    return routines;
  }
}
