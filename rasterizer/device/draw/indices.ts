// Reads an index buffer in place, and remembers the largest index of each range that has been drawn.
import type { IndexSource } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import type { Heap } from '../memory/heap.ts';

const INDEX_ARRAYS: Record<number, Uint8ArrayConstructor | Uint16ArrayConstructor | Uint32ArrayConstructor> = {
  [GL.UNSIGNED_BYTE]: Uint8Array,
  [GL.UNSIGNED_SHORT]: Uint16Array,
  [GL.UNSIGNED_INT]: Uint32Array,
};

const MAX_RANGES = 4096;

export interface IndexRange {
  readonly source: Readonly<IndexSource>;
  readonly indices: Uint8Array | Uint16Array | Uint32Array;
  /** -1 for none. */
  readonly restartIndex: number;
  /** Restarts left out; -1 if nothing else is there. */
  readonly max: number;
  readonly restarts: number;
}

function scanIndices(heap: Heap, source: IndexSource, count: number): IndexRange {
  const IndexArray = INDEX_ARRAYS[source.type];
  const indices = new IndexArray(heap.memory.buffer, source.buffer.address + source.offset, count);
  const restartIndex = source.restart ? -1 >>> (32 - 8 * IndexArray.BYTES_PER_ELEMENT) : -1;
  let max = -1;
  let restarts = 0;
  for (let i = 0; i < count; i++) {
    if (indices[i] === restartIndex) restarts++;
    else if (indices[i] > max) max = indices[i];
  }
  return { source: { ...source }, indices, restartIndex, max, restarts };
}

export class IndexRanges {
  /** By buffer, and then by byte offset. */
  private byBuffer = new WeakMap<Resource, Map<number, IndexRange>>();

  constructor(private readonly heap: Heap) {}

  get(source: IndexSource, count: number): IndexRange {
    let ranges = this.byBuffer.get(source.buffer);
    if (ranges === undefined || ranges.size > MAX_RANGES) this.byBuffer.set(source.buffer, (ranges = new Map()));
    let range = ranges.get(source.offset);
    if (
      range?.indices.length !== count ||
      range.source.type !== source.type ||
      range.source.restart !== source.restart
    ) {
      ranges.set(source.offset, (range = scanIndices(this.heap, source, count)));
    }
    return range;
  }

  invalidate(buffer: Resource): void {
    this.byBuffer.delete(buffer);
  }

  invalidateAll(): void {
    this.byBuffer = new WeakMap();
  }
}
