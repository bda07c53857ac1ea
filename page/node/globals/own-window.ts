// Gives a program that has no DOM the globals of a window from jsdom. Those that Node has stay Node's.
import { runInThisContext } from 'node:vm';
import { createWindow, ORIGIN } from '../document/window.ts';
import type { Global } from '../realm/environment.ts';
import { acceptNodeEvents } from './node-events.ts';
import { boundTo } from './publish.ts';
import { throwUncaught } from './real-time-loop.ts';

const NAMES_OF_WINDOW = ['window', 'self', 'top', 'parent', 'frames'];

/** Newer Nodes have these in forms that libraries for pages cannot use. */
const REPLACED = ['navigator', 'Navigator', 'localStorage', 'sessionStorage', 'Storage'];

const VIEWPORT = { innerWidth: 800, innerHeight: 600, outerWidth: 800, outerHeight: 600 };

/** jsdom gives a window the built-ins of Node's first realm, and Jest runs the program in another. */
function useBuiltInsOf(scope: Global, window: Global): void {
  const first: object = runInThisContext('globalThis');
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(window))) {
    if (typeof value === 'function' && value === Object.getOwnPropertyDescriptor(first, name)?.value) {
      Reflect.set(window, name, Reflect.get(scope, name));
    }
  }
}

function forward(window: Global, name: string): PropertyDescriptor {
  const { get, set } = Object.getOwnPropertyDescriptor(window, name) ?? {};
  if (get === undefined) return { value: boundTo(window, name, Reflect.get(window, name)), writable: true };
  // A program may put its own value in the place of any global, as it could before this one was defined.
  const replace = (value: unknown): unknown => Object.defineProperty(globalThis, name, { value, writable: true });
  return { get: get.bind(window), set: set !== undefined && name.startsWith('on') ? set.bind(window) : replace };
}

/** Returns jsdom's window. The program's `window` is its global object, as in a browser. */
export function installOwnWindow(scope: Global): Global {
  const window = createWindow(`${ORIGIN}/`, { onUncaught: throwUncaught });
  Object.assign(window, VIEWPORT);
  useBuiltInsOf(scope, window);
  const names = [...Object.getOwnPropertyNames(window), ...Object.keys(window.EventTarget.prototype)];
  for (const name of names) {
    const isWanted = !(name in scope) || REPLACED.includes(name) || name === 'document';
    if (!isWanted || name.startsWith('_') || NAMES_OF_WINDOW.includes(name)) continue;
    Object.defineProperty(scope, name, { ...forward(window, name), configurable: true });
  }
  for (const name of NAMES_OF_WINDOW) {
    Object.defineProperty(scope, name, { value: scope, writable: true, configurable: true });
  }
  Object.defineProperty(window.document, 'defaultView', { value: scope, configurable: true });
  acceptNodeEvents(scope, window);
  return window;
}
