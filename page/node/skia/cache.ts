// Keeps the most recently used objects in WebAssembly's memory, within a budget. Whatever is kept there can be made
// again from JavaScript's memory, so nothing waits for the garbage collector to free it.

/** Even the smallest object counts as this many bytes, which limits their number too. */
const LEAST_BYTES = 64 * 1024;

const caches: { releaseAll(): void }[] = [];

/** Pages that are still open lose nothing by it. */
export function releaseCaches(): void {
  for (const cache of caches) cache.releaseAll();
}

export class WasmCache<Key, Value> {
  /** The least recently used comes first. */
  readonly #entries = new Map<Key, { value: Value; bytes: number }>();
  #bytes = 0;

  /** One object may exceed the budget, and then is the only one kept. */
  constructor(
    private readonly budget: number,
    private readonly free: (value: Value, key: Key) => void,
  ) {
    caches.push(this);
  }

  /** The result is valid until the next call. */
  use(key: Key, size: number, make: () => Value): Value {
    let entry = this.#entries.get(key);
    if (entry === undefined) {
      const bytes = Math.max(size, LEAST_BYTES);
      for (const oldest of this.#entries.keys()) {
        if (this.#bytes + bytes <= this.budget) break;
        this.release(oldest);
      }
      entry = { value: make(), bytes };
      this.#bytes += bytes;
    }
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  peek(key: Key): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  release(key: Key): void {
    const entry = this.#entries.get(key);
    if (entry === undefined) return;
    this.#entries.delete(key);
    this.#bytes -= entry.bytes;
    this.free(entry.value, key);
  }

  releaseAll(): void {
    for (const key of this.#entries.keys()) this.release(key);
  }
}
