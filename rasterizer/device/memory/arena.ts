// Memory for what queued draws leave behind, their records and shaded vertices, which is all given back at once.
import { alignUp } from '../../core/layouts/layout.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import type { Heap } from './heap.ts';

const BLOCK_SIZE = 1 << 20;

export class Arena {
  /** Bytes given out since the last reset. */
  used = 0;
  private readonly blocks: Resource[] = [];
  private next = 0;
  private end = 0;

  constructor(private readonly heap: Heap) {}

  /** Returns an address that is aligned to 16 bytes. */
  allocate(bytes: number): number {
    const size = alignUp(bytes, 16);
    if (this.next + size > this.end) {
      const block = this.heap.allocate(Math.max(size, BLOCK_SIZE), 'any');
      this.blocks.push(block);
      this.next = block.address;
      this.end = block.address + block.size;
    }
    this.used += size;
    return (this.next += size) - size;
  }

  reset(): void {
    for (const block of this.blocks.splice(0)) this.heap.free(block);
    this.used = this.next = this.end = 0;
  }
}
