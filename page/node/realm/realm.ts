// A realm is one global scope, a window's or a worker's, with its own `Object`, `Promise`, `Uint8Array` and so on.
// Our code runs outside it. This class hands values, classes and tasks over in the form that the page expects.
import type { Environment, Global } from './environment.ts';
import { exposeClass, type Implementation } from './expose.ts';
import { describeThrown, placeOf } from './thrown.ts';

export interface RealmOptions {
  /** The object that the page sees as `self`. */
  global: Global;
  /** Has the realm's own `Promise` and the rest. It is `global`, unless a test runner keeps its DOM apart. */
  builtIns?: typeof globalThis;
  /** What relative URLs are resolved against. */
  baseUrl(): string;
}

const BUILT_INS = [
  ...(['Object', 'Array', 'Promise', 'JSON', 'Map', 'Set', 'Date', 'RegExp', 'WebAssembly'] as const),
  ...(['Error', 'EvalError', 'RangeError', 'ReferenceError', 'SyntaxError', 'TypeError', 'URIError'] as const),
  ...(['ArrayBuffer', 'DataView', 'Float32Array', 'Float64Array', 'Uint8ClampedArray'] as const),
  ...(['Int8Array', 'Int16Array', 'Int32Array', 'BigInt64Array'] as const),
  ...(['Uint8Array', 'Uint16Array', 'Uint32Array', 'BigUint64Array'] as const),
];
type BuiltIns = Pick<typeof globalThis, (typeof BUILT_INS)[number]>;

export class Realm {
  readonly global: Global;
  /** The global object in which the realm's scripts run. Under `exact-gl/globals`, `global` stands in for it. */
  readonly scope: typeof globalThis;
  /** As they were before the page could replace them. */
  readonly builtIns: BuiltIns;
  /** The base of our classes that fire events. What a listener throws is reported to this realm. */
  readonly EventTarget: typeof EventTarget;
  readonly baseUrl: () => string;
  /** The names that `define` has given the global object. */
  readonly definedNames = new Set<string>();
  isClosed = false;
  /** Gets an error that no handler of this realm took. A worker passes it on to its parent. */
  onUnhandledError = (error: unknown): void => this.environment.faults.add(`Uncaught ${describeThrown(error)}`);
  readonly #dom: Pick<Global, 'DOMException' | 'Event' | 'ErrorEvent'>;
  readonly #exposed = new Map<object, new (...args: unknown[]) => object>();
  readonly #closeSteps: (() => void)[] = [];
  #isReporting = false;

  constructor(
    readonly environment: Environment,
    { global, builtIns = global, baseUrl }: RealmOptions,
  ) {
    const { DOMException, Event, ErrorEvent } = environment.window;
    this.global = global;
    this.scope = builtIns;
    this.baseUrl = baseUrl;
    this.builtIns = Object.fromEntries(BUILT_INS.map((name) => [name, builtIns[name]])) as BuiltIns;
    this.#dom = { DOMException, Event, ErrorEvent };
    this.EventTarget = reportingEventTarget(this);
  }

  get isWindow(): boolean {
    return this.global === this.environment.window;
  }

  /** Makes globals of the values. A class takes its key as its name, which must outlive a bundler's renaming. */
  define(values: Record<string, unknown>): void {
    for (const [name, value] of Object.entries(values)) {
      if (typeof value === 'function' && /^[A-Z]/.test(name)) this.#nameClass(value, name);
      Object.defineProperty(this.global, name, { value, writable: true, configurable: true });
      this.definedNames.add(name);
    }
  }

  /**
   * Makes globals of classes that are declared once for all realms, and whose constructors take the realm first. The
   * page gets a copy of each to construct, extend or patch. `sealed` ones are those that only `create` can construct.
   */
  defineClasses(classes: Record<string, Implementation>, { sealed = false } = {}): void {
    for (const [name, Class] of Object.entries(classes)) {
      const Exposed = exposeClass(this, Class, this.#exposed.get(Object.getPrototypeOf(Class)), sealed);
      this.#exposed.set(Class, Exposed);
      this.define({ [name]: Exposed });
    }
  }

  /** An instance of a class from `defineClasses`, as if the page had made it. */
  create<Args extends unknown[], Instance>(
    Class: new (realm: Realm, ...args: Args) => Instance,
    ...args: Args
  ): Instance {
    return Reflect.construct(Class, [this, ...args], this.#exposed.get(Class) ?? Class) as Instance;
  }

  /** One of JavaScript's errors if the name is `TypeError` or `RangeError`, and otherwise a `DOMException`. */
  error(name: string, message: string): Error {
    if (name === 'TypeError' || name === 'RangeError') return new this.builtIns[name](message);
    return new this.#dom.DOMException(message, name);
  }

  /** A copy that passes the page's `instanceof ArrayBuffer`. */
  arrayBufferOf(bytes: Uint8Array | Uint8ClampedArray): ArrayBuffer {
    return new this.builtIns.Uint8Array(bytes).buffer;
  }

  /** Returns false if a listener cancelled it. */
  fire(target: EventTarget, type: string, init?: EventInit): boolean {
    return target.dispatchEvent(new this.#dom.Event(type, init));
  }

  /** `run` is dropped if the realm has closed by then. What it throws is reported as the page's error. */
  queueTask(label: string, run: () => void): void {
    this.environment.loop.queueTask(label, () => this.call(run));
  }

  /**
   * A promise for the page, settled in a task of its own by what `work` returns or throws. If `work` is async, the
   * loop waits for it, so how long it takes changes no order. It must then wait for Node alone, never for the page.
   */
  later<Result>(label: string, work: () => Result | Promise<Result>): Promise<Result> {
    return new this.builtIns.Promise((resolve, reject) => {
      this.environment.loop.queueTask(label, async () => {
        try {
          if (!this.isClosed) resolve(await work());
        } catch (error) {
          reject(error);
        }
      });
    });
  }

  /** Calls the page's code, and reports what it throws. */
  call(run: () => unknown): void {
    try {
      if (!this.isClosed) run();
    } catch (error) {
      this.reportError(error);
    }
  }

  /** HTML's "report an exception". */
  reportError(error: unknown): void {
    if (this.#isReporting) return this.onUnhandledError(error);
    this.#isReporting = true;
    const message = `Uncaught ${describeThrown(error, { withPlace: false })}`;
    const event = new this.#dom.ErrorEvent('error', { cancelable: true, error, message, ...placeOf(error) });
    const isUnhandled = this.global.dispatchEvent(event);
    this.#isReporting = false;
    if (isUnhandled) this.onUnhandledError(error);
  }

  onClose(step: () => void): void {
    this.#closeSteps.push(step);
  }

  /** Nothing of the realm runs after this. */
  close(): void {
    this.isClosed = true;
    for (const step of this.#closeSteps.splice(0).reverse()) step();
  }

  #nameClass(Class: { name: string; prototype: object }, name: string): void {
    const label = { value: name, configurable: true };
    if (Class.name !== name && !this.#isDefined(Class)) Object.defineProperty(Class, 'name', label);
    if (Object.hasOwn(Class, 'prototype') && !Object.hasOwn(Class.prototype, Symbol.toStringTag)) {
      Object.defineProperty(Class.prototype, Symbol.toStringTag, label);
    }
  }

  /** `Image` and `HTMLImageElement`, for example, must not rename each other. */
  #isDefined(value: unknown): boolean {
    return [...this.definedNames].some((name) => Object.getOwnPropertyDescriptor(this.global, name)?.value === value);
  }
}

/** jsdom drops what a listener throws unless the target is a node or a window. */
function reportingEventTarget(realm: Realm): typeof EventTarget {
  const guards = new WeakMap<object, EventListener>();
  const guardOf = (listener: EventListenerOrEventListenerObject | null): EventListener | null => {
    if (Object(listener) !== listener || listener === null) return listener as null;
    if (!guards.has(listener)) {
      guards.set(listener, function (this: unknown, event) {
        realm.call(() => (typeof listener === 'function' ? listener.call(this, event) : listener.handleEvent(event)));
      });
    }
    return guards.get(listener)!;
  };
  return class EventTarget extends realm.environment.window.EventTarget {
    override addEventListener(
      ...[type, listener, options]: Parameters<globalThis.EventTarget['addEventListener']>
    ): void {
      super.addEventListener(type, guardOf(listener), options);
    }

    override removeEventListener(
      ...[type, listener, options]: Parameters<globalThis.EventTarget['removeEventListener']>
    ): void {
      super.removeEventListener(type, guardOf(listener), options);
    }
  };
}
