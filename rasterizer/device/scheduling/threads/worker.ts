// A worker thread: claims tasks from the job slots for as long as the process lives. It never returns to its event loop.
import { deserialize } from 'node:v8';
import { receiveMessageOnPort, workerData } from 'node:worker_threads';
import { instantiate } from '../../../compiler/wasm/memory.ts';
import { viewsOf } from '../../../core/layouts/layout.ts';
import { reportMemory } from '../../memory/gc-pressure.ts';
import { runTask, type ThreadState } from '../jobs.ts';
import { JobSlots, type Slot, SLOTS } from './job-slots.ts';
import type { Message, JobDescriptor, WorkerData } from './messages.ts';

interface KnownHeap extends ThreadState {
  readonly memory: WebAssembly.Memory;
  readonly routines: Map<number, { run: ReturnType<typeof instantiate> }>;
}

const { port, thread, jobSlots: buffer } = workerData as WorkerData;
const jobSlots = new JobSlots(buffer);
const heaps = new Map<number, KnownHeap>();
const descriptors: { serial: number; descriptor: JobDescriptor }[] = [];

function readMessages(): void {
  for (let received = receiveMessageOnPort(port); received !== undefined; received = receiveMessageOnPort(port)) {
    const message = received.message as Message;
    if (message.kind === 'heap') {
      const { memory } = message;
      heaps.set(message.heap, { memory, views: viewsOf(memory.buffer), routines: new Map(), thread: 0 });
    } else if (message.kind === 'routine') {
      const { memory, routines } = heaps.get(message.heap)!;
      routines.set(message.routine, { run: instantiate(message.module, memory) });
    } else {
      reportMemory(heaps.get(message.heap)?.views.u8.length ?? 0);
      heaps.delete(message.heap);
    }
  }
}

function work(slot: Slot): void {
  const serial = jobSlots.serial(slot);
  if (descriptors[slot]?.serial !== serial) {
    readMessages();
    descriptors[slot] = { serial, descriptor: deserialize(jobSlots.job(slot)) };
  }
  const { job, tasks, heap, heapBytes, threadMemory, threadBytes } = descriptors[slot].descriptor;
  const state = heaps.get(heap)!;
  if (state.views.u8.length < heapBytes) {
    // Growing by nothing makes this thread see that another has grown the memory.
    state.memory.grow(0);
    Object.assign(state.views, viewsOf(state.memory.buffer));
  }
  state.thread = threadMemory + thread * threadBytes;
  runTask(state, job, tasks - jobSlots.nextFromEnd(slot));
}

function tryTask(slot: Slot): boolean {
  if (!jobSlots.claimTask(slot, thread)) return false;
  let failed = true;
  try {
    work(slot);
    failed = false;
  } catch (error) {
    port.postMessage(String(error));
  } finally {
    jobSlots.finishTask(slot, failed);
  }
  return true;
}

for (;;) {
  const seen = jobSlots.wakeCount;
  while (tryTask(SLOTS.tiles) || tryTask(SLOTS.geometry));
  readMessages();
  jobSlots.waitForWake(seen);
}
