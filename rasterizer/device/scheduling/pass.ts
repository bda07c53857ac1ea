// A pass: primitives that are binned and drawn together. They lie in segments, in the order in which they were drawn.
import type { RenderTarget } from '../../core/descriptions/draw.ts';
import { PRIMITIVE } from '../../core/layouts/records.ts';
import { PrimitiveBuffer } from '../../stages/primitive/primitive-buffer.ts';
import { Arena } from '../memory/arena.ts';
import type { Heap } from '../memory/heap.ts';
import { Binner } from './binner.ts';
import type { JobRunner } from './job-runner.ts';
import { SEGMENT_BYTES } from './jobs.ts';

const RECORD_WORDS = PRIMITIVE.size >> 2;

/**
 * Tiles are cut into bands of rows until each thread has this many tasks. Threads then finish at nearly the same time,
 * and between short calls V8 can swap in optimised code.
 */
const TASKS_FOR_EACH_THREAD = 8;
const MAX_BANDS = 8;

export class Pass {
  readonly arena: Arena;
  /** The first word of each closed segment, and the word after its last primitive. */
  private readonly segments: { start: number; end: number }[] = [];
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
    this.segments.push({ start, end });
    this.closedWords += end - start;
  }

  /** Bins the primitives, waits for the tiles of the pass before, and starts the job that draws its own. */
  start(target: RenderTarget, isCounted: boolean): void {
    this.close();
    const binner = new Binner(this.heap, this.arena, this.jobRunner, this.primitives, target);
    for (const { start, end } of this.segments) {
      for (let next = binner.add(start, end); next < end; next = binner.add(next, end))
        this.startTiles(binner, isCounted);
    }
    this.startTiles(binner, isCounted);
  }

  /** Its tiles must be finished. */
  reset(): void {
    this.arena.reset();
    this.segments.length = this.closedWords = 0;
    this.open = null;
  }

  private startTiles(binner: Binner, isCounted: boolean): void {
    const { jobRunner } = this;
    const { lists, count } = binner.sort();
    let bands = 1;
    while (bands < MAX_BANDS && count * bands < TASKS_FOR_EACH_THREAD * jobRunner.maxThreads) bands *= 2;
    jobRunner.finishTiles();
    jobRunner.startTiles({ kind: 'tiles', lists, bands, columns: binner.columns, isCounted }, count * bands);
  }

  private close(): void {
    const { open } = this;
    this.open = null;
    if (open !== null) this.append(open.start, open.end);
  }
}
