// The heap: one block of shared Wasm memory for each context, and the allocator that divides it.
import { createMemory, MAX_PAGES, PAGE_SIZE } from '../../compiler/wasm/index.ts';
import { alignUp, type HeapViews, viewsOf } from '../../core/layouts/layout.ts';
import { FragmentationError, OutOfMemoryError, type Resource } from '../../core/layouts/resources.ts';
import { TABLES } from '../../core/layouts/tables.ts';
import { reportMemory } from './gc-pressure.ts';

const ALIGNMENT = 64;
/** Generated code loads whole vectors, which can reach this far past a block. */
const OVERREAD = 16;
const INITIAL_PAGES = 64;
const CAPACITY = MAX_PAGES * PAGE_SIZE;

/** The memory of a retired heap, if it is no larger than this, serves the next one, which is quicker than new pages. */
const MAX_RECYCLED_BYTES = 128 << 20;

/** A block is not copied to close a gap that is less than this share of its size. */
const MIN_MOVE_RATIO = 1 / 4096;

const recycled: { memory: WebAssembly.Memory; highWaterMark: number }[] = [];

export interface Allocation {
  readonly block: Resource;
  /** This many bytes at its start have been given out before. The rest is zero. */
  readonly staleBytes: number;
}

function footprint(size: number): number {
  return alignUp(size + OVERREAD, ALIGNMENT);
}

/** Where it can, V8 leaves bounds checks to the processor, and for that reserves 8 to 10 GiB of addresses. */
function reserveMemory(): WebAssembly.Memory {
  try {
    return createMemory(INITIAL_PAGES);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    const advice =
      'The system refused the address space for its memory, which is up to 10 GiB. If `ulimit -v` limits that, ' +
      'raise the limit or run Node with --disable-wasm-trap-handler. Otherwise destroy the contexts that are done.';
    throw new OutOfMemoryError(advice, { cause });
  }
}

/** The views are replaced when the heap grows. Old ones stay valid, but end where the heap used to. */
export class Heap implements HeapViews {
  private readonly reused = recycled.pop();
  readonly memory = this.reused?.memory ?? reserveMemory();
  u8 = new Uint8Array(this.memory.buffer);
  i32 = new Int32Array(this.memory.buffer);
  f32 = new Float32Array(this.memory.buffer);
  f64 = new Float64Array(this.memory.buffer);

  /** The blocks that were asked for with any contents: those that the device works in. */
  readonly workingBlocks = new Set<Resource>();
  /** In the order of their addresses, and never touching. The tables come before them all. */
  private readonly freeList = [{ start: alignUp(TABLES.size, ALIGNMENT), end: CAPACITY }];
  /** Memory from here up has never been given out, so it is still zero. */
  private highWaterMark = this.reused?.highWaterMark ?? 0;
  private isRetired = false;

  /** `reclaim` frees what it can, before an allocation gives up. */
  constructor(private readonly reclaim?: () => void) {}

  /**
   * Gives the first gap that is large enough, short of the heap's last `reserve` bytes.
   * Pages that are never written cost no real memory.
   */
  allocate(size: number, contents: 'zeroed' | 'any', reserve = 0): Resource {
    const { block, staleBytes } = this.allocateAsIs(size, reserve);
    if (contents === 'zeroed') this.zero(block, staleBytes);
    else this.workingBlocks.add(block);
    return block;
  }

  /** The same, for a caller that will zero the block itself. */
  allocateAsIs(size: number, reserve: number): Allocation {
    let address: number;
    try {
      address = this.takeFromFreeList(size, CAPACITY - reserve);
    } catch (error) {
      if (this.reclaim === undefined || this.isRetired || size > CAPACITY - reserve) throw error;
      this.reclaim();
      address = this.takeFromFreeList(size, CAPACITY - reserve);
    }
    const end = address + footprint(size);
    const staleBytes = Math.max(Math.min(end, this.highWaterMark) - address, 0);
    if (end > this.highWaterMark) reportMemory(end - this.highWaterMark);
    this.highWaterMark = Math.max(this.highWaterMark, end);
    return { block: { address, size, lastUse: -1 }, staleBytes };
  }

  /** From the multiple of eight at or before `start`. */
  zero({ address }: Resource, end: number, start = 0): void {
    // V8 fills shared memory an element at a time, so wide elements are quicker.
    this.f64.fill(0, (address + start) >> 3, (address + end) >> 3);
  }

  free(block: Resource): void {
    this.workingBlocks.delete(block);
    if (!this.isRetired) this.addToFreeList(block);
  }

  /** Moves these blocks down, so that the gaps between them join. Nothing may be using them. */
  compact(blocks: readonly Resource[]): void {
    for (const block of blocks.toSorted((a, b) => a.address - b.address)) {
      const from = block.address;
      const below = this.freeList.find(({ end }) => end >= from);
      if (below?.end !== from || from - below.start < block.size * MIN_MOVE_RATIO) continue;
      this.addToFreeList(block);
      block.address = this.takeFromFreeList(block.size, CAPACITY);
      this.u8.copyWithin(block.address, from, from + footprint(block.size));
    }
  }

  /** Afterwards this heap is empty and has no room, so it cannot reach what the next one keeps in the memory. */
  retire(): void {
    if (this.u8.length <= MAX_RECYCLED_BYTES) recycled[0] = { memory: this.memory, highWaterMark: this.highWaterMark };
    this.freeList.length = 0;
    this.isRetired = true;
    Object.assign(this, viewsOf(new ArrayBuffer(0)));
  }

  private addToFreeList({ address, size }: Resource): void {
    const { freeList } = this;
    const gap = { start: address, end: address + footprint(size) };
    let index = freeList.findIndex(({ start }) => start > address);
    if (index < 0) index = freeList.length;
    if (freeList[index]?.start === gap.end) gap.end = freeList.splice(index, 1)[0].end;
    if (freeList[index - 1]?.end === gap.start) freeList[index - 1].end = gap.end;
    else freeList.splice(index, 0, gap);
  }

  /** Returns the address of the block. */
  private takeFromFreeList(size: number, ceiling: number): number {
    const { freeList } = this;
    const index = freeList.findIndex(({ start, end }) => Math.min(end, ceiling) - start >= footprint(size));
    if (index < 0) {
      const room = freeList.reduce((sum, { start, end }) => sum + end - start, ceiling - CAPACITY);
      const Failure = room >= footprint(size) ? FragmentationError : OutOfMemoryError;
      throw new Failure(`${size} more bytes do not fit in a context's 2 GiB.`);
    }
    const gap = freeList[index];
    const address = gap.start;
    this.growTo(address + footprint(size));
    gap.start += footprint(size);
    if (gap.start === gap.end) freeList.splice(index, 1);
    return address;
  }

  /** The heap doubles, unless the system lets it have only what it needs. */
  private growTo(end: number, wanted = Math.max(end, 2 * this.u8.length)): void {
    if (end <= this.u8.length) return;
    const pages = Math.min(Math.ceil(wanted / PAGE_SIZE), MAX_PAGES);
    try {
      this.memory.grow(pages - this.u8.length / PAGE_SIZE);
    } catch (cause) {
      if (wanted > end) return this.growTo(end, end);
      throw new OutOfMemoryError(`The system refused to grow the heap to ${pages * PAGE_SIZE} bytes.`, { cause });
    }
    Object.assign(this, viewsOf(this.memory.buffer));
  }
}
