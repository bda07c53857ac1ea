// The address of a piece of data in a recording.
import { hash } from 'node:crypto';

/** The first 128 bits of SHA-256, in hexadecimal. */
export function hashOf(bytes: Uint8Array): string {
  return hash('sha256', bytes, 'hex').slice(0, 32);
}
