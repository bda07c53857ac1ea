// A pass: primitives that are binned and drawn together. They lie in segments, in the order in which they were drawn.
import { PRIMITIVE, TILE_SIZE } from '../../core/layouts/records.ts';
import { PrimitiveBuffer } from '../../stages/primitive/primitive-buffer.ts';
import { Binner } from '../../stages/raster/bin.ts';
import { Arena } from '../memory/arena.ts';
import type { Heap } from '../memory/heap.ts';
import type { JobRunner } from './job-runner.ts';
import { SEGMENT_BYTES } from './jobs.ts';

const RECORD_WORDS = PRIMITIVE.size >> 2;

/** Fewer tiles are cut into bands: threads can share those, and between short calls V8 can swap in optimised code. */
const FEW_TILES = 12;

export class Pass {
  readonly arena: Arena;
  /** The first word of each closed segment, and the word after its last primitive. */
  private readonly segments: [start: number, end: number][] = [];
  private closedWords = 0;
  private open: PrimitiveBuffer | null = null;

  constructor(
    private readonly heap: Heap,
    private readonly jobRunner: JobRunner,
  ) {
    this.arena = new Arena(heap);
  }

  get primitives(): number {
    return (this.closedWords + (this.open === null ? 0 : this.open.end - this.open.start)) / RECORD_WORDS;
  }

  /** The last segment, which has room for one more primitive with vertices of this many words. */
  buffer(vertexWords: number): PrimitiveBuffer {
    if (this.open !== null) {
      this.open.vertexWords = vertexWords;
      if (!this.open.isFull) return this.open;
    }
    this.close();
    const start = this.arena.allocate(SEGMENT_BYTES) >> 2;
    return (this.open = new PrimitiveBuffer(this.jobRunner.threadState.geometry, start, SEGMENT_BYTES >> 2));
  }

  /** Appends a segment that was filled elsewhere in this pass's arena. */
  append(start: number, end: number): void {
    this.close();
    this.segments.push([start, end]);
    this.closedWords += end - start;
  }

  /** Bins the primitives and starts the job that draws the tiles. */
  start(width: number, height: number): void {
    this.close();
    const binner = new Binner(Math.ceil(width / TILE_SIZE), Math.ceil(height / TILE_SIZE));
    for (const [start, end] of this.segments) {
      for (let next = binner.add(this.heap.i32, start, end); next < end; next = binner.add(this.heap.i32, next, end)) {
        this.startBins(binner);
        this.jobRunner.finishTiles();
      }
    }
    this.startBins(binner);
  }

  /** Its tiles must be finished. */
  reset(): void {
    this.arena.reset();
    this.segments.length = this.closedWords = 0;
    this.open = null;
  }

  private startBins(binner: Binner): void {
    const { columns, tileCount, entryCount } = binner;
    const [starts, tiles, entries] = [tileCount + 1, tileCount, entryCount].map((words) =>
      this.arena.allocate(4 * words),
    );
    const { i32 } = this.heap;
    binner.sort(i32, starts >> 2, entries >> 2);
    let busy = 0;
    for (let tile = 0, at = starts >> 2; tile < tileCount; tile++, at++) {
      if (i32[at] !== i32[at + 1]) i32[(tiles >> 2) + busy++] = tile;
    }
    const bands = busy < FEW_TILES ? 8 : 1;
    this.jobRunner.startTiles({ kind: 'tiles', tiles, bands, starts, columns }, busy * bands);
  }

  private close(): void {
    const { open } = this;
    this.open = null;
    if (open !== null) this.append(open.start, open.end);
  }
}
