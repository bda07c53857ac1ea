// `ResizeObserver`.
import type { Geometry } from '../api/geometry.ts';
import { flatAncestry } from '../cascade/flat-tree.ts';
import { schedule } from './schedule.ts';

const BOXES = ['content-box', 'border-box', 'device-pixel-content-box'];

interface Observation {
  readonly box: string;
  /** As last reported. The first report is made whatever the size. */
  size: number[] | undefined;
}

interface Observer {
  readonly self: object;
  readonly callback: (entries: object[], self: object) => void;
  readonly observations: Map<Element, Observation>;
}

/** The width and height of one of an element's boxes. An inline box counts as empty. */
function sizeOf(geometry: Geometry, element: Element, box: string): number[] {
  const [width = 0, height = 0] = geometry.measure(element, ([{ fragment, x, y }]) => {
    const { frame } = fragment;
    if (fragment.box.kind === 'inline') return [];
    if (box === 'border-box') return [fragment.width, fragment.height];
    const content = [fragment.width - frame.width, fragment.height - frame.height];
    if (box === 'content-box') return content;
    // Both edges go to the nearest pixel, so a size with a fraction depends on where the box is.
    const starts = [x + frame.inner.left, y + frame.inner.top];
    return content.map((size, at) =>
      Number.isInteger(size) ? size : Math.round(starts[at] + size) - Math.round(starts[at]),
    );
  });
  return [width, height];
}

export function installResizeObserver(geometry: Geometry): void {
  const { realm } = geometry.layout;
  const { global, builtIns } = realm;
  const observers = new Set<Observer>();

  class ResizeObserverSize {
    constructor(
      readonly inlineSize: number,
      readonly blockSize: number,
    ) {}
  }

  class ResizeObserverEntry {
    readonly #target: Element;
    readonly #sizes: (readonly ResizeObserverSize[])[];
    readonly #contentRect: DOMRectReadOnly;

    constructor(target: Element) {
      const sizes = BOXES.map((box) => sizeOf(geometry, target, box));
      const [left, top] = geometry.measure(target, ([{ fragment }]) => [
        fragment.frame.padding.left,
        fragment.frame.padding.top,
      ]);
      this.#target = target;
      this.#sizes = sizes.map(([width, height]) =>
        Object.freeze(builtIns.Array.of(new ResizeObserverSize(width, height))),
      );
      this.#contentRect = new global.DOMRectReadOnly(left, top, ...sizes[0]);
    }

    get target(): Element {
      return this.#target;
    }

    get contentRect(): DOMRectReadOnly {
      return this.#contentRect;
    }

    get contentBoxSize(): readonly ResizeObserverSize[] {
      return this.#sizes[0];
    }

    get borderBoxSize(): readonly ResizeObserverSize[] {
      return this.#sizes[1];
    }

    get devicePixelContentBoxSize(): readonly ResizeObserverSize[] {
      return this.#sizes[2];
    }
  }

  const changedIn = ({ observations }: Observer): Element[] =>
    [...observations]
      .filter(([target, { box, size }]) => sizeOf(geometry, target, box).join() !== size?.join())
      .map(([target]) => target);

  /** A callback may resize more. Each round reports only elements deeper than those of the last, and so it ends. */
  async function deliver(): Promise<void> {
    for (let depth = 0; depth < Infinity;) {
      const depthOf = (target: Element): number => flatAncestry(target).length;
      const round = [...observers].map((observer) => ({
        observer,
        targets: changedIn(observer).filter((target) => depthOf(target) > depth),
      }));
      depth = Math.min(...round.flatMap(({ targets }) => targets.map(depthOf)));
      for (const { observer, targets } of round) {
        const { observations, callback, self } = observer;
        const observed = targets.filter((target) => observations.has(target));
        if (observed.length === 0) continue;
        for (const target of observed)
          observations.get(target)!.size = sizeOf(geometry, target, observations.get(target)!.box);
        realm.call(() =>
          callback.call(
            self,
            builtIns.Array.from(observed, (target) => new ResizeObserverEntry(target)),
            self,
          ),
        );
        await realm.environment.loop.runMicrotasks();
      }
    }
    // What is left is reported in the next frame.
    check();
  }

  const check = schedule(geometry.layout, {
    get isWatching() {
      return observers.size > 0;
    },
    hasNews: () => [...observers].some((observer) => changedIn(observer).length > 0),
    deliver,
  });

  class ResizeObserver {
    readonly #observer: Observer;

    constructor(callback: Observer['callback']) {
      if (typeof callback !== 'function') throw realm.error('TypeError', 'A ResizeObserver needs a function to call.');
      this.#observer = { self: this, callback, observations: new Map() };
    }

    observe(target: Element, options?: ResizeObserverOptions): void {
      const box = options?.box ?? 'content-box';
      if (!(target instanceof global.Element))
        throw realm.error('TypeError', 'A ResizeObserver can only observe an Element.');
      if (!BOXES.includes(box))
        throw realm.error('TypeError', `The box to observe is one of ${BOXES.join(', ')}, not ${box}.`);
      if (this.#observer.observations.get(target)?.box === box) return;
      this.#observer.observations.set(target, { box, size: undefined });
      observers.add(this.#observer);
      check();
    }

    unobserve(target: Element): void {
      this.#observer.observations.delete(target);
      if (this.#observer.observations.size === 0) observers.delete(this.#observer);
    }

    disconnect(): void {
      this.#observer.observations.clear();
      observers.delete(this.#observer);
    }
  }

  realm.define({ ResizeObserver, ResizeObserverEntry, ResizeObserverSize });
}
