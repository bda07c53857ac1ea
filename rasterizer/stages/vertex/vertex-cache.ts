// The post-transform cache. It gives each distinct index a slot, so that a shared vertex is shaded once.

/** Indices this far apart evict each other, which costs another run of the shader and nothing else. */
const MAX_TABLE_SIZE = 1 << 22;

export class VertexCache {
  /** Slots in use. They are handed out in order. */
  size = 0;
  /** By slot: the vertex's index. */
  indices = new Uint32Array(0);
  /** By index: its slot. An entry counts only if that slot is in use and agrees, so the table is never cleared. */
  private slots = new Int32Array(1);

  /** Forgets every vertex, and gets ready for indices that differ by less than `range`. */
  reset(range: number): void {
    this.size = 0;
    let length = this.slots.length;
    while (length < range && length < MAX_TABLE_SIZE) length *= 2;
    if (length > this.slots.length) this.slots = new Int32Array(length);
  }

  /** Replaces each of the first `count` indices by its slot. Slots from the old size up still need shading. */
  assign(list: Uint32Array, count: number): void {
    this.reserve(this.size + count);
    const { slots, indices } = this;
    const wrap = slots.length - 1;
    let { size } = this;
    for (let i = 0; i < count; i++) {
      const index = list[i];
      let slot = slots[index & wrap];
      if (slot >= size || indices[slot] !== index) {
        slot = slots[index & wrap] = size++;
        indices[slot] = index;
      }
      list[i] = slot;
    }
    this.size = size;
  }

  private reserve(size: number): void {
    if (size <= this.indices.length) return;
    const { indices } = this;
    (this.indices = new Uint32Array(2 * size)).set(indices);
  }
}
