// Runs one device's jobs: on the calling thread, and on the pool's workers too once that pays.
import { instantiate } from '../../compiler/wasm/index.ts';
import type { PipelineStatistics } from '../../core/descriptions/statistics.ts';
import { alignUp } from '../../core/layouts/layout.ts';
import { THREAD } from '../../core/layouts/records.ts';
import { DeviceLostError, type Resource } from '../../core/layouts/resources.ts';
import type { CompiledRoutine, EncodedRoutine } from '../../stages/common/shader-resources.ts';
import { GEOMETRY_ROUTINES, routinesNeededFor } from '../../stages/primitive/geometry-routines.ts';
import { geometryModule } from '../cache/geometry-modules.ts';
import { fixedRoutine } from '../cache/routine-cache.ts';
import type { Heap } from '../memory/heap.ts';
import { type GeometryJob, type Job, runTask, ThreadState } from './jobs.ts';
import type { JobDescriptor } from './threads/descriptors.ts';
import { type Slot, SLOTS } from './threads/job-slots.ts';
import { nodeHost } from './threads/node.ts';
import { type Host, type PoolClient, type InstalledRoutine, Pool } from './threads/pool.ts';

const MAX_THREADS = 64;
/** Past this many, the work that only the calling thread can do leaves little to gain. */
const MAX_DEFAULT_THREADS = 8;
const CACHE_LINE = 64;
const ENDLESS_LOOP = 'A shader used up its budget of loop iterations. Look for a loop that never ends.';

let host = nodeHost();
export let pool = host === null ? null : new Pool(host);
let nextHeapId = 0;

/** Outside Node there are no threads until this is called, which must be before the first context is made. */
export function useThreads(given: Host): void {
  host = given;
  pool = new Pool(given);
}

export const defaultThreads = (): number => Math.min(host?.cores ?? 1, MAX_DEFAULT_THREADS);

/** The number of threads that the user has chosen, if any. */
function chosenThreads(option: number | undefined): number | undefined {
  const variable = host?.threadsVariable();
  const threads = option ?? (variable ? Number(variable) : undefined);
  if (threads === undefined) return undefined;
  if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS) {
    const given = option === undefined ? `EXACT_GL_THREADS is "${variable}"` : `The option threads is ${option}`;
    throw new RangeError(`${given}. Use a whole number from 1 to ${MAX_THREADS}.`);
  }
  return host === null ? 1 : threads;
}

export class JobRunner implements PoolClient {
  readonly memory: WebAssembly.Memory;
  /** The routines that queued work may call. */
  readonly routines = new Map<number, InstalledRoutine>();
  /** That of the calling thread. Each worker has its own. */
  readonly threadState: ThreadState;
  private readonly chosenThreads: number | undefined;
  /** Thread memory is allocated for this many threads. */
  readonly maxThreads: number;
  private readonly heapId = nextHeapId++;
  private nextRoutineId: number = GEOMETRY_ROUTINES.length;
  private readonly geometryRoutines: (InstalledRoutine | undefined)[] = [];
  private readonly fixedRoutines = new Map<string, InstalledRoutine>();
  private threadMemory: Resource;
  private threadBytes = alignUp(THREAD.size, CACHE_LINE);
  private isSingleThreaded: boolean;
  private tilesPosted = false;
  private failure: string | null = null;

  constructor(
    private readonly heap: Heap,
    threads: number | undefined,
  ) {
    this.chosenThreads = chosenThreads(threads);
    this.maxThreads = this.chosenThreads ?? defaultThreads();
    this.isSingleThreaded = this.maxThreads === 1;
    this.memory = heap.memory;
    this.threadMemory = heap.allocate(this.maxThreads * this.threadBytes, 'zeroed');
    this.threadState = new ThreadState(
      heap,
      this.routines,
      this.threadMemory.address,
      (id) => this.geometryRoutine(id).run,
    );
  }

  /** How many threads may take part in a job. */
  get threads(): number {
    return this.chosenThreads ?? Math.min(this.maxThreads, host?.cpuQuota() ?? 1);
  }

  /** Whether workers would start on tiles at once. */
  get hasIdleWorkers(): boolean {
    return !this.isSingleThreaded && pool !== null && pool.isWorthStarting && pool.isIdle(SLOTS.tiles);
  }

  get isDrawingTiles(): boolean {
    return this.tilesPosted && pool?.isIdle(SLOTS.tiles) === false;
  }

  install(routine: CompiledRoutine): InstalledRoutine {
    const { module, threadBytes } = routine;
    if (threadBytes > this.threadBytes) this.enlargeThreadMemory(alignUp(threadBytes, CACHE_LINE));
    return { ...routine, id: this.nextRoutineId++, run: instantiate(module, this.memory) };
  }

  /** A routine that belongs to no program. The name must say all that its code depends on. */
  fixedRoutine(name: string, build: () => EncodedRoutine): InstalledRoutine {
    let routine = this.fixedRoutines.get(name);
    if (routine === undefined) this.fixedRoutines.set(name, (routine = this.install(fixedRoutine(name, build))));
    return routine;
  }

  /** Returns when the job is done. */
  run(job: GeometryJob, tasks: number): void {
    for (const id of routinesNeededFor(job.batch.settings)) this.routines.set(id, this.geometryRoutine(id));
    if (this.start(SLOTS.geometry, job, tasks)) pool?.finish(SLOTS.geometry);
    this.throwIfFailed();
  }

  /** May return while workers are still at it. The job before must have been finished. */
  startTiles(job: Job, tasks: number): void {
    this.tilesPosted = this.start(SLOTS.tiles, job, tasks);
  }

  finishTiles(): void {
    this.waitForTiles();
    this.throwIfFailed();
  }

  /** Throws if a routine hit its loop limit or a thread failed. */
  throwIfFailed(): void {
    for (let thread = 0; thread < this.maxThreads; thread++) {
      if (this.heap.i32[this.fieldOf(thread, THREAD.endlessLoop) >> 2] !== 0) this.fail(ENDLESS_LOOP);
    }
    if (this.failure !== null) throw new DeviceLostError(this.failure);
  }

  /** Moves the threads' counts into the totals. No tiles may be under way. */
  collectStatistics(totals: PipelineStatistics): void {
    const { f64 } = this.heap;
    for (let thread = 0; thread < this.maxThreads; thread++) {
      const samples = this.fieldOf(thread, THREAD.totalSamples) >> 3;
      const fragments = this.fieldOf(thread, THREAD.totalFragments) >> 3;
      totals.samplesPassed += f64[samples];
      totals.fragmentsShaded += f64[fragments];
      f64[samples] = f64[fragments] = 0;
    }
  }

  stopUsingWorkers(): void {
    this.waitForTiles();
    this.isSingleThreaded = true;
  }

  /** Call when the threads' memory may have moved. */
  locateThreadMemory(): void {
    this.threadState.thread = this.threadMemory.address;
  }

  /** Forgets that a routine hit its loop limit on the calling thread. */
  clearFailure(): void {
    this.heap.i32[this.fieldOf(0, THREAD.endlessLoop) >> 2] = 0;
    this.failure = null;
  }

  /** Makes the workers drop their references to the heap. Returns false after a failure, when one may still be writing to it. */
  detachWorkers(): boolean {
    this.waitForTiles();
    pool?.releaseHeap(this.heapId);
    return this.failure === null;
  }

  runTask({ job }: JobDescriptor, task: number): void {
    runTask(this.threadState, job, task);
  }

  fail(reason: string): void {
    this.failure ??= reason;
  }

  /** Does tasks alone until workers are worth starting. Returns whether it left the rest to the pool. */
  private start(slot: Slot, job: Job, tasks: number): boolean {
    for (let task = 0; task < tasks; task++) {
      const usablePool = !this.isSingleThreaded && tasks - task > 1 ? pool : null;
      if (usablePool?.isWorthStarting) {
        const { heapId: heap, threadBytes, threadMemory } = this;
        const posting = {
          job,
          tasks,
          heap,
          heapBytes: this.heap.u8.length,
          threadMemory: threadMemory.address,
          threadBytes,
        };
        usablePool.post(slot, this, posting, tasks - task);
        return true;
      }
      // Whole milliseconds add up to the right sum, and Node takes several to load `performance`.
      const began = Date.now();
      runTask(this.threadState, job, task);
      usablePool?.noteUnsharedTime(Date.now() - began);
    }
    return false;
  }

  private geometryRoutine(id: number): InstalledRoutine {
    if (this.geometryRoutines[id] === undefined) {
      const routine = geometryModule(id);
      this.geometryRoutines[id] = { ...routine, id, run: instantiate(routine.module, this.memory) };
    }
    return this.geometryRoutines[id];
  }

  private waitForTiles(): void {
    if (this.tilesPosted) pool?.finish(SLOTS.tiles);
    this.tilesPosted = false;
  }

  private fieldOf(thread: number, offset: number): number {
    return this.threadMemory.address + thread * this.threadBytes + offset;
  }

  private enlargeThreadMemory(threadBytes: number): void {
    this.waitForTiles();
    const larger = this.heap.allocate(this.maxThreads * threadBytes, 'any');
    for (let thread = 0; thread < this.maxThreads; thread++) {
      this.heap.u8.copyWithin(
        larger.address + thread * threadBytes,
        this.fieldOf(thread, 0),
        this.fieldOf(thread, THREAD.size),
      );
    }
    this.heap.free(this.threadMemory);
    this.threadMemory = larger;
    this.threadBytes = threadBytes;
    this.locateThreadMemory();
  }
}
