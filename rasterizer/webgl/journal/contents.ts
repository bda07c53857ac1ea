// What a buffer or an image held when a draw read it. Nothing is copied until it changes, and then only what changes.
import type { Resource } from '../../core/layouts/resources.ts';

export class Contents {
  /** The latest frame in which this, or an earlier state of the resource, was read. */
  frame = 0;
  /** Once the resource has changed: the bytes that were replaced, and the state that followed. */
  private undo: { start: number; bytes: Uint8Array; later: Contents | null } | 'lost' | null = null;

  constructor(
    readonly resource: Resource,
    private readonly readNow: (resource: Resource) => Uint8Array,
  ) {}

  /** `old` is about to be overwritten, from `start`. Returns the state that follows. */
  change(start: number, old: Uint8Array): Contents | null {
    const isWhole = old.length === this.resource.size;
    const later = isWhole ? null : Object.assign(new Contents(this.resource, this.readNow), { frame: this.frame });
    this.undo = { start, bytes: old.slice(), later };
    return later;
  }

  /** The resource changes, and what it held is not kept. */
  lose(): void {
    this.undo = 'lost';
  }

  /** Null if they were not kept. They are only lent. */
  bytes(from = 0, to = this.resource.size): Uint8Array | null {
    const patches: { start: number; bytes: Uint8Array }[] = [];
    let isCurrent = true;
    for (let { undo } = this; undo !== null; undo = undo.later?.undo ?? null) {
      if (undo === 'lost') return null;
      if (undo.start < to && undo.start + undo.bytes.length > from) patches.push(undo);
      isCurrent = undo.later !== null;
    }
    const latest = (isCurrent ? this.readNow(this.resource) : patches.pop()?.bytes)?.subarray(from, to);
    if (patches.length === 0) return latest ?? new Uint8Array(0);
    const result = latest!.slice();
    for (const { start, bytes } of patches.reverse()) {
      result.set(bytes.subarray(Math.max(from - start, 0), to - start), Math.max(start - from, 0));
    }
    return result;
  }
}
