// What the pool and its workers tell each other.
import type { MessagePort } from 'node:worker_threads';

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
