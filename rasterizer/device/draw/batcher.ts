// Cuts a draw into batches: assembles its primitives, and finds the vertices among them that are not yet shaded.
import { alignUp } from '../../core/layouts/layout.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import type { Assembler } from '../../stages/primitive/assemble.ts';
import { VertexCache } from '../../stages/vertex/vertex-cache.ts';
import type { Heap } from '../memory/heap.ts';

export const BATCH_CORNERS = 3 * 16384;

/** A batch as the cache left it: the slots of its corners, and the indices of the slots from `firstNew`. */
export interface SavedBatch {
  readonly slots: Uint32Array;
  readonly firstNew: number;
  readonly indices: Uint32Array;
}

export class Batcher {
  readonly cache = new VertexCache();
  /** The current batch: its corners, the first slot of the cache that it added, and how many it added. */
  corners = 0;
  firstNew = 0;
  newCount = 0;
  /** In the heap, for workers to read: the slot of each corner, and the word at which each slot's vertex starts. */
  readonly slots: Uint32Array;
  records: Resource;
  /** The saved batch that is the current one, if it is one. */
  private restored: SavedBatch | null = null;
  /** After `nextInOrder`: how many of `slots` hold their own number, and the index of the first vertex. */
  private cornersInOrder = 0;
  private firstInOrder = 0;

  constructor(private readonly heap: Heap) {
    // As the heap's first block, it never moves.
    const { address } = heap.allocate(4 * BATCH_CORNERS, 'any');
    this.slots = new Uint32Array(heap.u8.buffer, address, BATCH_CORNERS);
    this.records = heap.allocate(4 * BATCH_CORNERS, 'any');
  }

  /** The batch's new vertices, rounded up to whole vectors. */
  get vertices(): number {
    return alignUp(this.newCount, 4);
  }

  next(assembler: Assembler): void {
    this.restored = null;
    this.cornersInOrder = 0;
    this.corners = assembler.next(this.slots);
    this.firstNew = this.cache.size;
    this.cache.assign(this.slots, this.corners);
    this.newCount = this.cache.size - this.firstNew;
  }

  /** Vertices of a list that has no indices. Each is used once, so they need no cache, and corner n is in slot n. */
  nextInOrder(first: number, count: number): void {
    for (let corner = this.cornersInOrder; corner < count; corner++) this.slots[corner] = corner;
    this.cornersInOrder = Math.max(this.cornersInOrder, count);
    this.restored = null;
    this.firstInOrder = first;
    this.firstNew = 0;
    this.corners = this.newCount = count;
  }

  /** Call after `next`. */
  save(): SavedBatch {
    const { firstNew, cache } = this;
    return { slots: this.slots.slice(0, this.corners), firstNew, indices: cache.indices.slice(firstNew, cache.size) };
  }

  restore(batch: SavedBatch): void {
    if (batch === this.restored) return;
    this.restored = batch;
    this.cornersInOrder = 0;
    this.slots.set(batch.slots);
    this.corners = batch.slots.length;
    this.firstNew = batch.firstNew;
    this.newCount = batch.indices.length;
  }

  /** Lists the new vertices' indices at `list`, repeating the last, and notes that their records start at `output`. */
  writeVertexList(list: number, output: number, vertexBytes: number): void {
    const { firstNew, newCount, vertices, restored, firstInOrder, cache } = this;
    if (4 * (firstNew + newCount) > this.records.size) this.enlargeRecords();
    const { i32 } = this.heap;
    const to = list >> 2;
    if (this.cornersInOrder > 0) for (let i = 0; i < newCount; i++) i32[to + i] = firstInOrder + i;
    else if (restored !== null) for (let i = 0; i < newCount; i++) i32[to + i] = restored.indices[i];
    else for (let i = 0; i < newCount; i++) i32[to + i] = cache.indices[firstNew + i];
    for (let i = newCount; i < vertices; i++) i32[to + i] = i32[to + newCount - 1];
    const records = (this.records.address >> 2) + firstNew;
    for (let i = 0; i < newCount; i++) i32[records + i] = (output + i * vertexBytes) >> 2;
  }

  private enlargeRecords(): void {
    const { heap, records } = this;
    this.records = heap.allocate(2 * records.size, 'any');
    heap.u8.copyWithin(this.records.address, records.address, records.address + records.size);
    heap.free(records);
  }
}
