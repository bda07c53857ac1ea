// A queued draw reads copies of its uniform blocks. Draws share a copy for as long as its buffer stays the same.
import type { BufferRange } from '../../core/descriptions/draw.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import type { Arena } from './arena.ts';
import type { Heap } from './heap.ts';

export class BlockCopies {
  /** The last copy of a part of each buffer. */
  private readonly latest = new Map<Resource, { offset: number; bytes: number; address: number }>();

  constructor(
    private readonly heap: Heap,
    private readonly arena: Arena,
  ) {}

  copyOf({ buffer, offset }: BufferRange, bytes: number): number {
    const copy = this.latest.get(buffer);
    if (copy !== undefined && copy.offset === offset && copy.bytes >= bytes) return copy.address;
    const address = this.arena.allocate(bytes);
    this.heap.u8.copyWithin(address, buffer.address + offset, buffer.address + offset + bytes);
    this.latest.set(buffer, { offset, bytes, address });
    return address;
  }

  invalidate(buffer: Resource): void {
    this.latest.delete(buffer);
  }

  /** Call when the arena is reset, or when any buffer may have changed. */
  clear(): void {
    if (this.latest.size > 0) this.latest.clear();
  }
}
