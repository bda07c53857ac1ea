// One window or worker of a real browser, as the parts of the script see it.
//
// A frame of the same origin shares its embedder's copy of the script. So code here takes the DOM from `agent.global`,
// never from its own globals, and does not tell a page's objects apart by `instanceof`.
import { type Frames, RealFrames } from './real-frames.ts';
import type { Link } from './workers/link.ts';

export interface BrowserOptions {
  /** Whether time is virtual and random numbers are seeded, as they are for a page in Node. */
  clock?: boolean;
  /** Parts of URLs that the page can do without, such as a long poll's. The clock waits only a second for each. */
  optional?: readonly string[];
  /** How many threads draw, where the page is cross-origin isolated. By default, one for each core up to 8. */
  threads?: number;
  /** Whether contexts are followed from the first, so that `exactGL.captureFrame` can give the frame on show. */
  capture?: boolean;
  /** Whether each picture comes with a digest of its draws, for a golden image. */
  digest?: boolean;
}

/** A worker has only some of these members. */
export type Global = Window & typeof globalThis;

/** `from` is the link to the caller. The arguments and the result are cloned. */
export type Handler = (from: Link, ...args: never[]) => unknown;

export class Agent {
  readonly isWindow: boolean;
  /** The browser's own frames, in which canvases reach the screen. */
  readonly realFrames: RealFrames;
  /** The frames that the page lives by. A canvas counts as shown in these. The virtual clock replaces them. */
  frames: Frames;
  /** Runs an event or a result of WebGL in a later task. The virtual clock replaces it. */
  defer: (action: () => void) => void;
  /** To the workers that it has started, and that have not ended. */
  readonly workers = new Set<Link>();
  /** In a worker, to the window or worker that started it. */
  parent: Link | undefined;
  readonly handlers = new Map<string, Handler>();
  readonly workerListeners: ((worker: Worker, link: Link, url: string) => void)[] = [];
  /** What has kept the script from working as it should. */
  readonly faults = new Set<string>();
  readonly #logError: (message: string) => void;

  /** `embedder` is the agent of the window that a frame is in. */
  constructor(
    readonly global: Global,
    readonly options: BrowserOptions,
    readonly embedder?: Agent,
  ) {
    const { setTimeout, console } = global;
    this.isWindow = 'document' in global;
    this.frames = this.realFrames = new RealFrames(global);
    this.defer = (action) => void setTimeout(action, 0);
    this.#logError = console.error.bind(console);
  }

  /** Answers `link.call(name, ...args)`. */
  handle(name: string, handler: Handler): void {
    this.handlers.set(name, handler);
  }

  /** `listener` is called for each new worker, before the page has it. */
  onWorker(listener: (worker: Worker, link: Link, url: string) => void): void {
    this.workerListeners.push(listener);
  }

  /** It goes to the console, and with every picture. */
  addFault(message: string): void {
    if (!this.faults.has(message)) this.#logError(`exact-gl: ${message}`);
    this.faults.add(message);
  }
}
