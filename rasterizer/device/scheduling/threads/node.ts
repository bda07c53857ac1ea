// What Node provides for threads.
import { isNode } from '../../memory/live-keys.ts';
import type { WorkerData } from './messages.ts';
import type { Host, WorkerHandle } from './pool.ts';
import { cpuQuota, roomForWorkers } from './system-limits.ts';
import { workerProgram } from './worker-program.ts';

function startWorker(jobSlots: SharedArrayBuffer, thread: number): WorkerHandle | null {
  const { MessageChannel, receiveMessageOnPort, Worker } = process.getBuiltinModule('node:worker_threads');
  const { port1, port2 } = new MessageChannel();
  const workerData: WorkerData = { jobSlots, port: port2, thread };
  try {
    new Worker(workerProgram(), { eval: true, execArgv: [], workerData, transferList: [port2] })
      .on('error', (error) => process.emitWarning(`exact-gl draws on with one thread fewer: ${error.message}`))
      .unref();
  } catch (error) {
    const threads = thread === 1 ? 'one thread' : `${thread} threads`;
    process.emitWarning(`exact-gl draws on ${threads}, since a worker cannot start: ${(error as Error).message}`);
    return null;
  }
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
  if (!isNode) return null;
  let quota: number | undefined;
  return {
    cores: process.getBuiltinModule('node:os').availableParallelism(),
    maySleep: true,
    cpuQuota: () => (quota ??= cpuQuota()),
    roomForWorkers,
    threadsVariable: () => process.env.EXACT_GL_THREADS,
    serialize: (value) => process.getBuiltinModule('node:v8').serialize(value),
    startWorker,
  };
}
