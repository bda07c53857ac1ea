// The browser's own timers, taken before the virtual ones replace them.
import type { Global } from '../../agent.ts';

interface Scheduler {
  postTask(run: () => void, options: { priority: string }): Promise<void>;
}

/** A hidden page has no frames, and a browser may withhold them from a frame that is out of view. In milliseconds. */
const LONGEST_FRAME = 5000;

export class RealTime {
  /** Returns what cancels it. */
  readonly after: (milliseconds: number, run: () => void) => () => void;
  /**
   * Resolves in a later task. Where the browser has priorities, that is after all tasks that are ready and those that
   * they queue in turn. So what the browser does on this thread alone, such as running a module that it has, is done.
   */
  readonly drain: () => Promise<void>;
  readonly #requestFrame: Global['requestAnimationFrame'] | undefined;

  constructor(private readonly global: Global) {
    const [set, clear] = [global.setTimeout.bind(global), global.clearTimeout.bind(global)];
    this.after = (milliseconds, run) => {
      const timer = set(run, milliseconds);
      return () => clear(timer);
    };
    this.#requestFrame = global.requestAnimationFrame?.bind(global);
    const scheduler = Reflect.get(global, 'scheduler') as Scheduler | undefined;
    const postTask = scheduler?.postTask.bind(scheduler);
    this.drain =
      postTask === undefined ? nextMessage(global) : () => postTask(() => undefined, { priority: 'background' });
  }

  sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve) => this.after(milliseconds, resolve));
  }

  frame(): Promise<unknown> {
    if (this.global.document.hidden) return this.drain();
    return Promise.race([new Promise((resolve) => this.#requestFrame?.(resolve)), this.sleep(LONGEST_FRAME)]);
  }
}

function nextMessage(global: Global): () => Promise<void> {
  const { port1, port2 } = new global.MessageChannel();
  const post = port2.postMessage.bind(port2);
  const waiting: (() => void)[] = [];
  port1.onmessage = () => waiting.shift()!();
  return () =>
    new Promise((resolve) => {
      waiting.push(resolve);
      post(null);
    });
}
