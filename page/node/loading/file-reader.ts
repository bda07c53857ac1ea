// `FileReader`, and the workers' `FileReaderSync`.
import { defineEventHandlers } from '../realm/expose.ts';
import type { Realm } from '../realm/realm.ts';
import { type BlobContents, blobContents } from './blob.ts';
import { defineStates, fireProgress, PROGRESS_EVENTS } from './progress.ts';
import { decodeText } from './text.ts';

const [EMPTY, LOADING, DONE] = [0, 1, 2];

type Reading = (contents: BlobContents, realm: Realm, encoding?: string) => string | ArrayBuffer;

const READINGS: Record<string, Reading> = {
  readAsArrayBuffer: ({ bytes }, realm) => realm.arrayBufferOf(bytes),
  readAsBinaryString: ({ bytes }) => Buffer.from(bytes).toString('latin1'),
  readAsDataURL: ({ bytes, type }) =>
    `data:${type || 'application/octet-stream'};base64,${Buffer.from(bytes).toString('base64')}`,
  readAsText: (contents, _, encoding) =>
    encoding === undefined ? decodeText(contents) : decodeText({ ...contents, type: '' }, `${encoding}`),
};

export function installFileReaders(realm: Realm): void {
  class FileReader extends realm.EventTarget {
    #state = EMPTY;
    #result: string | ArrayBuffer | null = null;
    /** Counts the reads that have started or were aborted, so that the tasks of an old one do nothing. */
    #generation = 0;

    static {
      defineReadings(realm, this.prototype, (reader, size, read) => reader.#start(size, read));
    }

    get readyState(): number {
      return this.#state;
    }

    get result(): string | ArrayBuffer | null {
      return this.#result;
    }

    /** A blob is in memory, so reading it cannot fail. */
    get error(): null {
      return null;
    }

    abort(): void {
      this.#result = null;
      if (this.#state !== LOADING) return;
      this.#generation++;
      this.#end('abort', 0);
    }

    #start(size: number, read: () => string | ArrayBuffer): void {
      if (this.#state === LOADING) throw realm.error('InvalidStateError', 'The FileReader is already reading.');
      this.#state = LOADING;
      this.#result = null;
      const generation = ++this.#generation;
      const step = (run: () => void): void =>
        realm.queueTask('a FileReader', () => generation === this.#generation && run());
      step(() => fireProgress(realm, this, 'loadstart', 0, size));
      if (size > 0) step(() => fireProgress(realm, this, 'progress', size));
      step(() => {
        this.#result = read();
        this.#end('load', size);
      });
    }

    #end(type: string, loaded: number): void {
      this.#state = DONE;
      fireProgress(realm, this, type, loaded);
      // A listener may have started the next read.
      if (this.#state !== LOADING) fireProgress(realm, this, 'loadend', loaded);
    }
  }

  defineEventHandlers(FileReader.prototype, ...PROGRESS_EVENTS);
  defineStates(FileReader, 'EMPTY', 'LOADING', 'DONE');
  realm.define({ FileReader });
  if (realm.isWindow) return;
  class FileReaderSync {}
  defineReadings(realm, FileReaderSync.prototype, (_reader, _size, read) => read());
  realm.define({ FileReaderSync });
}

/** Adds the four `readAs` methods. Each checks its argument, and leaves it to `start` when to read. */
function defineReadings<Reader extends object>(
  realm: Realm,
  prototype: Reader,
  start: (reader: Reader, size: number, read: () => string | ArrayBuffer) => unknown,
): void {
  for (const [name, reading] of Object.entries(READINGS)) {
    Object.assign(prototype, {
      [name](this: Reader, blob: unknown, encoding?: string): unknown {
        const contents = blobContents(blob);
        if (contents === undefined) throw realm.error('TypeError', `${name} needs a Blob or a File.`);
        return start(this, (blob as Blob).size, () => reading(contents, realm, encoding));
      },
    });
  }
}
