// The heap: one block of shared Wasm memory for each context, and the allocator that divides it.
import { alignUp, type HeapViews, viewsOf } from '../state/layout.ts';
import { OutOfMemoryError, type Resource } from '../state/resources.ts';
import { TABLES } from '../state/tables.ts';
import { createMemory, MAX_PAGES, PAGE_SIZE } from '../wasm/index.ts';
import { reportMemory } from './collector.ts';

const ALIGNMENT = 64;
/** Generated code loads whole vectors, which can reach this far past a block. */
const OVERREAD = 16;
const INITIAL_PAGES = 64;

/** The memory of a retired heap, if it is no larger than this, serves the next one, which is quicker than new pages. */
const MAX_SPARE_BYTES = 128 << 20;

const spare: { memory: WebAssembly.Memory; fresh: number }[] = [];

function footprint(size: number): number {
  return alignUp(size + OVERREAD, ALIGNMENT);
}

/** The views are replaced when the heap grows. Old ones stay valid, but end where the heap used to. */
export class Heap implements HeapViews {
  private readonly inherited = spare.pop();
  readonly memory = this.inherited?.memory ?? createMemory(INITIAL_PAGES);
  u8 = new Uint8Array(this.memory.buffer);
  i32 = new Int32Array(this.memory.buffer);
  f32 = new Float32Array(this.memory.buffer);
  f64 = new Float64Array(this.memory.buffer);

  /** In the order of their addresses, and never touching. The tables come before them all. */
  private readonly gaps = [{ start: alignUp(TABLES.size, ALIGNMENT), end: MAX_PAGES * PAGE_SIZE }];
  /** Memory from here up has never been given out, so it is still zero. */
  private fresh = this.inherited?.fresh ?? 0;
  private isRetired = false;

  /**
   * Gives the first gap that is large enough, short of the heap's last `reserve` bytes.
   * Pages that are never written cost no real memory.
   */
  allocate(size: number, contents: 'zeroed' | 'any', reserve = 0): Resource {
    const ceiling = MAX_PAGES * PAGE_SIZE - reserve;
    const index = this.gaps.findIndex(({ start, end }) => Math.min(end, ceiling) - start >= footprint(size));
    if (index < 0) throw new OutOfMemoryError(`${size} more bytes do not fit in a context's 2 GiB.`);
    const gap = this.gaps[index];
    const address = gap.start;
    const end = address + footprint(size);
    this.growTo(end);
    gap.start = end;
    if (gap.start === gap.end) this.gaps.splice(index, 1);
    if (contents === 'zeroed' && address < this.fresh) this.u8.fill(0, address, Math.min(end, this.fresh));
    if (end > this.fresh) reportMemory(end - this.fresh);
    this.fresh = Math.max(this.fresh, end);
    return { address, size, lastUse: -1 };
  }

  free({ address, size }: Resource): void {
    const { gaps } = this;
    if (this.isRetired) return;
    const gap = { start: address, end: address + footprint(size) };
    let index = gaps.findIndex(({ start }) => start > address);
    if (index < 0) index = gaps.length;
    if (gaps[index]?.start === gap.end) gap.end = gaps.splice(index, 1)[0].end;
    if (gaps[index - 1]?.end === gap.start) gaps[index - 1].end = gap.end;
    else gaps.splice(index, 0, gap);
  }

  /** Afterwards this heap is empty and has no room, so it cannot reach what the next one keeps in the memory. */
  retire(): void {
    if (this.u8.length <= MAX_SPARE_BYTES) spare[0] = { memory: this.memory, fresh: this.fresh };
    this.gaps.length = 0;
    this.isRetired = true;
    Object.assign(this, viewsOf(new ArrayBuffer(0)));
  }

  private growTo(end: number): void {
    if (end <= this.u8.length) return;
    const pages = Math.min(Math.ceil(Math.max(end, 2 * this.u8.length) / PAGE_SIZE), MAX_PAGES);
    try {
      this.memory.grow(pages - this.u8.length / PAGE_SIZE);
    } catch (cause) {
      throw new OutOfMemoryError(`The system refused to grow the heap to ${pages * PAGE_SIZE} bytes.`, { cause });
    }
    Object.assign(this, viewsOf(this.memory.buffer));
  }
}
