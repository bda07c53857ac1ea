// `IntersectionObserver`.
import type { ObserverHost, Rect } from './host.ts';

const NO_RECT: Rect = { x: 0, y: 0, width: 0, height: 0 };

interface Observer {
  readonly self: object;
  readonly callback: (entries: object[], self: object) => void;
  readonly root: Element | Document | null;
  /** Top, right, bottom and left, in `px` or `%`. */
  readonly margins: string[];
  readonly thresholds: readonly number[];
  /** For each target, how many thresholds it had passed at the last report. It is -1 before the first. */
  readonly targets: Map<Element, number>;
  readonly queued: object[];
}

interface Intersection {
  readonly boundingClientRect: Rect;
  readonly intersectionRect: Rect;
  readonly rootBounds: Rect;
  readonly intersectionRatio: number;
  readonly passed: number;
}

/** Rectangles that only touch have an empty overlap, which is not the same as none. */
function overlapOf(a: Rect | undefined, b: Rect): Rect | undefined {
  if (a === undefined) return undefined;
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [width, height] = [Math.min(a.x + a.width, b.x + b.width) - x, Math.min(a.y + a.height, b.y + b.height) - y];
  return width < 0 || height < 0 ? undefined : { x, y, width, height };
}

function intersectionOf(host: ObserverHost, { root, margins, thresholds }: Observer, target: Element): Intersection {
  const isRootElement = root !== null && 'tagName' in root;
  const { x, y, width, height } = isRootElement ? host.boundingRectOf(root) : host.viewport();
  const [top, right, bottom, left] = margins.map(
    (margin, at) => parseFloat(margin) * (margin.endsWith('%') ? (at % 2 === 0 ? height : width) / 100 : 1),
  );
  const rootBounds = { x: x - left, y: y - top, width: width + left + right, height: height + top + bottom };
  const boundingClientRect = host.boundingRectOf(target);
  const numbers = host.withClipsOf(target, root, (clips) => {
    const overlap = [rootBounds, ...clips].reduce(overlapOf, boundingClientRect);
    return overlap === undefined ? [] : [overlap.x, overlap.y, overlap.width, overlap.height];
  });
  if (numbers.length === 0 || (isRootElement && !host.ancestryOf(target).includes(root, 1))) {
    return { boundingClientRect, intersectionRect: NO_RECT, rootBounds, intersectionRatio: 0, passed: 0 };
  }
  const intersectionRect = { x: numbers[0], y: numbers[1], width: numbers[2], height: numbers[3] };
  const area = boundingClientRect.width * boundingClientRect.height;
  const intersectionRatio = area === 0 ? 1 : Math.fround((intersectionRect.width * intersectionRect.height) / area);
  const passed = thresholds.filter((threshold) => Math.fround(threshold) <= intersectionRatio).length;
  return { boundingClientRect, intersectionRect, rootBounds, intersectionRatio, passed };
}

export function installIntersectionObserver(host: ObserverHost): void {
  const { realm, loop } = host;
  const { global, builtIns } = realm;
  const observers = new Set<Observer>();

  // Pages look for the members on the prototype before they load a polyfill.
  const values = new WeakMap<object, Record<string, unknown>>();
  class IntersectionObserverEntry {}
  for (const name of [
    'time',
    'target',
    'isIntersecting',
    'intersectionRatio',
    'boundingClientRect',
    'intersectionRect',
    'rootBounds',
  ]) {
    const get = function (this: object): unknown {
      return values.get(this)?.[name];
    };
    Object.defineProperty(IntersectionObserverEntry.prototype, name, { get, enumerable: true, configurable: true });
  }

  function entryOf(target: Element, { passed, intersectionRatio, ...rects }: Intersection): object {
    const entry = new IntersectionObserverEntry();
    const domRects = Object.entries(rects).map(([name, { x, y, width, height }]) => [
      name,
      new global.DOMRectReadOnly(x, y, width, height),
    ]);
    values.set(entry, {
      time: loop.now,
      target,
      isIntersecting: passed > 0,
      intersectionRatio,
      ...Object.fromEntries(domRects),
    });
    return entry;
  }

  function changedIn(observer: Observer): [Element, Intersection][] {
    return [...observer.targets].flatMap(([target, passed]): [Element, Intersection][] => {
      const intersection = intersectionOf(host, observer, target);
      return intersection.passed === passed ? [] : [[target, intersection]];
    });
  }

  const check = host.schedule({
    get isWatching() {
      return observers.size > 0;
    },
    hasNews: () => [...observers].some((observer) => changedIn(observer).length > 0),
    async deliver() {
      for (const observer of observers) {
        const { targets, queued, callback, self } = observer;
        for (const [target, intersection] of changedIn(observer)) {
          targets.set(target, intersection.passed);
          queued.push(entryOf(target, intersection));
        }
        if (queued.length === 0) continue;
        realm.queueTask('an IntersectionObserver', () => {
          if (queued.length > 0) callback.call(self, builtIns.Array.from(queued.splice(0)), self);
        });
      }
    },
  });

  class IntersectionObserver {
    readonly #observer: Observer;

    constructor(callback: Observer['callback'], options?: IntersectionObserverInit) {
      if (typeof callback !== 'function')
        throw realm.error('TypeError', 'An IntersectionObserver needs a function to call.');
      const [top, right = top, bottom = top, left = right, ...more] = (options?.rootMargin?.trim() || '0px').split(
        /\s+/,
      );
      const margins = [top, right, bottom, left].map((margin) => (margin === '0' ? '0px' : margin));
      if (more.length > 0 || !margins.every((margin) => /\d(px|%)$/.test(margin)))
        throw realm.error('SyntaxError', 'rootMargin must be given in pixels or percent.');
      const given = [options?.threshold ?? 0].flat().map(Number);
      if (!given.every((threshold) => threshold >= 0 && threshold <= 1))
        throw realm.error('RangeError', 'A threshold must be from 0 to 1.');
      const thresholds = Object.freeze(builtIns.Array.from(given.length === 0 ? [0] : given.sort((a, b) => a - b)));
      this.#observer = {
        self: this,
        callback,
        root: options?.root ?? null,
        margins,
        thresholds,
        targets: new Map(),
        queued: [],
      };
    }

    get root(): Element | Document | null {
      return this.#observer.root;
    }

    get rootMargin(): string {
      return this.#observer.margins.join(' ');
    }

    get thresholds(): readonly number[] {
      return this.#observer.thresholds;
    }

    observe(target: Element): void {
      if (!(target instanceof global.Element))
        throw realm.error('TypeError', 'An IntersectionObserver can only observe an Element.');
      if (!this.#observer.targets.has(target)) this.#observer.targets.set(target, -1);
      observers.add(this.#observer);
      check();
    }

    unobserve(target: Element): void {
      this.#observer.targets.delete(target);
      if (this.#observer.targets.size === 0) observers.delete(this.#observer);
    }

    disconnect(): void {
      this.#observer.targets.clear();
      this.#observer.queued.length = 0;
      observers.delete(this.#observer);
    }

    takeRecords(): object[] {
      return builtIns.Array.from(this.#observer.queued.splice(0));
    }
  }

  realm.define({ IntersectionObserver, IntersectionObserverEntry });
}
