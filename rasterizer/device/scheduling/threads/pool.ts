// The worker threads, which all contexts of one thread share. The thread that posts a job works on it too, and waits
// only for tasks that a worker has already claimed, so a worker that is slow to start, or never does, costs nothing.
import type { Routine } from '../../../compiler/wasm/index.ts';
import type { CompiledRoutine } from '../../../stages/common/shader-resources.ts';
import type { GeometryJob } from '../jobs.ts';
import { type JobDescriptor, writeDescriptor } from './descriptors.ts';
import { JobSlots, type Slot, SLOTS } from './job-slots.ts';
import type { Message } from './messages.ts';

/** Workers start once this many milliseconds have gone into work that they could have shared. */
const START_AFTER_MS = 10;
/** A worker that has held a task for this many milliseconds is presumed dead. */
const STALL_TIMEOUT_MS = 120_000;
/** Workers keep a heap alive, so they know only the last few, and only so many routines of each. */
const MAX_HEAPS = 4;
const MAX_ROUTINES = 256;

export interface WorkerHandle {
  send(message: Message): void;
  /** What it has reported since the last call. */
  errors(): string[];
}

/** What Node or a browser provides. */
export interface Host {
  readonly cores: number;
  /** A browser's main thread may not sleep while it waits for workers. */
  readonly maySleep: boolean;
  /** In Node these two read files, so they are left until workers are about to start. */
  cpuQuota(): number;
  roomForWorkers(): number;
  threadsVariable(): string | undefined;
  readonly serialize: (job: GeometryJob) => Uint8Array;
  /** Null if the system or Node's permission model refuses. */
  startWorker(jobSlots: SharedArrayBuffer, thread: number): WorkerHandle | null;
}

export interface InstalledRoutine extends CompiledRoutine {
  readonly id: number;
  readonly run: Routine;
}

/** A context, as the pool sees it. */
export interface PoolClient {
  readonly memory: WebAssembly.Memory;
  readonly threads: number;
  readonly routines: ReadonlyMap<number, InstalledRoutine>;
  /** Runs a task on the calling thread. */
  runTask(descriptor: JobDescriptor, task: number): void;
  fail(reason: string): void;
}

export class Pool {
  /** Tasks that workers have done, for tests and benchmarks. */
  tasksShared = 0;
  private jobSlots = new JobSlots();
  private workers: WorkerHandle[] = [];
  /** How many workers the system allows. Unknown until one is wanted. */
  private maxWorkers: number | undefined;
  private unsharedTime = 0;
  private readonly posted: ({ client: PoolClient; descriptor: JobDescriptor; open: number } | null)[] = [null, null];
  /** The routines that workers have, by heap; the heap that was used longest ago comes first. */
  private readonly sentRoutines = new Map<number, Set<number>>();

  constructor(private readonly host: Host) {}

  get isWorthStarting(): boolean {
    return this.unsharedTime > START_AFTER_MS;
  }

  noteUnsharedTime(milliseconds: number): void {
    this.unsharedTime += milliseconds;
  }

  isIdle(slot: Slot): boolean {
    return this.jobSlots.isFinished(slot);
  }

  /** Offers the last `open` tasks of a job. */
  post(slot: Slot, client: PoolClient, descriptor: JobDescriptor, open: number): void {
    this.finish(slot);
    this.prepare(client, descriptor.heap);
    this.posted[slot] = { client, descriptor, open };
    writeDescriptor(this.jobSlots.descriptors[slot], descriptor, this.host.serialize);
    this.jobSlots.post(slot, open, client.threads);
  }

  /** Works on the slot's job until it is done. A failure goes to the context that posted it. */
  finish(slot: Slot): void {
    const posted = this.posted[slot];
    if (posted === null) return;
    this.posted[slot] = null;
    const { jobSlots } = this;
    const { client, descriptor } = posted;
    this.tasksShared += posted.open;
    for (let task = descriptor.tasks - posted.open; jobSlots.claimTask(slot, 0); task++) {
      try {
        client.runTask(descriptor, task);
      } catch (error) {
        client.fail(`Drawing failed: ${String(error)}`);
      }
      this.tasksShared--;
      jobSlots.finishTask(slot, false);
    }

    const outcome = jobSlots.waitUntilFinished(slot, STALL_TIMEOUT_MS, this.host.maySleep);
    if (outcome === 'failed') {
      client.fail(`A worker thread failed: ${this.workers.flatMap((worker) => worker.errors()).at(0)}`);
    } else if (outcome === 'stalled') {
      client.fail(`A worker thread has not finished its task in ${STALL_TIMEOUT_MS / 1000} s.`);
      this.abandonWorkers();
    }
  }

  /** The heap's jobs must be finished. */
  releaseHeap(heap: number): void {
    if (this.sentRoutines.delete(heap)) this.send({ kind: 'forget', heap });
    this.jobSlots.wakeWorkers();
  }

  /** Sees to it that there are enough workers, and that they have all that the client's job may need. */
  private prepare(client: PoolClient, heap: number): void {
    const wanted = Math.min(client.threads - 1, (this.maxWorkers ??= this.host.roomForWorkers()));
    const needsWorkers = this.workers.length < wanted;
    const hasTooManyRoutines = (this.sentRoutines.get(heap)?.size ?? 0) > MAX_ROUTINES + client.routines.size;
    if (needsWorkers || hasTooManyRoutines || (!this.sentRoutines.has(heap) && this.sentRoutines.size === MAX_HEAPS)) {
      this.finish(SLOTS.tiles);
      const heaps = [...this.sentRoutines.keys()];
      for (const old of needsWorkers ? heaps : [hasTooManyRoutines ? heap : heaps[0]]) this.releaseHeap(old);
    }
    while (this.workers.length < Math.min(wanted, this.maxWorkers)) {
      const worker = this.host.startWorker(this.jobSlots.buffer, this.workers.length + 1);
      if (worker === null) this.maxWorkers = this.workers.length;
      else this.workers.push(worker);
    }

    const routines = this.sentRoutines.get(heap) ?? new Set();
    if (!this.sentRoutines.delete(heap)) this.send({ kind: 'heap', heap, memory: client.memory });
    this.sentRoutines.set(heap, routines);
    for (const { id, module } of client.routines.values()) {
      if (!routines.has(id)) this.send({ kind: 'routine', heap, routine: id, module });
      routines.add(id);
    }
  }

  private send(message: Message): void {
    for (const worker of this.workers) worker.send(message);
  }

  /** The next job gets new job slots and new workers, out of reach of a stalled one that may yet wake. */
  private abandonWorkers(): void {
    this.finish(SLOTS.tiles);
    this.jobSlots = new JobSlots();
    this.workers = [];
    this.sentRoutines.clear();
  }
}
