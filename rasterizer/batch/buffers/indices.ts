// Lists of indices, and the restart value, which in WebGL 2 is the largest that the list's type holds.
import { BatchError } from '../errors.ts';

/** Ends a strip, fan or loop in a plain array. A typed array uses its own largest value, as WebGL does. */
export const RESTART = 0xffffffff;

export type IndexArray = Uint8Array | Uint16Array | Uint32Array;

/** The lowest and highest vertex that some indices name. */
export type IndexRange = readonly [start: number, end: number];

export function restartOf(indices: ArrayLike<number>): number {
  if (indices instanceof Uint8Array) return 0xff;
  return indices instanceof Uint16Array ? 0xffff : RESTART;
}

/** A checked copy in which each restart is `RESTART`. */
export function widen(indices: ArrayLike<number>, owner: string): Uint32Array {
  if (typeof indices?.length !== 'number') throw new BatchError(`The indices of ${owner} must be an array.`);
  const restart = restartOf(indices);
  return Uint32Array.from(indices, (index, at) => {
    if (index >>> 0 !== index) {
      throw new BatchError(`Index ${at} of ${owner} is ${index}, but must be a whole number from 0 to ${RESTART}.`);
    }
    return index === restart ? RESTART : index;
  });
}

/** Undefined if the indices name no vertex. */
export function rangeOf(indices: IndexArray): IndexRange | undefined {
  const restart = restartOf(indices);
  let [start, end] = [Infinity, -1];
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] === restart) continue;
    start = Math.min(start, indices[at]);
    end = Math.max(end, indices[at]);
  }
  return end < 0 ? undefined : [start, end];
}

/** The smallest type in which no vertex meets the restart value. Truncation turns `RESTART` into that type's own. */
export function narrow(indices: Uint32Array): IndexArray {
  const highest = rangeOf(indices)?.[1] ?? 0;
  if (highest < 0xff) return new Uint8Array(indices);
  return highest < 0xffff ? new Uint16Array(indices) : indices;
}

/** The runs between restarts. */
export function splitAtRestarts(indices: Uint32Array): Uint32Array[] {
  const runs: Uint32Array[] = [];
  for (let start = 0; start < indices.length;) {
    const found = indices.indexOf(RESTART, start);
    const end = found < 0 ? indices.length : found;
    runs.push(indices.subarray(start, end));
    start = end + 1;
  }
  return runs;
}
