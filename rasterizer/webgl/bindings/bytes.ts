// The bytes behind the arrays that users pass.
import { invalidValue } from '../context/errors.ts';
import type { BufferSource } from './idl.ts';

export function bytesOf(source: BufferSource): Uint8Array {
  // No view can be made of a detached buffer, which counts as empty.
  if (source.byteLength === 0) return new Uint8Array(0);
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

/** The bytes of `length` elements from element `offset`. A length of 0 means all the rest. */
export function bytesOfElements(source: ArrayBufferView, offset: number, length = 0): Uint8Array {
  const elementSize = (source as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const end = (offset + length) * elementSize;
  if (offset < 0 || end > source.byteLength) throw invalidValue('the offset and length reach outside the array');
  return bytesOf(source).subarray(offset * elementSize, length === 0 ? undefined : end);
}
