// The address of a piece of data in a recording.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

/** The first 128 bits of SHA-256, in hexadecimal. It runs in a browser too, where it cannot wait for Web Crypto. */
export function hashOf(bytes: Uint8Array): string {
  return bytesToHex(sha256(bytes)).slice(0, 32);
}
