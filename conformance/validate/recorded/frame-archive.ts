// Packs frames into one compact file. Under Brotli, it holds a line of JSON and then the bytes of the arrays, to which
// the JSON points. Each array is stored as the steps from one pixel to the next, which makes a gradient a repeat.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Frame } from '../../../scene/frame.ts';

/** By name. `key` identifies what was drawn, so that a frame of something else is never taken for it. */
export type FrameArchive = Record<string, { key: string; frame: Frame }>;

const ARRAYS = { Uint8Array, Uint32Array };

interface ArrayPointer {
  array: keyof typeof ARRAYS;
  start: number;
  end: number;
}

/** A pixel of colour and a depth value both take four bytes. */
const STEP = 4;

export function packFrames(archive: FrameArchive): Buffer {
  const arrays: Uint8Array[] = [];
  let end = 0;
  const json = JSON.stringify(archive, function (this: Record<string, unknown>, field, value): unknown {
    // By now a Buffer's `toJSON` has replaced `value`.
    const array = this[field];
    if (!ArrayBuffer.isView(array)) return value;
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    arrays.push(Uint8Array.from(bytes, (byte, at) => (at < STEP ? byte : byte - bytes[at - STEP])));
    const start = end;
    end += bytes.length;
    return { array: array instanceof Uint32Array ? 'Uint32Array' : 'Uint8Array', start, end } satisfies ArrayPointer;
  });
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: 10,
    [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS,
  };
  return brotliCompressSync(Buffer.concat([Buffer.from(`${json}\n`), ...arrays]), { params });
}

export function unpackFrames(file: Buffer): FrameArchive {
  const contents = brotliDecompressSync(file);
  const arraysStart = contents.indexOf('\n') + 1;
  return JSON.parse(contents.toString('utf8', 0, arraysStart), (_, value: Partial<ArrayPointer> | null) => {
    if (value?.array === undefined) return value;
    const bytes = new Uint8Array(contents.subarray(arraysStart).subarray(value.start, value.end));
    for (let at = STEP; at < bytes.length; at++) bytes[at] += bytes[at - STEP];
    return new ARRAYS[value.array](bytes.buffer);
  });
}
