// What a window and its workers share.
import type { EventLoop } from '../../clock/event-loop.ts';
import type { Site } from '../loading/site.ts';
import type { Faults } from './faults.ts';
import type { Realm } from './realm.ts';

export type Global = Window & typeof globalThis;

export interface Environment {
  readonly loop: EventLoop;
  readonly site: Site;
  readonly faults: Faults;
  /** In CSS pixels, which are device pixels too. */
  readonly viewport: { readonly width: number; readonly height: number };
  /** A worker takes classes such as `Event` and `URL` from here. */
  readonly window: Global;
  /** A new global scope for a worker. It has the clock and the APIs that windows have too, but none of a worker's own. */
  createWorkerRealm(url: string): Realm;
}
