// Assembly and the vertex cache make the same batches of the same indices. A mesh is usually drawn many times, so its
// batches are saved as it is drawn for the second time, and last as long as its indices stay the same.
import type { SavedBatch } from './batcher.ts';
import type { IndexRange } from './indices.ts';

/** In all ranges together, which bounds the memory. */
const MAX_INDICES = 1 << 22;
/** Nothing tells of ranges that have gone. So once this many indices have been turned away, saving starts afresh. */
const MAX_REFUSED_INDICES = 64 * MAX_INDICES;

export class SavedBatches {
  private byRange = new WeakMap<IndexRange, { mode: number; batches: readonly SavedBatch[] | null }>();
  private saved = 0;
  private refused = 0;

  find(range: IndexRange, mode: number): readonly SavedBatch[] | null {
    const entry = this.byRange.get(range);
    return entry !== undefined && entry.mode === mode ? entry.batches : null;
  }

  /** Call once for each draw whose batches are not found. */
  shouldSave(range: IndexRange, mode: number): boolean {
    const { length } = range.indices;
    if (this.byRange.get(range)?.mode !== mode) {
      this.byRange.set(range, { mode, batches: null });
      return false;
    }
    if (this.saved + length <= MAX_INDICES) return true;
    if (length <= MAX_INDICES && (this.refused += length) > MAX_REFUSED_INDICES) {
      this.byRange = new WeakMap();
      this.saved = this.refused = 0;
    }
    return false;
  }

  save(range: IndexRange, mode: number, batches: readonly SavedBatch[]): void {
    this.byRange.set(range, { mode, batches });
    this.saved += range.indices.length;
  }
}
