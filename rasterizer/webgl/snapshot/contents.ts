// Keeps what buffers and images held when a frame began, without copying them at that moment.
//
// A resource is copied just before it first changes, and even that copy waits in the device's log. So it costs nothing
// once a later frame takes this one's place. What the frame replaces before anything has read it is not kept at all.
import type { Image, Resource } from '../../core/layouts/resources.ts';
import type { DeferringDevice } from '../../device/deferral/deferring-device.ts';
import { ASPECTS, type Effects } from '../../device/deferral/effects.ts';
import type { LateCopy, ResourceWatcher } from '../../device/deferral/watcher.ts';

/** A buffer counts as one layer of colour. */
function aspectsOf(resource: Resource): number {
  const { format } = resource as Partial<Image>;
  if (format === undefined || format.channels.length > 0) return ASPECTS.color;
  return (format.depth ? ASPECTS.depth : 0) | (format.stencil ? ASPECTS.stencil : 0);
}

class Kept {
  readonly aspects: number;
  /** By layer: the aspects whose first contents the frame has used, and those that it replaced unused. */
  readonly used: number[];
  readonly replaced: number[];
  copy: LateCopy | undefined;
  isChangedByFrame = false;

  /** A resource that `isNew` holds nothing yet, so there is nothing to copy. */
  constructor(
    readonly resource: Resource,
    readonly isNew: boolean,
  ) {
    const layers = (resource as Partial<Image>).depth ?? 1;
    this.aspects = aspectsOf(resource);
    this.used = layers === 1 ? [0] : new Array<number>(layers).fill(0);
    this.replaced = this.used.slice();
  }

  get isReplaced(): boolean {
    return this.replaced.every((aspects) => aspects === this.aspects);
  }

  use(layer: number, aspects: number): void {
    this.used[layer] |= aspects & this.aspects & ~this.replaced[layer];
  }

  replace(layer: number, aspects: number): void {
    this.replaced[layer] |= aspects & this.aspects & ~this.used[layer];
  }
}

export interface FirstContents {
  /** Laid out as in the resource. */
  readonly bytes: Uint8Array;
  /** Whether this aspect of a layer is among them. The others hold anything. */
  has(layer: number, aspect: keyof typeof ASPECTS): boolean;
}

export class StartContents implements ResourceWatcher {
  /** Once the frame has ended, later frames can change resources, and can no longer make them needless. */
  hasEnded = false;
  readonly #kept = new Map<Resource, Kept>();

  constructor(private readonly device: DeferringDevice) {}

  /** Call it before the frame first uses the resource. */
  keep(resource: Resource | null | undefined, isNew = false): void {
    if (resource && !this.#kept.has(resource)) this.#kept.set(resource, new Kept(resource, isNew));
  }

  isUsed(resource: Resource | null): boolean {
    return resource !== null && this.#kept.get(resource)!.used.some((aspects) => aspects !== 0);
  }

  isChangedByFrame(resource: Resource): boolean {
    return this.#kept.get(resource)!.isChangedByFrame;
  }

  /** Null if there were none, or the frame replaced them all. */
  of(resource: Resource): FirstContents | null {
    const kept = this.#kept.get(resource)!;
    if (kept.isNew || kept.isReplaced) return null;
    const bytes = kept.copy?.bytes() ?? this.device.read(resource).slice();
    return { bytes, has: (layer, aspect) => (kept.aspects & ~kept.replaced[layer] & ASPECTS[aspect]) !== 0 };
  }

  drop(): void {
    for (const { copy } of this.#kept.values()) copy?.release();
    this.#kept.clear();
  }

  read(resource: Resource): void {
    const kept = this.hasEnded ? undefined : this.#kept.get(resource);
    if (kept !== undefined) for (let layer = 0; layer < kept.used.length; layer++) kept.use(layer, ASPECTS.all);
  }

  change(resource: Resource): void {
    this.read(resource);
    const kept = this.#kept.get(resource);
    if (kept !== undefined && !kept.isReplaced) this.#copy(kept);
  }

  command({ inputs, accesses }: Effects): void {
    for (const resource of inputs) this.read(resource);
    for (const { image, layer, reads, writes, replaces } of accesses) {
      const kept = this.#kept.get(image);
      if (kept === undefined) continue;
      if (!this.hasEnded) {
        kept.use(layer, reads | (writes & ~replaces));
        kept.replace(layer, replaces);
      }
      if ((writes & kept.aspects & ~kept.replaced[layer]) !== 0) this.#copy(kept);
    }
  }

  release(resource: Resource): void {
    const kept = this.#kept.get(resource);
    if (kept === undefined) return;
    if (!this.hasEnded) for (let layer = 0; layer < kept.used.length; layer++) kept.replace(layer, ASPECTS.all);
    if (!kept.isReplaced) this.#copy(kept);
  }

  #copy(kept: Kept): void {
    kept.isChangedByFrame ||= !this.hasEnded;
    if (!kept.isNew) kept.copy ??= this.device.copyLate(kept.resource);
  }
}
