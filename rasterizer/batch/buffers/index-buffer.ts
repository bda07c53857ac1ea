// Indices in the smallest type that holds them, with the range of vertices that they name.
import { BatchError, checkWhole } from '../errors.ts';
import { narrow, rangeOf, RESTART, restartOf, widen, type IndexArray, type IndexRange } from './indices.ts';
import { SharedBuffer, STORAGE } from './shared-buffer.ts';
import { bytesOf, Storage } from './storage.ts';

const TYPES = { 1: 'u8', 2: 'u16', 4: 'u32' } as const;

export class IndexBuffer extends SharedBuffer {
  readonly name: string;
  readonly length: number;
  readonly type: 'u8' | 'u16' | 'u32';
  /** A view of the storage's copy. */
  #indices: IndexArray;
  /** Null after a write, until it is next needed. */
  #range: IndexRange | undefined | null = null;

  constructor(indices: ArrayLike<number>, { name = 'indices' }: { name?: string } = {}) {
    const label = `index buffer "${name}"`;
    const narrowed = narrow(widen(indices, label));
    const storage = new Storage(label, 'ELEMENT_ARRAY_BUFFER', 'static');
    super(storage);
    storage.reallocate(narrowed.byteLength, 0);
    storage.write(0, bytesOf(narrowed, label));
    this.name = name;
    this.length = narrowed.length;
    this.type = TYPES[narrowed.BYTES_PER_ELEMENT as 1 | 2 | 4];
    this.#indices = new (narrowed.constructor as Uint8ArrayConstructor)(storage.read(0, storage.size).buffer);
  }

  /** The lowest and highest index, restarts aside. Undefined if there is none. */
  get range(): IndexRange | undefined {
    void this[STORAGE];
    if (this.#range === null) this.#range = rangeOf(this.#indices);
    return this.#range;
  }

  /** A copy, in the buffer's type. */
  read(first = 0, count = Math.max(this.length - first, 0)): IndexArray {
    this.#checkRange('read', first, count);
    return this.#indices.slice(first, first + count);
  }

  /** Replaces indices from `first` on. The type stays, so the new ones must fit it. */
  write(indices: ArrayLike<number>, first = 0): this {
    const storage = this[STORAGE];
    const wide = widen(indices, storage.label);
    this.#checkRange('write to', first, wide.length);
    for (const index of wide) {
      if (index !== RESTART) checkWhole(`An index for ${storage.label}`, index, 0, restartOf(this.#indices) - 1);
    }
    const size = this.#indices.BYTES_PER_ELEMENT;
    storage.edit(first * size, (first + wide.length) * size);
    this.#indices.set(wide, first);
    this.#range = null;
    return this;
  }

  override release(): void {
    super.release();
    if (this.references === 0) this.#indices = new Uint8Array(0);
  }

  #checkRange(action: string, first: number, count: number): void {
    const { label } = this[STORAGE];
    if (first >>> 0 === first && count >>> 0 === count && first + count <= this.length) return;
    throw new BatchError(
      `Cannot ${action} ${label}: ${count} indices from ${first} on are out of range, as it has ${this.length}.`,
    );
  }
}
