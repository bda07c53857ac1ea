// What a worker thread does, in Node or in a browser: keeps the heaps and routines that it is sent, and runs tasks.
import { instantiate } from '../../../compiler/wasm/memory.ts';
import { viewsOf } from '../../../core/layouts/layout.ts';
import { reportMemory } from '../../memory/gc-pressure.ts';
import { type GeometryJob, runTask, ThreadState } from '../jobs.ts';
import { type JobDescriptor, readDescriptor } from './descriptors.ts';
import { type JobSlots, type Slot, SLOTS } from './job-slots.ts';
import type { Message } from './messages.ts';

interface KnownHeap {
  readonly memory: WebAssembly.Memory;
  readonly routines: Map<number, { run: ReturnType<typeof instantiate> }>;
  readonly state: ThreadState;
}

export class TaskTaker {
  private readonly heaps = new Map<number, KnownHeap>();
  private readonly descriptors: { serial: number; descriptor: JobDescriptor }[] = [];

  /** `readMessages` is called before the first task of each job. */
  constructor(
    private readonly jobSlots: JobSlots,
    private readonly thread: number,
    private readonly deserialize: (bytes: Uint8Array) => GeometryJob,
    private readonly reportError: (error: string) => void,
    private readonly readMessages?: () => void,
  ) {}

  receive(message: Message): void {
    const { heaps } = this;
    if (message.kind === 'heap') {
      const { memory } = message;
      const routines: KnownHeap['routines'] = new Map();
      heaps.set(message.heap, { memory, routines, state: new ThreadState(viewsOf(memory.buffer), routines, 0) });
    } else if (message.kind === 'routine') {
      const { memory, routines } = heaps.get(message.heap)!;
      routines.set(message.routine, { run: instantiate(message.module, memory) });
    } else {
      reportMemory(heaps.get(message.heap)?.state.views.u8.length ?? 0);
      heaps.delete(message.heap);
    }
  }

  /** The slot of the task that it has claimed, if there was one. */
  claim(): Slot | undefined {
    if (this.jobSlots.claimTask(SLOTS.tiles, this.thread)) return SLOTS.tiles;
    return this.jobSlots.claimTask(SLOTS.geometry, this.thread) ? SLOTS.geometry : undefined;
  }

  runClaimed(slot: Slot): void {
    let failed = true;
    try {
      this.work(slot);
      failed = false;
    } catch (error) {
      this.reportError(String(error));
    } finally {
      this.jobSlots.finishTask(slot, failed);
    }
  }

  private work(slot: Slot): void {
    const { jobSlots, descriptors } = this;
    const serial = jobSlots.serial(slot);
    if (descriptors[slot]?.serial !== serial) {
      this.readMessages?.();
      descriptors[slot] = { serial, descriptor: readDescriptor(jobSlots.descriptors[slot], this.deserialize) };
    }
    const { job, tasks, heap, heapBytes, threadMemory, threadBytes } = descriptors[slot].descriptor;
    const { memory, state } = this.heaps.get(heap)!;
    if (state.views.u8.length < heapBytes) {
      // Growing by nothing makes this thread see that another has grown the memory.
      memory.grow(0);
      Object.assign(state.views, viewsOf(memory.buffer));
    }
    state.thread = threadMemory + this.thread * threadBytes;
    runTask(state, job, tasks - jobSlots.nextFromEnd(slot));
  }
}
