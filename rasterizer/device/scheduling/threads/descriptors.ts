// A job and all that a worker needs to run it, and how that lies in a job slot.
// A frame can have hundreds of small tile jobs, so those are a few words. Only a geometry job is serialized.
import { layout } from '../../../core/layouts/layout.ts';
import type { GeometryJob, Job } from '../jobs.ts';

export interface JobDescriptor {
  readonly job: Job;
  readonly tasks: number;
  readonly heap: number;
  readonly heapBytes: number;
  /** Thread n's own memory is at `threadMemory + n * threadBytes`. */
  readonly threadMemory: number;
  readonly threadBytes: number;
}

const FIELDS = layout({
  tasks: 4,
  heap: 4,
  heapBytes: 4,
  threadMemory: 4,
  threadBytes: 4,
  /** The length of the serialized job that follows; 0 for a tile job, which has the other fields. */
  serializedBytes: 4,
  lists: 4,
  bands: 4,
  columns: 4,
  isCounted: 4,
});

export function writeDescriptor(
  words: Int32Array,
  { job, tasks, heap, heapBytes, threadMemory, threadBytes }: JobDescriptor,
  serialize: (job: GeometryJob) => Uint8Array,
): void {
  words[FIELDS.tasks >> 2] = tasks;
  words[FIELDS.heap >> 2] = heap;
  words[FIELDS.heapBytes >> 2] = heapBytes;
  words[FIELDS.threadMemory >> 2] = threadMemory;
  words[FIELDS.threadBytes >> 2] = threadBytes;
  if (job.kind === 'tiles') {
    words[FIELDS.serializedBytes >> 2] = 0;
    words[FIELDS.lists >> 2] = job.lists;
    words[FIELDS.bands >> 2] = job.bands;
    words[FIELDS.columns >> 2] = job.columns;
    words[FIELDS.isCounted >> 2] = Number(job.isCounted);
  } else {
    const bytes = serialize(job);
    words[FIELDS.serializedBytes >> 2] = bytes.length;
    bytesAfterFields(words).set(bytes);
  }
}

export function readDescriptor(words: Int32Array, deserialize: (bytes: Uint8Array) => GeometryJob): JobDescriptor {
  const length = words[FIELDS.serializedBytes >> 2];
  const job: Job =
    length > 0
      ? deserialize(bytesAfterFields(words).slice(0, length))
      : {
          kind: 'tiles',
          lists: words[FIELDS.lists >> 2],
          bands: words[FIELDS.bands >> 2],
          columns: words[FIELDS.columns >> 2],
          isCounted: words[FIELDS.isCounted >> 2] !== 0,
        };
  return {
    job,
    tasks: words[FIELDS.tasks >> 2],
    heap: words[FIELDS.heap >> 2],
    heapBytes: words[FIELDS.heapBytes >> 2],
    threadMemory: words[FIELDS.threadMemory >> 2],
    threadBytes: words[FIELDS.threadBytes >> 2],
  };
}

function bytesAfterFields({ buffer, byteOffset, byteLength }: Int32Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset + FIELDS.size, byteLength - FIELDS.size);
}
