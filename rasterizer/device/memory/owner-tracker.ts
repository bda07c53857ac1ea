// Remembers which object each buffer and image belongs to, to find the memory of objects that were dropped undeleted.
import type { Resource } from '../../core/layouts/resources.ts';
import { isNode, valuesOfLiveKeys } from './live-keys.ts';

/** A search is due once memory in use has doubled since the last one, and has grown by at least this much. */
const MIN_GROWTH = 128 << 20;
/** What an object costs outside the heap, roughly. It makes many tiny buffers count too. */
const OBJECT_BYTES = 1024;

export class OwnerTracker {
  /** Each owner is known by a number, so that nothing here keeps one alive. */
  private readonly numbers = new WeakMap<object, number>();
  private readonly numberOfResource = new Map<Resource, number>();
  private nextOwnerNumber = 0;
  private bytes = 0;
  private bytesAfterSearch = 0;
  /** A browser cannot be made to collect. It reports the owners that it has collected between the page's tasks. */
  private readonly collected = new Set<number>();
  private readonly registry = isNode ? null : new FinalizationRegistry((number: number) => this.collected.add(number));

  get resources(): Iterable<Resource> {
    return this.numberOfResource.keys();
  }

  get isSearchDue(): boolean {
    return this.collected.size > 0 || this.bytes > this.bytesAfterSearch + Math.max(this.bytesAfterSearch, MIN_GROWTH);
  }

  add(resource: Resource, owner: object): void {
    let number = this.numbers.get(owner);
    if (number === undefined) {
      this.numbers.set(owner, (number = this.nextOwnerNumber++));
      this.registry?.register(owner, number);
    }
    this.numberOfResource.set(resource, number);
    this.bytes += resource.size + OBJECT_BYTES;
  }

  remove(resource: Resource): void {
    if (!this.numberOfResource.delete(resource)) return;
    this.bytes -= resource.size + OBJECT_BYTES;
  }

  /** Removes and returns the resources whose owners nothing refers to any more. */
  takeOrphans(): Resource[] {
    const live = isNode ? valuesOfLiveKeys(this.numbers) : null;
    const orphans: Resource[] = [];
    for (const [resource, number] of this.numberOfResource) {
      if (live?.has(number) === false || this.collected.has(number)) orphans.push(resource);
    }
    for (const resource of orphans) this.remove(resource);
    this.collected.clear();
    this.bytesAfterSearch = this.bytes;
    return orphans;
  }
}
