// Waits for the work that a scene started and did not await. It is for a process that runs one scene at a time.
import { createHook, executionAsyncId } from 'node:async_hooks';
import { SceneError } from '../errors.ts';
import type { Phase } from '../faults.ts';

/** How long a timer, a read or anything else is waited for once the scene has ended. */
const LIMIT_MS = 5000;
/** Intervals and animation frames may go on for ever, so they are followed only until their delays add up to this. */
const REPEATS_MS = 200;

/** Node's module loader leaves these behind, and never settles or closes them. */
const LOADER_RESOURCES = ['PROMISE', 'FILEHANDLE'];

/** Node has no public way to ask these of a timer. */
interface Timer extends NodeJS.Timeout {
  _idleTimeout: number;
  _repeat: number | null;
  _destroyed: boolean;
}

export interface UnawaitedWork {
  /** What was thrown or rejected after the end, with nobody to catch it. */
  errors: unknown[];
  /** Whether something is still running, which a later scene in this process could notice. */
  isBusy: boolean;
}

/** Keeps track of the promises, timers and requests that are made while it is enabled. */
class PendingWork {
  readonly #pending = new Map<number, { hasRef?(): boolean }>();
  readonly #timers = new Map<number, Timer>();
  #isFollowing = false;
  #repeatsLeft = REPEATS_MS;

  constructor(private readonly phase: () => Phase) {}

  readonly hook = createHook({
    init: (id, type, _, resource) => {
      if (LOADER_RESOURCES.includes(type) && this.phase() === 'loading') return;
      if (type !== 'Timeout') return void this.#pending.set(id, resource);
      this.#timers.set(id, resource as Timer);
      // Its maker has not yet had the chance to unref it.
      if (this.#isFollowing) queueMicrotask(() => this.#follow(resource as Timer));
    },
    after: (id) => {
      this.#pending.delete(id);
      const timer = this.#timers.get(id);
      if (this.#isFollowing && timer !== undefined) this.#follow(timer);
    },
    promiseResolve: (id) => this.#pending.delete(id),
    destroy: (id) => this.#pending.delete(id) || this.#timers.delete(id),
  });

  get hasTimers(): boolean {
    return [...this.#timers.values()].some((timer) => !timer._destroyed);
  }

  /** False only if nothing can run later. A promise that nothing will ever settle makes it true as well. */
  get mayRun(): boolean {
    const others = [...this.#pending].filter(([id]) => id !== executionAsyncId());
    // The threads that draw are among those that keep nothing alive.
    return this.hasTimers || others.some(([, resource]) => resource.hasRef?.() !== false);
  }

  /** From now on, the timers that keep the process alive are those that are worth waiting for. */
  followTimers(): void {
    this.#isFollowing = true;
    for (const timer of this.#timers.values()) this.#follow(timer);
  }

  #follow(timer: Timer): void {
    if (timer._destroyed) return;
    // The timer behind `requestAnimationFrame` is one that does not keep the process alive.
    const mayRepeat = timer._repeat !== null || !timer.hasRef();
    const isNear = timer._idleTimeout <= (timer.hasRef() ? LIMIT_MS : REPEATS_MS);
    if (!isNear || (mayRepeat && this.#repeatsLeft <= 0)) return void timer.unref();
    if (mayRepeat) this.#repeatsLeft -= timer._idleTimeout;
    timer.ref();
  }
}

/** Takes over the errors that nobody catches. Returns the function that hands them back. */
function catchUncaughtErrors(listener: (error: unknown) => void): () => void {
  const others = process.listeners('uncaughtException');
  process.removeAllListeners('uncaughtException').on('uncaughtException', listener).on('unhandledRejection', listener);
  return () => {
    process.off('uncaughtException', listener).off('unhandledRejection', listener);
    for (const other of others) process.on('uncaughtException', other);
  };
}

/**
 * Runs `work`, and then waits until the process has nothing left to do. An error that nobody catches rejects until
 * the scene has ended, and is collected from then on.
 */
export function runUntilIdle<Result>(
  work: () => Promise<Result>,
  phase: () => Phase,
): Promise<[Result, UnawaitedWork]> {
  const pending = new PendingWork(phase);
  const errors: unknown[] = [];
  const undo: (() => unknown)[] = [() => pending.hook.disable()];
  return new Promise<[Result, UnawaitedWork]>((resolve, reject) => {
    let whenIdle = (): void => reject(errors[0] ?? new SceneError('The scene awaits something that never happens.'));
    const onIdle = (): void => whenIdle();
    process.on('beforeExit', onIdle);
    undo.push(() => process.off('beforeExit', onIdle));
    undo.push(catchUncaughtErrors((error) => (phase() === 'ended' ? errors.push(error) : reject(error))));

    const wait = (result: Result): void => {
      const finish = (isBusy: boolean): void => resolve([result, { errors, isBusy }]);
      // Most scenes leave nothing, and letting the event loop run dry also waits for V8's background compiler.
      if (!pending.mayRun) return finish(false);
      whenIdle = () => finish(pending.hasTimers);
      pending.hook.disable();
      const limit = setTimeout(finish, LIMIT_MS, true).unref();
      undo.push(() => clearTimeout(limit));
      pending.hook.enable();
      pending.followTimers();
    };
    pending.hook.enable();
    // Node reports a rejection that nobody handles before the next immediate.
    work().then((result) => setImmediate(wait, result), reject);
  }).finally(() => undo.forEach((step) => step()));
}
