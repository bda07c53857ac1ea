// The global object of a worker, before it has any API of its own.
import { constants, createContext } from 'node:vm';
import type { Environment, Global } from './environment.ts';
import { Realm } from './realm.ts';

/** The DOM library's that a worker has too. */
const FROM_WINDOW = `AbortController AbortSignal CustomEvent DOMException ErrorEvent Event EventTarget MessageEvent
  ProgressEvent PromiseRejectionEvent URL URLSearchParams atob btoa console origin`.split(/\s+/);

/** A DOM library keeps a target's state under symbols. The global takes over that of a new target. */
function makeEventTarget(global: Global, Target: typeof EventTarget): void {
  const target = new Target();
  Object.setPrototypeOf(global, Object.create(Target.prototype));
  for (const key of Reflect.ownKeys(target)) {
    const state: unknown = Reflect.get(target, key);
    Object.defineProperty(global, key, { value: state, writable: true, configurable: true });
    for (const inner of Object.getOwnPropertySymbols(Object(state))) {
      if (Reflect.get(state as object, inner) === target) Reflect.set(state as object, inner, global);
    }
  }
  for (const name of ['addEventListener', 'removeEventListener', 'dispatchEvent'] as const) {
    Object.assign(global, { [name]: Target.prototype[name].bind(global) });
  }
}

/** happy-dom's targets have private fields, so there the global passes its events through one. */
function passEventsThrough(global: Global, target: EventTarget): void {
  const listeners = new WeakMap<object, EventListener>();
  const bound = (listener: EventListenerOrEventListenerObject): EventListenerOrEventListenerObject => {
    if (typeof listener !== 'function') return listener;
    if (!listeners.has(listener)) listeners.set(listener, listener.bind(global));
    return listeners.get(listener)!;
  };
  for (const name of ['addEventListener', 'removeEventListener'] as const) {
    global[name] = (...[type, listener, options]: Parameters<Node['addEventListener']>) =>
      target[name](type, bound(listener!), options);
  }
  global.dispatchEvent = (event) => target.dispatchEvent(event);
}

export function createWorkerScope(environment: Environment, url: string): Realm {
  const global = createContext(constants.DONT_CONTEXTIFY) as Global;
  const realm = new Realm(environment, { global, baseUrl: () => url });
  if ('happyDOM' in environment.window) passEventsThrough(global, new realm.EventTarget());
  else makeEventTarget(global, realm.EventTarget);
  for (const name of FROM_WINDOW) Reflect.set(global, name, Reflect.get(environment.window, name));
  Object.assign(global, { self: global, crypto: {} });
  return realm;
}
