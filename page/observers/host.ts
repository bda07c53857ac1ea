// What `ResizeObserver` and `IntersectionObserver` need from a window, in Node or in a browser.
import type { EventLoop } from '../clock/event-loop.ts';
import type { Scope } from '../clock/timers.ts';

export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface ObserverRealm extends Scope {
  readonly builtIns: Pick<typeof globalThis, 'Array'>;
  queueTask(label: string, run: () => void): void;
  error(name: string, message: string): Error;
  define(values: Record<string, unknown>): void;
}

/** All the observers of one kind. */
export interface Observers {
  readonly isWatching: boolean;
  hasNews(): boolean;
  deliver(): Promise<void>;
}

export interface ObserverHost {
  readonly realm: ObserverRealm;
  readonly loop: EventLoop;
  /** Asks for a frame whenever there is news, and delivers it there. Returns what to call for a new target. */
  schedule(observers: Observers): () => void;
  /** The node, and then its ancestors in the flat tree. */
  ancestryOf(element: Element): Node[];
  /** The width and height of one of an element's boxes. An inline box counts as empty. */
  sizeOf(element: Element, box: string): number[];
  /** On the left and at the top. */
  paddingOf(element: Element): number[];
  viewport(): Rect;
  boundingRectOf(element: Element): Rect;
  /** What `use` makes of the boxes that clip the element, up to the root. It is empty if the element has no box. */
  withClipsOf(element: Element, root: Node | null, use: (clips: Rect[]) => number[]): number[];
}
