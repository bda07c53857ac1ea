// `ResizeObserver`.
import type { ObserverHost } from './host.ts';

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

export function installResizeObserver(host: ObserverHost): void {
  const { realm, loop } = host;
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
      const sizes = BOXES.map((box) => host.sizeOf(target, box));
      const [left, top] = host.paddingOf(target);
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
      .filter(([target, { box, size }]) => host.sizeOf(target, box).join() !== size?.join())
      .map(([target]) => target);

  /** A callback may resize more. Each round reports only elements deeper than those of the last, and so it ends. */
  async function deliver(): Promise<void> {
    for (let depth = 0; depth < Infinity;) {
      const depthOf = (target: Element): number => host.ancestryOf(target).length;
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
          observations.get(target)!.size = host.sizeOf(target, observations.get(target)!.box);
        realm.call(() =>
          callback.call(
            self,
            builtIns.Array.from(observed, (target) => new ResizeObserverEntry(target)),
            self,
          ),
        );
        await loop.runMicrotasks();
      }
    }
    // What is left is reported in the next frame.
    check();
  }

  const check = host.schedule({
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
