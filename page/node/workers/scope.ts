// What only a worker's global scope has: HTML's `DedicatedWorkerGlobalScope`.
import { URL } from 'node:url';
import { LoadError, type Resource } from '../loading/site.ts';
import { decodeUtf8 } from '../loading/text.ts';
import { resolveUrl } from '../loading/urls.ts';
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

  /** The scope is a context's own global object, whose prototype is not ours to choose. */
  class WorkerGlobalScope {
    static [Symbol.hasInstance](value: unknown): boolean {
      return value === global;
    }
  }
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
    constructor: DedicatedWorkerGlobalScope,
    self: global,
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
  Object.defineProperty(global, Symbol.toStringTag, { value: 'DedicatedWorkerGlobalScope', configurable: true });
  defineEventHandlers(global, 'message', 'messageerror');
  refuseToBlock(realm);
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

/** Nothing else runs while a worker does, so nothing could wake it. A wait with a limit ends at once. */
function refuseToBlock(realm: Realm): void {
  const { Atomics } = realm.builtIns;
  const { wait } = Atomics;
  Object.assign(Atomics, {
    wait(array: Int32Array, index: number, value: number, timeout = Infinity): string {
      const result = wait(array, index, value, 0);
      if (result === 'not-equal' || timeout < Infinity) return result;
      const error = realm.error(
        'TypeError',
        'Atomics.wait would never end, as workers take turns on one thread. Use messages, or a build without threads.',
      );
      realm.environment.faults.add(error.message);
      throw error;
    },
  });
}
