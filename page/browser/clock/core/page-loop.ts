// The event loop as it runs in a browser, where some work starts unannounced and has to be looked for.
import { EventLoop } from '../../../clock/event-loop.ts';
import type { Task } from '../../../clock/timer-queue.ts';
import type { RealTime } from './real-time.ts';

/** Looks for real work. If there is any, it gives a promise of its end. */
export type Check = () => Promise<unknown> | undefined;

/** `task` is after each task, and `moment` when no task is left. */
export type CheckTime = 'task' | 'moment';

export class PageLoop extends EventLoop {
  readonly checks: Record<CheckTime, Set<Check>>;
  taskCount = 0;

  constructor(real: RealTime) {
    const checks = { task: new Set<Check>(), moment: new Set<Check>() };
    super({
      async runMicrotasks() {
        do await real.drain();
        while (await hasWaited(checks.task));
      },
    });
    this.checks = checks;
  }

  override async settle(): Promise<void> {
    do await super.settle();
    while (await hasWaited(this.checks.moment));
  }

  protected override runTask(run: Task['run']): Promise<void> {
    this.taskCount++;
    return super.runTask(run);
  }
}

export async function hasWaited(checks: Set<Check>): Promise<boolean> {
  for (const check of checks) {
    const work = check();
    if (work === undefined) continue;
    await work;
    return true;
  }
  return false;
}
