// What vertex and index buffers have in common: storage that lasts while anything holds a reference to it.
import { BatchError } from '../errors.ts';
import type { Storage } from './storage.ts';

/** The key by which this layer reaches a buffer's storage. It is not public. */
export const STORAGE = Symbol('storage');

export abstract class SharedBuffer {
  readonly #storage: Storage;
  #references = 1;

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  get [STORAGE](): Storage {
    if (this.#references === 0) throw new BatchError(`Cannot use ${this.#storage.label}: it has been released.`);
    return this.#storage;
  }

  /** Whoever makes a buffer holds one reference, and so does each batch that uses it. */
  get references(): number {
    return this.#references;
  }

  retain(): this {
    void this[STORAGE];
    this.#references++;
    return this;
  }

  /** The last release frees the memory on both sides. */
  release(): void {
    const storage = this[STORAGE];
    if (--this.#references === 0) storage.free();
  }
}
