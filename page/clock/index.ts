// Makes a global scope repeatable: its time, timers, random numbers, time zone and locale. It needs nothing of Node.
import { installDate } from './date.ts';
import type { EventLoop } from './event-loop.ts';
import { installLocale } from './locale.ts';
import { installRandom } from './random.ts';
import { installAnimationFrames, installTimers, type Scope } from './timers.ts';

/** The date at which every page opens: 1 January 2025, at noon UTC. */
export const TIME_ORIGIN = Date.UTC(2025, 0, 1, 12);

/** `seed` is 0 for a window, and counts its workers. */
export function installClock(scope: Scope, loop: EventLoop, seed: number): void {
  const { global } = scope;
  installTimers(scope, loop);
  installAnimationFrames(scope, loop);
  Object.defineProperties(global.performance, {
    now: { value: () => loop.readClock(), writable: true, configurable: true },
    timeOrigin: { value: TIME_ORIGIN, configurable: true },
  });
  const date = (): number => TIME_ORIGIN + Math.floor(loop.readClock());
  installDate(global, date);
  installLocale(global, date);
  installRandom(global, seed);
}

/** An event is stamped when its time is first read, which is while it is dispatched. */
export function installEventTimes({ Event }: typeof globalThis, loop: EventLoop): void {
  const times = new WeakMap<object, number>();
  Object.defineProperty(Event.prototype, 'timeStamp', {
    get(this: Event) {
      if (!times.has(this)) times.set(this, loop.now);
      return times.get(this);
    },
    enumerable: true,
    configurable: true,
  });
}
