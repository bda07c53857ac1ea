// The one file that knows whether it runs in Node. A browser's main thread may not wait for workers, so it draws alone.
import type { Message, WorkerData } from './messages.ts';

export interface WorkerHandle {
  send(message: Message): void;
  /** What it has reported since the last call. */
  errors(): string[];
}

export interface Host {
  readonly cores: number;
  threadsVariable(): string | undefined;
  serialize(value: unknown): Uint8Array;
  startWorker(board: SharedArrayBuffer, thread: number): WorkerHandle;
}

/** Run from source, a worker needs a TypeScript loader of its own. */
function workerProgram(): string {
  const here = import.meta.url;
  if (!here.endsWith('.ts')) return `import(${JSON.stringify(new URL('worker.js', here))})`;
  const [loader, worker] = [import.meta.resolve('tsx/esm/api'), new URL('worker.ts', here)].map((url) =>
    JSON.stringify(url),
  );
  return `import(${loader}).then(({ register }) => (register(), import(${worker})))`;
}

function startWorker(board: SharedArrayBuffer, thread: number): WorkerHandle {
  const { MessageChannel, receiveMessageOnPort, Worker } = process.getBuiltinModule('node:worker_threads');
  const { port1, port2 } = new MessageChannel();
  const workerData: WorkerData = { board, port: port2, thread };
  new Worker(workerProgram(), { eval: true, execArgv: [], workerData, transferList: [port2] })
    .on('error', (error) => process.emitWarning(`exact-gl draws on with one thread fewer: ${error.message}`))
    .unref();
  return {
    send: (message) => port1.postMessage(message),
    errors() {
      const errors: string[] = [];
      for (let mail = receiveMessageOnPort(port1); mail; mail = receiveMessageOnPort(port1)) errors.push(mail.message);
      return errors;
    },
  };
}

/** Null outside Node. */
export function nodeHost(): Host | null {
  if (typeof process === 'undefined' || process.getBuiltinModule === undefined) return null;
  return {
    cores: process.getBuiltinModule('node:os').availableParallelism(),
    threadsVariable: () => process.env.EXACT_GL_THREADS,
    serialize: (value) => process.getBuiltinModule('node:v8').serialize(value),
    startWorker,
  };
}
