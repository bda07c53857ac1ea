// `exact-gl/page`: opens an HTML file in Node, for a test to drive.
import { canvasesOf } from './node/canvas/index.ts';
import { type HostOptions, PageHost } from './node/host.ts';
import { checkPageOptions, type PageOptions as PictureOptions } from './options.ts';

export { PageError } from './clock/event-loop.ts';

export type PageOptions = Omit<HostOptions & PictureOptions, 'browser'>;

export interface Page {
  readonly window: Window & typeof globalThis;
  /** What has gone wrong so far, such as an uncaught error or a missing file. */
  readonly faults: string[];
  /** The canvas that a CSS selector names, or else the largest with a WebGL context. `assertGolden` takes it. */
  canvas(selector?: string): HTMLCanvasElement;
  /** Moves the page's clock on, and runs every timer and frame on the way. */
  advance(milliseconds: number): Promise<void>;
  /** Ends the page and its workers, and frees their memory. */
  close(): void;
}

/** It resolves once the page has loaded and done all that it can at 0 ms, or at the time `at`. */
export async function openPage(file: string, options: PageOptions = {}): Promise<Page> {
  if ((options as PictureOptions).browser !== undefined || /^https?:\/\//i.test(file)) {
    throw new TypeError('openPage runs a file in Node. To drive a page in a browser, use exact-gl/playwright.');
  }
  checkPageOptions(options);
  const host = new PageHost(file, options);
  try {
    await host.load();
    await host.loop.advance(options.at ?? 0);
  } catch (error) {
    host.close();
    throw error;
  }
  return {
    window: host.window,
    get faults() {
      return host.faults.all;
    },
    canvas(selector = options.canvas) {
      if (host.realm.isClosed) throw new Error('The page is closed.');
      return canvasesOf(host).choose(selector);
    },
    async advance(milliseconds) {
      if (!(Number.isFinite(milliseconds) && milliseconds >= 0)) {
        throw new RangeError(`advance takes a number of milliseconds from 0 up, and got ${String(milliseconds)}.`);
      }
      if (host.realm.isClosed) throw new Error('The page is closed.');
      await host.loop.advance(milliseconds);
    },
    close: () => host.close(),
  };
}
