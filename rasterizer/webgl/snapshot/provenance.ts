// Follows which earlier frames drew what a frame goes on to use.
import type { Image, Resource } from '../../core/layouts/resources.ts';
import { ASPECTS, type Effects } from '../../device/deferral/effects.ts';
import type { ResourceWatcher } from '../../device/deferral/watcher.ts';

const SINGLE_ASPECTS = [ASPECTS.color, ASPECTS.depth, ASPECTS.stencil];

export class Provenance implements ResourceWatcher {
  /** By frame, from the first: the frames whose results it used. The last one is being made. */
  readonly sources: Set<number>[] = [];
  /** By layer, then by aspect: the frame that last wrote it. */
  readonly #writers = new WeakMap<Resource, (number | undefined)[]>();

  beginFrame(): void {
    this.sources.push(new Set());
  }

  read(resource: Resource): void {
    for (const frame of this.#writers.get(resource) ?? []) this.#use(frame);
  }

  /** An upload is made again in any case. */
  change(): void {}

  release(): void {}

  command({ inputs, accesses }: Effects): void {
    for (const resource of inputs) this.read(resource);
    for (const { image, layer, reads, writes, replaces } of accesses) {
      const writers = this.#writersOf(image);
      SINGLE_ASPECTS.forEach((aspect, index) => {
        const at = SINGLE_ASPECTS.length * layer + index;
        if (((reads | (writes & ~replaces)) & aspect) !== 0) this.#use(writers[at]);
        if ((writes & aspect) !== 0) writers[at] = this.sources.length - 1;
      });
    }
  }

  #use(frame: number | undefined): void {
    if (frame !== undefined) this.sources.at(-1)!.add(frame);
  }

  #writersOf(image: Image): (number | undefined)[] {
    if (!this.#writers.has(image)) this.#writers.set(image, []);
    return this.#writers.get(image)!;
  }
}
