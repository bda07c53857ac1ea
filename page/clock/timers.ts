// `setTimeout`, `requestAnimationFrame` and their kin, on the event loop's clock.
import type { EventLoop } from './event-loop.ts';
import type { Timer } from './timer-queue.ts';

/** A window or a worker. */
export interface Scope {
  readonly global: typeof globalThis;
  /** Calls the page's code unless the scope has closed, and reports what it throws. */
  call(run: () => unknown): void;
}

/** HTML's timer initialization steps: a timer that is nested deeper than this waits at least 4 ms. */
const FREE_NESTING = 5;
const LEAST_NESTED_DELAY = 4;

/** What an idle callback is told that it may use. It is the most that the standard allows. */
const IDLE_PERIOD = 50;

export function installTimers(scope: Scope, loop: EventLoop): void {
  const { global } = scope;
  const evaluate = global.eval;
  const timers = new Map<number, Timer>();
  let lastId = 0;
  /** Of the timer that is running, its microtasks included. */
  let nesting = 0;

  function start(callback: () => unknown, delay: unknown, repeats: boolean, id = ++lastId): number {
    const level = nesting + 1;
    const wait = Math.max(Number(delay) | 0, nesting > FREE_NESTING ? LEAST_NESTED_DELAY : 0);
    const run = async (): Promise<void> => {
      nesting = level;
      if (!repeats) timers.delete(id);
      scope.call(() => {
        try {
          callback();
        } finally {
          if (timers.has(id)) start(callback, delay, true, id);
        }
      });
      await loop.runMicrotasks();
      nesting = 0;
    };
    timers.set(id, loop.setTimer('a timer', wait, run));
    return id;
  }

  function clear(id: unknown): void {
    const timer = timers.get(Number(id));
    if (timer !== undefined) loop.clearTimer(timer);
    timers.delete(Number(id));
  }

  const callbackOf = (handler: unknown, args: unknown[]): (() => unknown) =>
    typeof handler === 'function' ? () => handler.apply(global, args) : () => evaluate(String(handler));

  function requestIdleCallback(callback: IdleRequestCallback): number {
    const run = (): void => {
      const end = loop.now + IDLE_PERIOD;
      callback({ didTimeout: false, timeRemaining: () => Math.max(end - loop.readClock(), 0) });
    };
    return start(run, 1, false);
  }

  Object.assign(global, {
    setTimeout: (handler: unknown, delay: unknown, ...args: unknown[]) =>
      start(callbackOf(handler, args), delay, false),
    setInterval: (handler: unknown, delay: unknown, ...args: unknown[]) =>
      start(callbackOf(handler, args), delay, true),
    clearTimeout: clear,
    clearInterval: clear,
    ...('document' in global && { requestIdleCallback, cancelIdleCallback: clear }),
  });
}

export function installAnimationFrames(scope: Scope, loop: EventLoop): void {
  const { global } = scope;
  const callbacks = new Map<number, FrameRequestCallback>();
  let lastId = 0;

  loop.onFrame('callbacks', async () => {
    const time = loop.now;
    for (const [id, callback] of [...callbacks]) {
      if (!callbacks.delete(id)) continue;
      scope.call(() => callback(time));
      await loop.runMicrotasks();
    }
  });

  Object.assign(global, {
    requestAnimationFrame(callback: FrameRequestCallback): number {
      if (typeof callback !== 'function') throw new global.TypeError('requestAnimationFrame takes a function.');
      callbacks.set(++lastId, callback);
      loop.requestFrame();
      return lastId;
    },
    cancelAnimationFrame: (id: number): void => void callbacks.delete(id),
  });
}
