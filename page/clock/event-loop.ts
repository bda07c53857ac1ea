// A page's event loop, on a virtual clock. Tasks run by themselves, in the order in which they were queued. Time moves
// only in `advance`, and only when no task is left, so it stands still while anything loads, decodes or works.
import { type Task, type Timer, TimerQueue } from './timer-queue.ts';

const FRAMES_A_SECOND = 60;

/** More tasks than this at one moment mean that the page will never let time go on. */
export const MOST_TASKS_AT_ONCE = 200_000;

/** The steps of a frame, in the order of HTML's "update the rendering". */
const FRAME_STEPS = ['callbacks', 'observers', 'present'] as const;
export type FrameStep = (typeof FRAME_STEPS)[number];

export interface LoopHost {
  /** Resolves once all microtasks have run. */
  runMicrotasks(): Promise<void>;
  /** Called before each task, and with nothing once there are none. */
  onTask?(task?: Task): void;
}

/** The page cannot go on, and has no picture. The message says why. */
export class PageError extends Error {
  override name = 'PageError';
}

export class EventLoop {
  /** Milliseconds since the page was opened. */
  now = 0;
  /** How many tasks have started. */
  taskCount = 0;
  readonly #host: LoopHost;
  readonly #timers = new TimerQueue();
  readonly #frameSteps: Record<FrameStep, (() => void | Promise<void>)[]> = {
    callbacks: [],
    observers: [],
    present: [],
  };
  readonly #tasks: Task[] = [];
  #tasksAtThisMoment = 0;
  #wantsFrame = false;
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
    return this.#wantsFrame || this.#timers.first !== undefined;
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
    this.#wantsFrame = true;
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
      const frameTime = this.#wantsFrame ? this.#nextFrameTime() : Infinity;
      const time = Math.min(frameTime, this.#timers.first?.time ?? Infinity);
      // The sum of several steps, such as 1000 / 60, may fall a hair short of a frame.
      if (time > end + 1e-6) break;
      this.#moveTo(time);
      await this.settle();
      if (this.#wantsFrame && this.#isFrameTime()) this.queueTask('a frame', () => this.#runFrame());
      await this.settle();
    }
    if (!untilIdle || this.isWaitingForTime) this.#moveTo(Math.max(end, this.now));
  }

  /** Drops all that is queued. With an error, whoever waits for the loop gets it. */
  stop(...error: [unknown?]): void {
    this.#end ??= error.length === 0 ? {} : { error: error[0] };
    this.#tasks.length = 0;
    this.#timers.clear();
    this.#interrupt?.();
  }

  #moveTo(time: number): void {
    this.now = time;
    this.#tasksAtThisMoment = 0;
  }

  #nextFrameTime(): number {
    return (1000 * (Math.floor((this.now * FRAMES_A_SECOND) / 1000 + 1e-6) + 1)) / FRAMES_A_SECOND;
  }

  #isFrameTime(): boolean {
    const frames = (this.now * FRAMES_A_SECOND) / 1000;
    return Math.abs(frames - Math.round(frames)) < 1e-6;
  }

  async #runFrame(): Promise<void> {
    this.#wantsFrame = false;
    for (const step of FRAME_STEPS) {
      for (const run of this.#frameSteps[step]) await run();
      if (step === 'observers') await this.runMicrotasks();
    }
  }

  #start(): void {
    // A task that was cut off in an endless loop never ends, so stopping must not wait for it.
    this.#running ??= new Promise<void>((resolve) => {
      this.#interrupt = () => {
        this.#running = undefined;
        this.#host.onTask?.();
        resolve();
      };
      this.#runTasks().catch((error: unknown) => this.stop(error));
    });
  }

  async #runTasks(): Promise<void> {
    await this.runMicrotasks();
    for (let task = this.#nextTask(); task !== undefined; task = this.#nextTask()) {
      if (++this.#tasksAtThisMoment > MOST_TASKS_AT_ONCE) throw this.#neverSettles(task);
      this.taskCount++;
      this.#host.onTask?.(task);
      await task.run();
      await this.runMicrotasks();
    }
    this.#interrupt!();
  }

  #nextTask(): Task | undefined {
    return this.isStopped ? undefined : (this.#tasks.shift() ?? this.#timers.takeDue(this.now));
  }

  #neverSettles({ label }: Task): PageError {
    return new PageError(
      `The page never settles: at ${Math.round(this.now)} ms it ran ${MOST_TASKS_AT_ONCE} tasks in a row, and the ` +
        `next is ${label}. Time stands still until such work is done. Let endless work wait for a timer or a frame.`,
    );
  }
}
