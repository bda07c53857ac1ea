// A thread's own memory, where routines keep their tables and report what they counted.
import { THREAD } from '../state/records.ts';
import { DeviceLostError, type Resource } from '../state/resources.ts';
import type { PipelineStatistics } from '../state/statistics.ts';
import type { Heap } from './heap.ts';

export class Thread {
  private block: Resource;

  constructor(private readonly heap: Heap) {
    this.block = heap.allocate(THREAD.size, 'zeroed');
  }

  get address(): number {
    return this.block.address;
  }

  /** The counts must have been collected. */
  reserve(bytes: number): void {
    if (bytes <= this.block.size) return;
    const larger = this.heap.allocate(bytes, 'zeroed');
    this.heap.free(this.block);
    this.block = larger;
  }

  /** Throws if the last routine gave up. */
  check(): void {
    if (this.heap.i32[(this.address + THREAD.endlessLoop) >> 2] !== 0) {
      throw new DeviceLostError('A shader used up its budget of loop iterations. Look for a loop that never ends.');
    }
  }

  /** Moves the counts, which have only 32 bits here, into the totals. */
  collect(totals: PipelineStatistics): void {
    const { i32 } = this.heap;
    const samples = (this.address + THREAD.samplesPassed) >> 2;
    const fragments = (this.address + THREAD.fragmentsShaded) >> 2;
    totals.samplesPassed += i32[samples];
    totals.fragmentsShaded += i32[fragments];
    i32[samples] = i32[fragments] = 0;
  }
}
