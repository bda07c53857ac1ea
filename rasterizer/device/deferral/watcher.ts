// How a frame capture follows what a deferring device does to its buffers and images.
import type { Resource } from '../../core/layouts/resources.ts';
import type { Effects } from './effects.ts';

/** Is told of each use before it happens, in the order of the calls, whenever the work itself is done. */
export interface ResourceWatcher {
  read(resource: Resource): void;
  /** Some bytes are written directly, as by an upload or by transform feedback. */
  change(resource: Resource): void;
  command(effects: Effects): void;
  release(resource: Resource): void;
}

export interface LateCopy {
  bytes(): Uint8Array;
  release(): void;
}
