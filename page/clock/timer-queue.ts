// Tasks that wait for a time. Those with equal times keep the order in which they were added.

export interface Task {
  /** What it is, for the message about a page that never settles. For example, `a message to a worker`. */
  label: string;
  /** The loop waits for a promise that it returns, so that must not depend on a later task. */
  run(): void | Promise<void>;
}

export interface Timer extends Task {
  readonly time: number;
}

export class TimerQueue {
  /** The latest comes first, so that the next one is taken from the end. */
  readonly #timers: Timer[] = [];

  get first(): Timer | undefined {
    return this.#timers.at(-1);
  }

  add(time: number, task: Task): Timer {
    const timer = { ...task, time };
    this.#timers.splice(this.#timers.findLastIndex((other) => other.time > time) + 1, 0, timer);
    return timer;
  }

  remove(timer: Timer): void {
    const index = this.#timers.lastIndexOf(timer);
    if (index >= 0) this.#timers.splice(index, 1);
  }

  takeDue(now: number): Timer | undefined {
    return this.first !== undefined && this.first.time <= now ? this.#timers.pop() : undefined;
  }

  clear(): void {
    this.#timers.length = 0;
  }
}
