// Cuts a draw into batches: assembles its primitives, and finds the vertices among them that are not yet shaded.
import { alignUp } from '../../core/layouts/layout.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import type { Assembler } from '../../stages/primitive/assemble.ts';
import { VertexCache } from '../../stages/vertex/vertex-cache.ts';
import type { Heap } from '../memory/heap.ts';

export const BATCH_CORNERS = 3 * 16384;

export class Batcher {
  readonly cache = new VertexCache();
  /** The current batch: its corners, and the first slot of the cache that it added. */
  corners = 0;
  firstNew = 0;
  /** In the heap, for workers to read: the slot of each corner, and the word at which each slot's vertex starts. */
  readonly slots: Uint32Array;
  records: Resource;

  constructor(private readonly heap: Heap) {
    // As the heap's first block, it never moves.
    const { address } = heap.allocate(4 * BATCH_CORNERS, 'any');
    this.slots = new Uint32Array(heap.u8.buffer, address, BATCH_CORNERS);
    this.records = heap.allocate(4 * BATCH_CORNERS, 'any');
  }

  /** The batch's new vertices, rounded up to whole vectors. */
  get vertices(): number {
    return alignUp(this.cache.size - this.firstNew, 4);
  }

  next(assembler: Assembler): void {
    this.corners = assembler.next(this.slots);
    this.firstNew = this.cache.size;
    this.cache.assign(this.slots, this.corners);
  }

  /** Lists the new vertices' indices at `list`, repeating the last, and notes that their records start at `output`. */
  writeVertexList(list: number, output: number, vertexBytes: number): void {
    const { firstNew, vertices } = this;
    const { indices, size } = this.cache;
    if (4 * size > this.records.size) this.enlargeRecords();
    const { i32 } = this.heap;
    const records = this.records.address >> 2;
    for (let i = 0; i < vertices; i++) i32[(list >> 2) + i] = indices[Math.min(firstNew + i, size - 1)];
    for (let slot = firstNew; slot < size; slot++)
      i32[records + slot] = (output + (slot - firstNew) * vertexBytes) >> 2;
  }

  private enlargeRecords(): void {
    const { heap, records } = this;
    this.records = heap.allocate(2 * records.size, 'any');
    heap.u8.copyWithin(this.records.address, records.address, records.address + records.size);
    heap.free(records);
  }
}
