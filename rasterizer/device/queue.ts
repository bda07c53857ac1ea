// The queue of primitives that wait to be drawn into one render target. Drawing them tile by tile keeps each tile's
// pixels in the cache while all of its primitives pass over it.
import { binPrimitives, MAX_BIN_ENTRIES } from '../geometry/bin.ts';
import { PrimitiveBuffer } from '../geometry/primitive-buffer.ts';
import type { Attachment, RenderTarget } from '../state/draw.ts';
import { PRIMITIVE, TILE_SIZE } from '../state/records.ts';
import type { Resource } from '../state/resources.ts';
import type { PipelineStatistics } from '../state/statistics.ts';
import type { Routine } from '../wasm/index.ts';
import { Arena } from './arena.ts';
import type { Heap } from './heap.ts';
import { Thread } from './thread.ts';

const PRIMITIVE_BYTES = 1 << 20;
/** Between draws and instances, the queue is flushed once the arena holds this much. */
const ARENA_BYTES = 4 << 20;
const DRAW_FIELD = PRIMITIVE.draw >> 2;

function sameAttachment(a: Attachment | null, b: Attachment | null): boolean {
  return a?.image === b?.image && a?.layer === b?.layer;
}

function sameTarget(a: RenderTarget, b: RenderTarget): boolean {
  if (a.colors.length !== b.colors.length) return false;
  for (let i = 0; i < a.colors.length; i++) if (!sameAttachment(a.colors[i], b.colors[i])) return false;
  return (
    sameAttachment(a.depth, b.depth) &&
    sameAttachment(a.stencil, b.stencil) &&
    a.width === b.width &&
    a.height === b.height
  );
}

export class Queue {
  readonly primitives: PrimitiveBuffer;
  readonly arena: Arena;
  readonly thread: Thread;
  readonly totals: PipelineStatistics = {
    verticesShaded: 0,
    primitivesAssembled: 0,
    primitivesClipped: 0,
    primitivesCulled: 0,
    fragmentsShaded: 0,
    samplesPassed: 0,
  };

  private target: RenderTarget | null = null;
  private readonly binEntries: Resource;
  private readonly routines: Routine[] = [];
  /** Counts flushes. A resource whose `lastUse` equals it is needed by a primitive in the queue. */
  private frame = 0;
  private readonly released: Resource[] = [];

  constructor(readonly heap: Heap) {
    this.primitives = new PrimitiveBuffer(
      heap,
      heap.allocate(PRIMITIVE_BYTES, 'any').address >> 2,
      PRIMITIVE_BYTES >> 2,
    );
    this.binEntries = heap.allocate(4 * MAX_BIN_ENTRIES, 'any');
    this.arena = new Arena(heap);
    this.thread = new Thread(heap);
  }

  get isOverdue(): boolean {
    return this.arena.used > ARENA_BYTES;
  }

  /** Call before a draw or a clear. A change of target flushes, so a texture is complete before it is sampled. */
  begin(target: RenderTarget): void {
    const changed = this.target === null || !sameTarget(this.target, target);
    if (changed || this.isOverdue) this.flush();
    if (changed) this.target = { ...target, ...copyAttachments(target) };
    for (const attachment of target.colors) if (attachment !== null) this.use(attachment.image);
    const depthStencil = target.depth ?? target.stencil;
    if (depthStencil !== null) this.use(depthStencil.image);
  }

  use(resource: Resource): void {
    resource.lastUse = this.frame;
  }

  /** Makes the record of a draw or a clear, and names it in the primitives that are added from now on. */
  addRecord(routine: Routine, bytes: number): number {
    const address = this.arena.allocate(bytes);
    if (this.routines.at(-1) !== routine) this.routines.push(routine);
    this.heap.i32[address >> 2] = this.routines.length - 1;
    return (this.primitives.drawAddress = address);
  }

  waitFor(resource: Resource): void {
    if (resource.lastUse === this.frame) this.flush();
  }

  release(resource: Resource): void {
    if (resource.lastUse === this.frame) this.released.push(resource);
    else this.heap.free(resource);
  }

  /** Draws every primitive, and then frees what only they needed. */
  flush(): void {
    this.drawPrimitives();
    this.arena.reset();
    this.routines.length = 0;
    for (const resource of this.released.splice(0)) this.heap.free(resource);
    this.frame++;
  }

  /** Empties the primitive buffer. Records and vertices stay, so a draw can go on. */
  drawPrimitives(): void {
    const { heap, primitives, target } = this;
    if (target === null || primitives.end === primitives.start) return;
    const columns = Math.ceil(target.width / TILE_SIZE);
    const rows = Math.ceil(target.height / TILE_SIZE);
    const starts = this.arena.allocate(4 * (columns * rows + 1)) >> 2;
    const bins = { columns, rows, starts, entries: this.binEntries.address >> 2 };
    for (let next = primitives.start; next < primitives.end;) {
      next = binPrimitives(heap.i32, next, primitives.end, bins);
      for (let tile = 0; tile < columns * rows; tile++) {
        const x = (tile % columns) * TILE_SIZE;
        const y = Math.floor(tile / columns) * TILE_SIZE;
        this.drawTile(heap.i32[starts + tile], heap.i32[starts + tile + 1], x, y);
      }
    }
    primitives.reset();
  }

  /** Each call of a routine handles one draw's run of the list. */
  private drawTile(first: number, last: number, x: number, y: number): void {
    const { routines, thread } = this;
    const { i32 } = this.heap;
    for (let entry = first; entry < last;) {
      const record = i32[(i32[entry >> 2] >> 2) + DRAW_FIELD];
      entry = routines[i32[record >> 2]](entry, last, x, y, thread.address);
      thread.check();
    }
    thread.collect(this.totals);
  }
}

function copyAttachments({ colors, depth, stencil }: RenderTarget): Pick<RenderTarget, 'colors' | 'depth' | 'stencil'> {
  const copy = (attachment: Attachment | null): Attachment | null => (attachment === null ? null : { ...attachment });
  return { colors: colors.map(copy), depth: copy(depth), stencil: copy(stencil) };
}
