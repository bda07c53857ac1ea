// The parts of a page are installed on a stand-in for the window. What they add is then made global, except where the
// program already has such an API.
import type { Global } from '../realm/environment.ts';
import { isFake } from './frames.ts';

/** Programs hand these to Node's own modules and to their test runner. */
const KEPT = new Set(
  `Blob File MessageChannel MessagePort BroadcastChannel structuredClone WebAssembly SubtleCrypto WebSocket EventSource
  TextEncoder TextDecoder`.split(/\s+/),
);
const STREAMS_API = /Stream|QueuingStrategy/;

/** These only work with one another. Jest's jsdom has `Headers` and none of the others. */
const FETCH_API = ['fetch', 'Headers', 'Request', 'Response'];

export function boundTo(window: object, name: string | symbol, value: unknown): unknown {
  return typeof value === 'function' && typeof name === 'string' && /^[a-z]/.test(name) ? value.bind(window) : value;
}

/** happy-dom's `Document` is a subclass that its own document does not extend. */
function documentClassOf({ Document, document }: Global): object {
  return Object.prototype.isPrototypeOf.call(Document.prototype, document) ? Document : Object.getPrototypeOf(Document);
}

/** It reads as `window` does, and whatever is written to it goes to `added`. */
export function createStandIn(window: Global, added: object): Global {
  // The parts add to `URL` and `crypto`, which must stay as they are.
  const copies = { URL: class URL extends window.URL {}, crypto: {}, console, Document: documentClassOf(window) };
  const sourceOf = (name: string | symbol): object =>
    Object.hasOwn(added, name) ? added : Object.hasOwn(copies, name) ? copies : window;
  return new Proxy(added, {
    get: (_, name) => {
      const value: unknown = Reflect.get(sourceOf(name), name);
      return sourceOf(name) === window ? boundTo(window, name, value) : value;
    },
    has: (_, name) => name in sourceOf(name),
    getOwnPropertyDescriptor: (_, name) => {
      const descriptor = Object.getOwnPropertyDescriptor(sourceOf(name), name);
      return descriptor && { ...descriptor, configurable: true };
    },
    set: (_, name, value) => Reflect.set(added, name, value),
  }) as Global;
}

export function publish(added: object, scope: Global): void {
  const has = (name: string): boolean => name in scope && Reflect.get(scope, name) !== undefined;
  const isKept = (name: string): boolean => {
    if (FETCH_API.includes(name)) return 'fetch' in scope;
    if (name.endsWith('AnimationFrame')) return has(name) && isFake(Reflect.get(scope, name));
    return (KEPT.has(name) || STREAMS_API.test(name)) && has(name);
  };
  const descriptors = Object.entries(Object.getOwnPropertyDescriptors(added)).filter(([name]) => !isKept(name));
  for (const [name, descriptor] of descriptors) Object.defineProperty(scope, name, descriptor);
}
