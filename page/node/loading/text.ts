// Turns a resource's bytes into text. Node's own decoder is not used: its old encodings differ between versions.
import { MIMEType, TextDecoder } from 'node:util';
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';

export function parseMimeType(type: string): MIMEType | undefined {
  try {
    return new MIMEType(type);
  } catch {
    return undefined;
  }
}

/** The encoding is the first that is known of: the byte-order mark, the type's `charset`, `fallback`, and UTF-8. */
export function decodeText({ bytes, type }: { bytes: Uint8Array; type: string }, fallback = 'utf-8'): string {
  const charset = parseMimeType(type)?.params.get('charset') ?? '';
  return legacyHookDecode(bytes, normalizeEncoding(charset) ?? normalizeEncoding(fallback) ?? 'utf-8');
}

/** For what is always UTF-8, such as a module or `response.text()`. A byte-order mark is dropped. */
export function decodeUtf8(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}
