// `Blob` and `File`, from the File API.
import { CLONE, type Cloneable } from '../realm/cloneable.ts';
import type { Realm } from '../realm/realm.ts';
import { bytesOf } from './bytes.ts';
import { streamOf } from './data/stream-classes.ts';
import { decodeUtf8 } from './text.ts';

export interface BlobContents {
  /** They never change, so blobs share them. */
  readonly bytes: Uint8Array;
  readonly type: string;
}

const CONTENTS = new WeakMap<object, BlobContents>();

/** Under `exact-gl/globals`, the window's blobs are Node's or a DOM library's. */
export interface ForeignBlobs {
  /** The bytes are there once the next task starts. */
  contentsOf(value: unknown): BlobContents | undefined;
  create(bytes: Uint8Array, type: string): object;
}

let foreign: (ForeignBlobs & { realm: Realm }) | undefined;

export function useForeignBlobs(realm: Realm, blobs: ForeignBlobs): void {
  foreign = { ...blobs, realm };
}

/** The blob keeps `bytes` without copying them. */
export function createBlob(realm: Realm, bytes: Uint8Array, type: string): globalThis.Blob {
  const blob = realm === foreign?.realm ? foreign.create(bytes, type) : realm.create(Blob);
  CONTENTS.set(blob, { bytes, type: normalizeType(type) });
  return blob as unknown as globalThis.Blob;
}

/** Undefined for anything but a `Blob` or a `File`. */
export function blobContents(value: unknown): BlobContents | undefined {
  const contents = CONTENTS.get(value as object) ?? foreign?.contentsOf(value);
  if (contents !== undefined) CONTENTS.set(value as object, contents);
  return contents;
}

/** A copy of a blob that is not ours, whose bytes may not be there yet. Undefined for any other value. */
export function cloneForeignBlob(target: Realm, value: object): object | undefined {
  const contents = blobContents(value);
  const copy = contents && target.create(Blob);
  if (copy !== undefined) CONTENTS.set(copy, contents!);
  return copy;
}

function normalizeType(type: unknown = ''): string {
  return /^[ -~]*$/.test(String(type)) ? String(type).toLowerCase() : '';
}

export class Blob implements Cloneable {
  readonly #realm: Realm;

  constructor(realm: Realm, parts: Iterable<unknown> = [], options?: BlobPropertyBag | null) {
    if (typeof parts !== 'object' || typeof parts?.[Symbol.iterator] !== 'function') {
      throw realm.error('TypeError', 'The parts of a Blob must be in an array.');
    }
    const chunks = Array.from(parts, (part) => {
      const bytes = blobContents(part)?.bytes ?? bytesOf(part);
      // Lines end as on Linux, whatever the system.
      return bytes ?? Buffer.from(options?.endings === 'native' ? `${part}`.replace(/\r\n?/g, '\n') : `${part}`);
    });
    this.#realm = realm;
    CONTENTS.set(this, { bytes: Buffer.concat(chunks), type: normalizeType(options?.type) });
  }

  get size(): number {
    return this.#bytes.length;
  }

  get type(): string {
    return CONTENTS.get(this)!.type;
  }

  slice(start?: number, end?: number, type = ''): globalThis.Blob {
    return createBlob(this.#realm, this.#bytes.subarray(start, end), type);
  }

  stream(): ReadableStream<Uint8Array> {
    return streamOf(this.#realm, this.#bytes);
  }

  text(): Promise<string> {
    return this.#realm.later('reading a blob', () => decodeUtf8(this.#bytes));
  }

  arrayBuffer(): Promise<ArrayBuffer> {
    return this.#realm.later('reading a blob', () => this.#realm.arrayBufferOf(this.#bytes));
  }

  bytes(): Promise<Uint8Array> {
    return this.#realm.later('reading a blob', () => new this.#realm.builtIns.Uint8Array(this.#bytes));
  }

  [CLONE](target: Realm): object {
    return createBlob(target, this.#bytes, this.type);
  }

  get #bytes(): Uint8Array {
    return CONTENTS.get(this)!.bytes;
  }
}

export class File extends Blob {
  readonly #name: string;
  readonly #lastModified: number;

  constructor(realm: Realm, parts: Iterable<unknown>, name: string, options?: FilePropertyBag | null) {
    if (name === undefined) throw realm.error('TypeError', 'A File needs its parts and a name.');
    super(realm, parts, options);
    this.#name = `${name}`;
    this.#lastModified = Math.trunc(Number(options?.lastModified ?? realm.global.Date.now())) || 0;
  }

  get name(): string {
    return this.#name;
  }

  get lastModified(): number {
    return this.#lastModified;
  }

  get webkitRelativePath(): string {
    return '';
  }

  override [CLONE](target: Realm): object {
    return target.create(File, [this], this.#name, { type: this.type, lastModified: this.#lastModified });
  }
}

export function installBlobs(realm: Realm): void {
  const { site } = realm.environment;
  realm.defineClasses({ Blob, File });
  // A worker has the window's `URL`.
  if (!realm.isWindow) return;
  Object.assign(realm.global.URL, {
    createObjectURL(blob: unknown): string {
      const contents = blobContents(blob);
      if (contents === undefined) throw realm.error('TypeError', 'URL.createObjectURL needs a Blob or a File.');
      return site.createObjectUrl(contents);
    },
    revokeObjectURL: (url: unknown): void => site.revokeObjectUrl(`${url}`),
  });
}
