// Bytes on their way from and to a page.
import { isAnyArrayBuffer } from 'node:util/types';
import type { Realm } from '../realm/realm.ts';

/** The bytes of a buffer or a view from any realm, not copied. Undefined for any other value. */
export function bytesOf(value: unknown): Uint8Array | undefined {
  if (!ArrayBuffer.isView(value) && !isAnyArrayBuffer(value)) return undefined;
  // A detached buffer has no length, and cannot be viewed.
  if (value.byteLength === 0) return new Uint8Array();
  return ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);
}

/** Like `bytesOf`, for an argument that can be nothing else. */
export function requireBytes(realm: Realm, value: unknown, method: string): Uint8Array {
  const bytes = bytesOf(value);
  if (bytes === undefined) throw realm.error('TypeError', `${method} needs an ArrayBuffer or a view of one.`);
  return bytes;
}
