// What the pool and its workers tell each other.
import type { MessagePort } from 'node:worker_threads';
import type { Job } from '../jobs.ts';

export interface WorkerData {
  readonly jobSlots: SharedArrayBuffer;
  readonly port: MessagePort;
  /** From 1; the thread that posts jobs is 0. */
  readonly thread: number;
}

/** What cannot go through shared memory. A worker reads these before the first job that needs them. */
export type Message =
  | { readonly kind: 'heap'; readonly heap: number; readonly memory: WebAssembly.Memory }
  | { readonly kind: 'routine'; readonly heap: number; readonly routine: number; readonly module: WebAssembly.Module }
  | { readonly kind: 'forget'; readonly heap: number };

/** A job and all that a worker needs to run it, as it is serialized into a job slot. */
export interface JobDescriptor {
  readonly job: Job;
  readonly tasks: number;
  readonly heap: number;
  readonly heapBytes: number;
  /** Thread n's own memory is at `threadMemory + n * threadBytes`. */
  readonly threadMemory: number;
  readonly threadBytes: number;
}
