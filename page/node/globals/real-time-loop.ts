// The event loop of a page, moved on by real time. A test runner's fake timers neither stop nor move it.
import { performance as realPerformance } from 'node:perf_hooks';
import timers from 'node:timers';
import { EventLoop } from '../../clock/event-loop.ts';
import type { Task, Timer } from '../../clock/timer-queue.ts';

// Fake timers may replace the properties of that module later.
const { setImmediate, setTimeout, clearTimeout } = timers;
const readRealClock = realPerformance.now.bind(realPerformance);

const FRAME_MS = 1000 / 60;

/** A worker's timer keeps the process alive unless it is longer than this. Its worker may have ended meanwhile. */
const LONGEST_AWAITED_MS = 5000;

/** Node ends the process for it, and a test runner fails the test. */
export function throwUncaught(error: unknown): void {
  setImmediate(() => {
    throw error;
  });
}

export class RealTimeLoop extends EventLoop {
  /** A window's clock starts when the window was made. */
  readonly #offset = performance.now() - readRealClock();
  readonly #holds = new Set<Promise<unknown>>();
  readonly #timeouts = new WeakMap<Timer, NodeJS.Timeout>();
  #wantsFrame = false;

  /** `checkEnd` is called before each task, and may stop the loop. */
  constructor(checkEnd: () => unknown) {
    super({
      runMicrotasks: async () => {
        await new Promise((resolve) => setImmediate(resolve));
        while (this.#holds.size > 0) await Promise.all(this.#holds);
        this.#catchUp();
        checkEnd();
      },
    });
  }

  /** No task starts until `work` has ended. So a task can have at once what Node only gives later. */
  holdFor(work: Promise<unknown>): void {
    const hold: Promise<unknown> = Promise.allSettled([work]).then(() => this.#holds.delete(hold));
    this.#holds.add(hold);
  }

  /** Libraries ask for frames for ever, which must not keep the process alive. */
  override requestFrame(): void {
    if (this.#wantsFrame || this.isStopped) return;
    this.#wantsFrame = true;
    this.#catchUp();
    const time = FRAME_MS * (Math.floor(this.now / FRAME_MS + 0.001) + 1);
    const runFrame = (): Promise<void> => {
      this.#wantsFrame = false;
      return this.runFrame();
    };
    this.#at(time, () => this.queueTask('a frame', runFrame)).unref();
  }

  override setTimer(label: string, delay: number, run: Task['run']): Timer {
    const timer = super.setTimer(label, delay, run);
    const timeout = this.#at(timer.time);
    this.#timeouts.set(timer, delay > LONGEST_AWAITED_MS ? timeout.unref() : timeout);
    return timer;
  }

  override clearTimer(timer: Timer): void {
    clearTimeout(this.#timeouts.get(timer));
    super.clearTimer(timer);
  }

  /** Nobody waits for this loop, so what stops it would go unseen. */
  override stop(...error: [unknown?]): void {
    super.stop();
    if (error.length > 0) throwUncaught(error[0]);
  }

  #catchUp(): void {
    this.moveTo(readRealClock() + this.#offset);
  }

  /** Node's timers may fire a little early, so the time is not left to the clock. */
  #at(time: number, then?: () => void): NodeJS.Timeout {
    const arrive = (): void => {
      this.moveTo(time);
      then?.();
      void this.settle();
    };
    return setTimeout(arrive, Math.max(Math.ceil(time - readRealClock() - this.#offset), 1));
  }
}
