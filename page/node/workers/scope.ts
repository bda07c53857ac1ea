// What only a worker's global scope has: HTML's `DedicatedWorkerGlobalScope`.
import { URL } from 'node:url';
import { LoadError, type Resource } from '../loading/site.ts';
import { decodeUtf8 } from '../loading/text.ts';
import { resolveUrl } from '../loading/urls.ts';
import type { Global } from '../realm/environment.ts';
import { defineEventHandlers } from '../realm/expose.ts';
import type { Realm } from '../realm/realm.ts';
import { runClassicScript } from '../scripts/index.ts';
import { type Endpoint, type Transfer, transferListOf } from './endpoint.ts';

export interface ScopeOptions {
  url: string;
  name: string;
  type: WorkerType;
  endpoint: Endpoint;
}

const LOCATION_PARTS = [
  'href',
  'origin',
  'protocol',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const;

/** What a worker's `navigator` has of the window's. */
const NAVIGATOR_PARTS = [
  ...(['appCodeName', 'appName', 'appVersion', 'platform', 'product', 'userAgent'] as const),
  ...(['hardwareConcurrency', 'language', 'languages', 'onLine'] as const),
];

export function installWorkerScope(realm: Realm, { url, name, type, endpoint }: ScopeOptions): void {
  const { global, environment } = realm;
  const parsed = new URL(url);

  class WorkerGlobalScope extends realm.EventTarget {}
  class DedicatedWorkerGlobalScope extends WorkerGlobalScope {}
  class WorkerNavigator {}
  class WorkerLocation {
    toString(): string {
      return url;
    }
  }

  realm.define({
    WorkerGlobalScope,
    DedicatedWorkerGlobalScope,
    WorkerLocation,
    WorkerNavigator,
    name,
    origin: parsed.origin,
    location: Object.freeze(withParts(new WorkerLocation(), parsed, LOCATION_PARTS)),
    navigator: withParts(new WorkerNavigator(), environment.window.navigator, NAVIGATOR_PARTS),
    postMessage: (value: unknown, transfer?: Transfer): void => endpoint.post(value, transferListOf(realm, transfer)),
    // The script that calls it runs to its end.
    close: (): void => void Promise.resolve().then(() => realm.close()),
    importScripts(...urls: unknown[]): void {
      if (type === 'module') throw realm.error('TypeError', "Module scripts don't support importScripts().");
      for (const each of urls.map((given) => resolveUrl(realm, given, 'SyntaxError'))) {
        runClassicScript(realm, decodeUtf8(readScript(realm, each).bytes), each);
      }
    },
  });
  Object.setPrototypeOf(global, DedicatedWorkerGlobalScope.prototype);
  defineEventHandlers(global, 'message', 'messageerror', 'unhandledrejection');
  defineOnError(global);
}

function withParts<Source>(object: object, source: Source, names: readonly (keyof Source)[]): object {
  return Object.assign(object, Object.fromEntries(names.map((name) => [name, source[name]])));
}

function readScript(realm: Realm, url: string): Resource {
  try {
    return realm.environment.site.read(url);
  } catch (error) {
    throw error instanceof LoadError ? realm.error('NetworkError', `importScripts failed: ${error.message}`) : error;
  }
}

/** Unlike other handlers, a scope's `onerror` gets the event's parts, and cancels it by returning true. */
function defineOnError(global: Global): void {
  let handler: OnErrorEventHandler = null;
  const listener = (event: ErrorEvent): void => {
    const { message, filename, lineno, colno, error } = event;
    if (handler?.call(global, message, filename, lineno, colno, error) === true) event.preventDefault();
  };
  Object.defineProperty(global, 'onerror', {
    get: () => handler,
    set(value: unknown) {
      handler = typeof value === 'function' ? (value as OnErrorEventHandler) : null;
      global.addEventListener('error', listener);
    },
    enumerable: true,
    configurable: true,
  });
}
