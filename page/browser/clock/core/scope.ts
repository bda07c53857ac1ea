// One window, frame or worker on the clock. The browser does its real work at once, and here the results wait their turn.
import type { Scope } from '../../../clock/timers.ts';
import type { Global } from '../../agent.ts';
import type { Router } from './router.ts';
import type { Check, CheckTime, PageLoop } from './page-loop.ts';
import type { RealTime } from './real-time.ts';
import type { Waits, Work } from './waits.ts';

/** What a window shares with its frames. A worker has one that stands for its parent's. */
export interface Clock {
  readonly loop: PageLoop;
  readonly real: RealTime;
  readonly waits: Waits;
  readonly router: Router;
  /** How many workers the page has started, which seeds the next one. */
  workerCount: number;
  frameCount: number;
  addFault(message: string): void;
}

/** A URL in a label is cut here, since a `data:` URL can have megabytes. */
const LONGEST_URL = 200;

export class ClockScope implements Scope {
  readonly loop: PageLoop;
  readonly real: RealTime;
  /** Set while the document loads: the tasks that its `load` event waits for. */
  pendingLoads: (() => Promise<void>)[] | undefined;
  readonly #closeSteps = new Set<() => void>();
  /** A frame's `global` goes on to stand for the next page in it, which has other built-ins. */
  readonly #frameArray: ArrayConstructor | undefined;
  #isClosed = false;
  readonly #reportError: (error: unknown) => void;

  /** `name` differs from that of every other scope of the page. */
  constructor(
    readonly global: Global,
    readonly clock: Clock,
    public name: string,
    isFrame: boolean,
  ) {
    this.loop = clock.loop;
    this.real = clock.real;
    this.#reportError = global.reportError.bind(global);
    if (!isFrame) return;
    this.#frameArray = global.Array;
    global.addEventListener('pagehide', () => this.real.after(0, () => this.isClosed && this.close()));
  }

  get isClosed(): boolean {
    const { global } = this;
    if (this.#isClosed || this.#frameArray === undefined) return this.#isClosed;
    return global.closed || Object.getPrototypeOf(global) === null || global.Array !== this.#frameArray;
  }

  call(run: () => unknown): void {
    try {
      if (!this.isClosed) run();
    } catch (error) {
      this.#reportError(error);
    }
  }

  queueTask(label: string, run: () => void): void {
    this.loop.queueTask(label, () => this.call(run));
  }

  /** `run` must not throw. */
  queueLoad(label: string, run: () => Promise<void>): void {
    if (this.pendingLoads === undefined) this.loop.queueTask(label, run);
    else this.pendingLoads.push(run);
  }

  /** Resolves to true once `end` has settled. It is false for endless work, and in a frame that has gone. */
  async wait(work: Work, end: Promise<unknown>): Promise<boolean> {
    if (this.isClosed) return false;
    let stop!: () => void;
    const endOrClose = new Promise<void>((resolve) => (stop = resolve));
    end.then(stop, stop);
    this.#closeSteps.add(stop);
    const hasEnded = await this.clock.waits.for(work, endOrClose);
    this.#closeSteps.delete(stop);
    // If an event has ended the work, the browser is still dispatching it.
    await this.real.drain();
    return hasEnded && !this.isClosed;
  }

  /** The task that waits for `end` and then delivers. What endless work gives is delivered whenever it comes. */
  taskFor(work: Work, end: Promise<unknown>, deliver: () => void): () => Promise<void> {
    const queue = (): void => this.queueTask(work.label, deliver);
    return async () => {
      if (await this.wait(work, end)) this.call(deliver);
      else end.then(queue, queue);
    };
  }

  /** A promise for the page that settles as the browser's did, but in a task whose place is taken now. */
  later<Result>(work: Work, result: Promise<Result>): Promise<Result> {
    return new this.global.Promise((resolve, reject) => {
      let settle: () => void;
      const end = result.then(
        (value) => void (settle = () => resolve(value)),
        (error: unknown) => void (settle = () => reject(error)),
      );
      this.loop.queueTask(
        work.label,
        this.taskFor(work, end, () => settle()),
      );
    });
  }

  /** `what` is, for example, `an image`. */
  workOn(what: string, url: string, mayBeEndless = false): Work {
    return { label: url === '' ? what : `${what} (${url.slice(0, LONGEST_URL)})`, url: url || undefined, mayBeEndless };
  }

  check(time: CheckTime, check: Check): void {
    const whileOpen: Check = () => (this.isClosed ? undefined : check());
    this.loop.checks[time].add(whileOpen);
    this.onClose(() => this.loop.checks[time].delete(whileOpen));
  }

  onClose(step: () => void): void {
    this.#closeSteps.add(step);
  }

  close(): void {
    this.#isClosed = true;
    for (const step of this.#closeSteps) step();
  }
}
