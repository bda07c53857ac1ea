// `crypto.subtle`. Node does the work, and the loop waits for each result in turn.
import { webcrypto } from 'node:crypto';
import { isArrayBuffer, isCryptoKey } from 'node:util/types';
import type { Realm } from '../../realm/realm.ts';
import { bytesOf } from '../bytes.ts';

const METHODS = [
  'decrypt',
  'deriveBits',
  'deriveKey',
  'digest',
  'encrypt',
  'exportKey',
  'generateKey',
  'importKey',
  'sign',
  'unwrapKey',
  'verify',
  'wrapKey',
] as const;

export function installSubtleCrypto(realm: Realm): void {
  class SubtleCrypto {}
  for (const name of METHODS) {
    Object.assign(SubtleCrypto.prototype, { [name]: (...args: unknown[]) => call(realm, name, args.map(forNode)) });
  }
  realm.define({ SubtleCrypto });
  Object.defineProperty(realm.global.crypto, 'subtle', { value: new SubtleCrypto(), configurable: true });
}

function call(realm: Realm, name: (typeof METHODS)[number], args: unknown[]): Promise<unknown> {
  return realm.later(`crypto.subtle.${name}`, async () => {
    try {
      const result: unknown = await Reflect.apply(webcrypto.subtle[name], webcrypto.subtle, args);
      return isArrayBuffer(result) ? realm.arrayBufferOf(new Uint8Array(result)) : result;
    } catch (error) {
      throw realm.error((error as Error).name, (error as Error).message);
    }
  });
}

/** A copy, as the page may reuse its buffers, and Node 20 refuses those of another realm. */
function forNode(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || isCryptoKey(value)) return value;
  if (Array.isArray(value)) return Array.from(value, forNode);
  const bytes = bytesOf(value);
  if (bytes !== undefined) return Buffer.from(bytes);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, forNode(item)]));
}
