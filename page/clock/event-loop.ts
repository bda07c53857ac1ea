// A page's event loop, on a virtual clock. Tasks run by themselves, in the order in which they were queued. Time moves
// only in `advance`, and only when no task is left, so it stands still while anything loads, decodes or works.
import { type Task, type Timer, TimerQueue } from './timer-queue.ts';

const FRAMES_A_SECOND = 60;

/** Without a time of its own, a picture is taken by then. */
const LATEST_PICTURE_MS = 1000;

/** In milliseconds. A sum of steps such as 1000 / 60 may fall a hair short of a frame's time. */
const TOLERANCE = 1e-6;

/** A task that reads the clock more often than this is waiting for it. Each further read takes a microsecond. */
const FREE_CLOCK_READS = 20_000;

/** More tasks than this at one moment mean that the page will never let time go on. */
const MOST_TASKS_AT_ONCE = 200_000;
/** So do this many, if they have used up the page's limit of real time. */
const MANY_TASKS = 1000;

/** The steps of a frame, in the order of HTML's "update the rendering". */
const FRAME_STEPS = ['callbacks', 'observers', 'present'] as const;
export type FrameStep = (typeof FRAME_STEPS)[number];

export interface LoopHost {
  /** Resolves once all microtasks have run. */
  runMicrotasks(): Promise<void>;
  /** Called when the loop starts to run tasks, and when it has none left. */
  setBusy?(isBusy: boolean): void;
  /** Whether it has been running tasks, without a pause, for longer than a page may. */
  isOverdue?(): boolean;
}

/** The page cannot go on, and has no picture. The message says why. */
export class PageError extends Error {
  override name = 'PageError';
}

export class EventLoop {
  /** Milliseconds since the page was opened. */
  now = 0;
  readonly #host: LoopHost;
  readonly #timers = new TimerQueue();
  readonly #frameSteps: Record<FrameStep, (() => void | Promise<void>)[]> = {
    callbacks: [],
    observers: [],
    present: [],
  };
  readonly #tasks: Task[] = [];
  #tasksAtThisMoment = 0;
  /** The time that the loop last moved to. `now` is later if a task has waited for the clock since. */
  #moment = 0;
  /** The time of the frame that was asked for. */
  #frameTime = Infinity;
  /** The number of the last one that happened. */
  #lastFrame = 0;
  #clockReads = 0;
  #running: Promise<void> | undefined;
  #end: { error?: unknown } | undefined;
  #interrupt: (() => void) | undefined;

  constructor(host: LoopHost) {
    this.#host = host;
  }

  get isStopped(): boolean {
    return this.#end !== undefined;
  }

  /** Whether time going on could change anything. */
  get isWaitingForTime(): boolean {
    return this.#frameTime !== Infinity || this.#timers.first !== undefined;
  }

  /** The number of the frame that will show what is drawn now, whether or not anyone has asked for that frame. */
  get comingFrame(): number {
    return Math.max(this.#lastFrame + 1, Math.ceil(((this.now - TOLERANCE) * FRAMES_A_SECOND) / 1000));
  }

  /** The time as the page reads it. */
  readClock(): number {
    if (++this.#clockReads > FREE_CLOCK_READS) this.now += 0.001;
    return this.now;
  }

  /** A task that throws stops the loop, so it must catch what the page's own code throws. */
  queueTask(label: string, run: Task['run']): void {
    if (this.isStopped) return;
    this.#tasks.push({ label, run });
    this.#start();
  }

  setTimer(label: string, delay: number, run: Task['run']): Timer {
    const timer = this.#timers.add(this.now + delay, { label, run });
    if (delay === 0) this.#start();
    return timer;
  }

  clearTimer(timer: Timer): void {
    this.#timers.remove(timer);
  }

  /** Makes the next frame happen. Frames that nobody asked for are left out. */
  requestFrame(): void {
    if (this.#frameTime !== Infinity) return;
    const frame = Math.floor(((this.now + TOLERANCE) * FRAMES_A_SECOND) / 1000) + 1;
    this.#frameTime = (1000 * frame) / FRAMES_A_SECOND;
  }

  /** `run` is called in every frame that happens. */
  onFrame(step: FrameStep, run: () => void | Promise<void>): void {
    this.#frameSteps[step].push(run);
  }

  /** For a task that calls the page several times: HTML runs the microtasks after each callback. */
  runMicrotasks(): Promise<void> {
    return this.#host.runMicrotasks();
  }

  /** Resolves when nothing is left to do at this moment. It rejects with the error that stopped the loop. */
  async settle(): Promise<void> {
    this.#start();
    while (this.#running !== undefined) await this.#running;
    if (this.#end !== undefined && 'error' in this.#end) throw this.#end.error;
  }

  /** Runs all that is due in the next `milliseconds`. With `untilIdle`, time stops once nothing waits for it. */
  async advance(milliseconds: number, untilIdle = false): Promise<void> {
    const end = this.now + milliseconds;
    await this.settle();
    while (!this.isStopped && this.isWaitingForTime) {
      const time = Math.min(this.#frameTime, this.#timers.first?.time ?? Infinity);
      if (time > end + TOLERANCE) break;
      this.moveTo(time);
      if (this.#timers.first?.time === time) await this.settle();
      if (this.#frameTime === time) await this.#showFrame();
    }
    if (!untilIdle || this.isWaitingForTime) this.moveTo(end);
  }

  /** From the page's start to the moment of its picture: `at`, or else when the page is idle. */
  advanceToPicture(at?: number): Promise<void> {
    return this.advance(at ?? LATEST_PICTURE_MS, at === undefined);
  }

  /** Drops all that is queued. With an error, whoever waits for the loop gets it. */
  stop(...error: [unknown?]): void {
    this.#end ??= error.length === 0 ? {} : { error: error[0] };
    this.#tasks.length = 0;
    this.#timers.clear();
    this.#interrupt?.();
  }

  protected moveTo(time: number): void {
    this.#moment = Math.max(this.#moment, time);
    this.now = Math.max(this.now, time);
    this.#tasksAtThisMoment = 0;
  }

  #showFrame(): Promise<void> {
    this.queueTask('a frame', () => this.runFrame());
    return this.settle();
  }

  protected async runFrame(): Promise<void> {
    this.#frameTime = Infinity;
    for (const step of FRAME_STEPS) {
      for (const run of this.#frameSteps[step]) await run();
      if (step === 'observers') await this.runMicrotasks();
    }
    this.#lastFrame = this.comingFrame;
  }

  #start(): void {
    // A task that was cut off in an endless loop never ends, so stopping must not wait for it.
    this.#running ??= new Promise<void>((resolve) => {
      this.#interrupt = () => {
        this.#running = undefined;
        this.#host.setBusy?.(false);
        resolve();
      };
      this.#host.setBusy?.(true);
      this.#runTasks().catch((error: unknown) => this.stop(error));
    });
  }

  async #runTasks(): Promise<void> {
    await this.runMicrotasks();
    for (let task = this.#nextTask(); task !== undefined; task = this.#nextTask()) {
      const count = ++this.#tasksAtThisMoment;
      if (count > MOST_TASKS_AT_ONCE || (count > MANY_TASKS && this.#host.isOverdue?.()))
        throw this.#neverSettles(task);
      await this.runTask(task.run);
    }
    this.#interrupt!();
  }

  protected async runTask(run: Task['run']): Promise<void> {
    this.#clockReads = 0;
    await run();
    await this.runMicrotasks();
  }

  #nextTask(): Task | undefined {
    return this.isStopped ? undefined : (this.#tasks.shift() ?? this.#timers.takeDue(this.#moment));
  }

  #neverSettles({ label }: Task): PageError {
    return new PageError(
      `The page never settles: at ${Math.round(this.now)} ms it ran ${this.#tasksAtThisMoment - 1} tasks in a row, and the ` +
        `next is ${label}. Time stands still until such work is done. Let endless work wait for a timer or a frame.` +
        (this.#tasksAtThisMoment > MOST_TASKS_AT_ONCE ? '' : ' If it only needs longer, raise --timeout.'),
    );
  }
}
