// Gives the binning routines their memory, and runs them.
import { TILE_LIST, TILE_SIZE } from '../../core/layouts/records.ts';
import { BINS, buildPairRoutine, buildSortRoutine, PAIR_BYTES } from '../../stages/raster/bin.ts';
import type { Arena } from '../memory/arena.ts';
import type { Heap } from '../memory/heap.ts';
import type { JobRunner } from './job-runner.ts';

/** It is more than the tiles of the largest image, so any one primitive fits. */
const MAX_PAIRS = 1 << 18;

export class Binner {
  readonly columns: number;
  private readonly tileCount: number;
  private readonly bins: number;

  /** For so many primitives, on a target of this size. */
  constructor(
    private readonly heap: Heap,
    private readonly arena: Arena,
    private readonly jobRunner: JobRunner,
    primitives: number,
    { width, height }: { readonly width: number; readonly height: number },
  ) {
    this.columns = Math.ceil(width / TILE_SIZE);
    const tileCount = (this.tileCount = this.columns * Math.ceil(height / TILE_SIZE));
    const pairBytes = Math.min(primitives * tileCount, MAX_PAIRS) * PAIR_BYTES;
    const bins = (this.bins = arena.allocate(BINS.size + 4 * tileCount + pairBytes));
    const sizes = bins + BINS.size;
    const pairs = sizes + 4 * tileCount;
    const { i32 } = heap;
    i32[(bins + BINS.columns) >> 2] = this.columns;
    i32[(bins + BINS.tileCount) >> 2] = tileCount;
    i32[(bins + BINS.sizes) >> 2] = sizes;
    i32[(bins + BINS.pairs) >> 2] = i32[(bins + BINS.nextPair) >> 2] = pairs;
    i32[(bins + BINS.pairsEnd) >> 2] = pairs + pairBytes;
    i32.fill(0, sizes >> 2, pairs >> 2);
  }

  /** Takes the records from word `from` to `to`, or as many as fit, and returns where it stopped. */
  add(from: number, to: number): number {
    return this.jobRunner.fixedRoutine('pair', buildPairRoutine).run(this.bins, from << 2, to << 2) >> 2;
  }

  /** Gives the address and the number of the TILE_LIST records of the tiles that have primitives, and starts afresh. */
  sort(): { lists: number; count: number } {
    const { bins, arena } = this;
    const { i32 } = this.heap;
    const pairs = (i32[(bins + BINS.nextPair) >> 2] - i32[(bins + BINS.pairs) >> 2]) / PAIR_BYTES;
    const lists = arena.allocate(this.tileCount * TILE_LIST.size);
    const { run } = this.jobRunner.fixedRoutine('sort', buildSortRoutine);
    return { lists, count: pairs === 0 ? 0 : run(bins, lists, arena.allocate(4 * pairs)) };
  }
}
