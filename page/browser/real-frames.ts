// Runs our code at the end of the browser's frames: after the page's `requestAnimationFrame` callbacks, before painting.
import { wrapMethod } from './wrap.ts';

export interface Frames {
  /** Makes the next frame happen, or ends the present one with `onPresent`. */
  request(): void;
  /** `run` is called at the end of every frame that happens. */
  onPresent(run: () => void): void;
}

/** In Chromium, a worker that a worker has started has none. */
function hasFrames(global: typeof globalThis): boolean {
  try {
    global.cancelAnimationFrame(global.requestAnimationFrame(() => {}));
    return true;
  } catch {
    return false;
  }
}

export class RealFrames implements Frames {
  readonly #requestFrame: (callback: () => void) => number;
  readonly #cancelFrame: (id: number) => void;
  readonly #listeners: (() => void)[] = [];
  /** Of our callback that ends the next frame. */
  #lastId: number | undefined;
  #isInFrame = false;

  constructor(global: Window & typeof globalThis) {
    const { requestAnimationFrame, cancelAnimationFrame, setTimeout, clearTimeout } = global;
    [this.#requestFrame, this.#cancelFrame] = hasFrames(global)
      ? [requestAnimationFrame.bind(global), cancelAnimationFrame.bind(global)]
      : [setTimeout.bind(global), clearTimeout.bind(global)];
    wrapMethod(global, 'requestAnimationFrame', (call) => this.#surround(call));
  }

  request(): void {
    if (!this.#isInFrame && this.#lastId === undefined) this.#surround(() => undefined);
  }

  onPresent(run: () => void): void {
    this.#listeners.push(run);
  }

  /** Callbacks run in the order of their requests. So one of ours is asked for before the page's, and one after. */
  #surround(request: () => unknown): unknown {
    if (this.#lastId === undefined) this.#requestFrame(this.#begin);
    else this.#cancelFrame(this.#lastId);
    try {
      return request();
    } finally {
      this.#lastId = this.#requestFrame(this.#end);
    }
  }

  readonly #begin = (): void => {
    this.#lastId = undefined;
    this.#isInFrame = true;
  };

  readonly #end = (): void => {
    this.#isInFrame = false;
    for (const run of this.#listeners) run();
  };
}
