// Threads in a browser, whose page must be cross-origin isolated to share memory with workers.
//
// A browser's worker gets messages only through its event loop. So the poster counts those that it sends, in shared
// memory, and a worker that is behind returns to its event loop before it takes a task.
import type { GeometryJob } from '../jobs.ts';
import { JobSlots, type Slot } from './job-slots.ts';
import type { Message } from './messages.ts';
import type { Host, WorkerHandle } from './pool.ts';
import { TaskTaker } from './task-taker.ts';

/** A worker's first message. */
interface Start {
  readonly jobSlots: SharedArrayBuffer;
  readonly thread: number;
  /** Its one word counts the later messages. */
  readonly sent: Int32Array;
}

/** JSON has no NaN, infinities or -0, which a draw's state may hold. */
function serialize(job: GeometryJob): Uint8Array {
  const spell = (_: string, value: unknown): unknown => {
    if (Object.is(value, -0)) return { number: '-0' };
    return typeof value === 'number' && !Number.isFinite(value) ? { number: String(value) } : value;
  };
  return new TextEncoder().encode(JSON.stringify(job, spell));
}

function deserialize(bytes: Uint8Array): GeometryJob {
  return JSON.parse(new TextDecoder().decode(bytes), (_, value) =>
    typeof value?.number === 'string' ? Number(value.number) : value,
  );
}

/** `nextWorker` gives a worker that runs `serveAsThread`. */
export function browserHost(nextWorker: () => Worker): Host {
  function startWorker(jobSlots: SharedArrayBuffer, thread: number): WorkerHandle {
    const worker = nextWorker();
    const sent = new Int32Array(new SharedArrayBuffer(4));
    worker.postMessage({ jobSlots, thread, sent } satisfies Start);
    return {
      send(message) {
        worker.postMessage(message);
        Atomics.add(sent, 0, 1);
      },
      errors: () => ['the console has its error.'],
    };
  }
  return {
    cores: navigator.hardwareConcurrency,
    maySleep: typeof document === 'undefined',
    cpuQuota: () => Infinity,
    roomForWorkers: () => Infinity,
    threadsVariable: () => undefined,
    serialize,
    startWorker,
  };
}

export function serveAsThread(): void {
  onmessage = ({ data: { jobSlots: buffer, thread, sent } }: MessageEvent<Start>) => {
    const jobSlots = new JobSlots(buffer);
    const taker = new TaskTaker(jobSlots, thread, deserialize, console.error);
    let received = 0;
    /** It is held over where a message was sent just before the task was claimed. */
    let claimed: Slot | undefined;
    const isBehind = (): boolean => received < Atomics.load(sent, 0);

    onmessage = ({ data }: MessageEvent<Message>) => {
      taker.receive(data);
      received++;
      for (let seen = jobSlots.wakeCount; !isBehind(); seen = jobSlots.wakeCount) {
        if (claimed !== undefined) taker.runClaimed(claimed);
        claimed = taker.claim();
        if (claimed === undefined) jobSlots.waitForWake(seen);
      }
    };
  };
}
