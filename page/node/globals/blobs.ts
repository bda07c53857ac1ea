// The global `Blob` stays Node's or the DOM library's. This lets the parts of a page read those, and make them.
import { type BlobContents, blobContents, useForeignBlobs } from '../loading/blob.ts';
import type { Global } from '../realm/environment.ts';
import type { ProgramHost } from './host.ts';

const BLOB_TAG = /^\[object (Blob|File)\]$/;

/** In Jest, all test files share Node's `URL`. Each wraps its first functions, so that no file keeps another alive. */
const ORIGINALS = Symbol.for('exact-gl.originals');
type Originals = Partial<Pick<typeof URL, 'createObjectURL' | 'revokeObjectURL'>>;

function originalsOf(Class: typeof URL): Originals {
  const { createObjectURL, revokeObjectURL } = Class;
  if (!Object.hasOwn(Class, ORIGINALS))
    Object.defineProperty(Class, ORIGINALS, { value: { createObjectURL, revokeObjectURL } });
  return Reflect.get(Class, ORIGINALS);
}

export function installBlobBridge({ loop, site, realm }: ProgramHost, scope: Global): void {
  const { Blob, FileReader, URL } = scope;

  /** Older jsdoms have no other way to read a blob than their reader. */
  function read(blob: Blob): Promise<ArrayBuffer> {
    if ((blob as Partial<Blob>).arrayBuffer !== undefined) return blob.arrayBuffer();
    return new Promise((resolve) => {
      const reader = new FileReader();
      reader.onload = () => resolve(reader.result as ArrayBuffer);
      reader.readAsArrayBuffer(blob);
    });
  }

  function contentsOf(value: unknown): BlobContents | undefined {
    if (!(value instanceof Blob) && !BLOB_TAG.test(Object.prototype.toString.call(value))) return undefined;
    let bytes: Uint8Array | undefined;
    loop.holdFor(read(value as Blob).then((buffer) => (bytes = new Uint8Array(buffer))));
    return {
      type: (value as Blob).type,
      get bytes() {
        if (bytes !== undefined) return bytes;
        throw new TypeError('exact-gl/globals cannot read this Blob at once. Pass its arrayBuffer() in its place.');
      },
    };
  }

  useForeignBlobs(realm, { contentsOf, create: (bytes, type) => new Blob([bytes as BlobPart], { type }) });

  // jsdom's `URL` has neither function.
  const { createObjectURL, revokeObjectURL } = originalsOf(URL);
  Object.assign(URL, {
    createObjectURL(blob: Blob): string {
      if (createObjectURL === undefined) return realm.global.URL.createObjectURL(blob);
      const url = createObjectURL.call(URL, blob);
      const contents = blobContents(blob);
      if (contents !== undefined) site.adoptObjectUrl(url, contents);
      return url;
    },
    revokeObjectURL(url: string): void {
      revokeObjectURL?.call(URL, url);
      site.revokeObjectUrl(`${url}`);
    },
  });
}
