// The slots in which a thread posts jobs for the workers. They are shared memory, so nobody needs an event loop.

/** A tile job may still run while the next primitives are shaded and set up, so there is a slot for each. */
export const SLOTS = { tiles: 0, geometry: 1 } as const;
export type Slot = (typeof SLOTS)[keyof typeof SLOTS];

/** Grows whenever there is a job or a message. Idle workers wait on it. */
const WAKE_COUNT = 0;

// The words of a slot, which fill a cache line.
const SLOT_WORDS = 16;
/** The number of unclaimed tasks, and in the bits above it the number of threads that may claim one. */
const UNCLAIMED = 0;
const UNFINISHED = 1;
const SERIAL = 2;
const FAILED = 3;
/** The tasks that workers have claimed. */
const FROM_END = 4;

const THREADS_SHIFT = 24;
const HEADER_BYTES = 4 * SLOT_WORDS * 3;
const JOB_BYTES = 4096;
/** Sleeping and waking cost tens of microseconds, which is longer than many waits. */
const SPINS = 20_000;

const at = (slot: Slot, field: number): number => (slot + 1) * SLOT_WORDS + field;

export class JobSlots {
  /** By slot: the descriptor of its job. */
  readonly descriptors: readonly Int32Array[];
  private readonly words: Int32Array;

  constructor(readonly buffer = new SharedArrayBuffer(HEADER_BYTES + 2 * JOB_BYTES)) {
    this.words = new Int32Array(buffer);
    this.descriptors = [0, 1].map((slot) => new Int32Array(buffer, HEADER_BYTES + slot * JOB_BYTES, JOB_BYTES >> 2));
  }

  /** The slot's last job must be finished, and the new one's descriptor written. */
  post(slot: Slot, tasks: number, threads: number): void {
    const { words } = this;
    words[at(slot, UNFINISHED)] = tasks;
    words[at(slot, FAILED)] = words[at(slot, FROM_END)] = 0;
    words[at(slot, SERIAL)]++;
    Atomics.store(words, at(slot, UNCLAIMED), tasks | (threads << THREADS_SHIFT));
    this.wakeWorkers();
  }

  /** Claims one task, if there is one for this thread. */
  claimTask(slot: Slot, thread: number): boolean {
    for (;;) {
      const word = Atomics.load(this.words, at(slot, UNCLAIMED));
      const open = word & ((1 << THREADS_SHIFT) - 1);
      if (open === 0 || thread >= word >> THREADS_SHIFT) return false;
      if (Atomics.compareExchange(this.words, at(slot, UNCLAIMED), word, word - 1) === word) return true;
    }
  }

  /**
   * Which task a worker has claimed, with 1 for the last. The thread that posted the job counts up from the first, so it
   * keeps to its own vertices and tiles from job to job, and less memory moves between the cores' caches.
   */
  nextFromEnd(slot: Slot): number {
    return Atomics.add(this.words, at(slot, FROM_END), 1) + 1;
  }

  /** Tells one job from the next. Like the descriptor, it does not change under a thread that has claimed a task. */
  serial(slot: Slot): number {
    return this.words[at(slot, SERIAL)];
  }

  finishTask(slot: Slot, failed: boolean): void {
    if (failed) Atomics.store(this.words, at(slot, FAILED), 1);
    if (Atomics.sub(this.words, at(slot, UNFINISHED), 1) === 1) Atomics.notify(this.words, at(slot, UNFINISHED));
  }

  isFinished(slot: Slot): boolean {
    return Atomics.load(this.words, at(slot, UNFINISHED)) === 0;
  }

  /** Gives up if no task ends for this long. */
  waitUntilFinished(slot: Slot, timeoutMs: number, maySleep = true): 'finished' | 'failed' | 'stalled' {
    for (;;) {
      const unfinished = Atomics.load(this.words, at(slot, UNFINISHED));
      if (unfinished === 0) return Atomics.load(this.words, at(slot, FAILED)) === 0 ? 'finished' : 'failed';
      if (!this.waitForChange(at(slot, UNFINISHED), unfinished, timeoutMs, maySleep)) return 'stalled';
    }
  }

  get wakeCount(): number {
    return Atomics.load(this.words, WAKE_COUNT);
  }

  wakeWorkers(): void {
    Atomics.add(this.words, WAKE_COUNT, 1);
    Atomics.notify(this.words, WAKE_COUNT);
  }

  waitForWake(seen: number): void {
    this.waitForChange(WAKE_COUNT, seen, Infinity);
  }

  private waitForChange(index: number, value: number, milliseconds: number, maySleep = true): boolean {
    if (this.spinForChange(index, value)) return true;
    if (maySleep)
      return Atomics.wait(this.words, index, value, milliseconds) !== 'timed-out' || this.words[index] !== value;
    for (const end = Date.now() + milliseconds; Date.now() < end;) if (this.spinForChange(index, value)) return true;
    return false;
  }

  private spinForChange(index: number, value: number): boolean {
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(this.words, index) !== value) return true;
    return false;
  }
}
