// `Worker`. Its script runs in a realm of its own, on the page's thread and loop, so the order of all work is fixed.
import { LoadError } from '../loading/site.ts';
import { decodeUtf8 } from '../loading/text.ts';
import { resolveUrl } from '../loading/urls.ts';
import { defineEventHandlers } from '../realm/expose.ts';
import type { Realm } from '../realm/realm.ts';
import { describeThrown, placeOf } from '../realm/thrown.ts';
import { importModule, runClassicScript } from '../scripts/index.ts';
import { ModuleLoader } from '../scripts/module-loader.ts';
import { Endpoint, type Transfer, transferListOf } from './endpoint.ts';
import { installWorkerScope } from './scope.ts';

/** Each has a realm, so a page that starts workers without end would run out of memory. */
export const MOST_WORKERS = 256;

const RUNNING = new WeakMap<object, Set<Realm>>();

export function installWorker(parent: Realm): void {
  const { environment } = parent;
  const children = new Set<Realm>();
  if (!RUNNING.has(environment)) RUNNING.set(environment, new Set());
  const running = RUNNING.get(environment)!;

  class Worker extends parent.EventTarget {
    readonly #realm: Realm;
    readonly #endpoint = new Endpoint(parent, 'a message from a worker');

    constructor(script: unknown, options?: WorkerOptions | null) {
      super();
      const { type = 'classic', name = '' } = options ?? {};
      if (type !== 'classic' && type !== 'module') {
        throw parent.error('TypeError', `A worker's type is "classic" or "module", not "${type}".`);
      }
      if (running.size === MOST_WORKERS) {
        throw parent.error('RangeError', `A page can have ${MOST_WORKERS} workers at once. Terminate the idle ones.`);
      }
      const url = resolveUrl(parent, script, 'SyntaxError');
      const realm = environment.createWorkerRealm(url);
      const inside = new Endpoint(realm, 'a message to a worker');
      this.#realm = realm;
      this.#endpoint.entangle(inside);
      this.#endpoint.start(this);
      for (const set of [children, running]) {
        set.add(realm);
        realm.onClose(() => set.delete(realm));
      }
      realm.onClose(() => inside.close());
      realm.onUnhandledError = (error) => passOn(parent, this, error);
      installWorkerScope(realm, { url, name: `${name}`, type, endpoint: inside });
      const run = type === 'module' ? loadModule(realm, url) : loadClassicScript(realm, url);
      environment.loop.queueTask("a worker's script", async () => {
        if (realm.isClosed) return;
        if (await run()) return inside.start(realm.global);
        realm.close();
        parent.call(() => parent.fire(this, 'error'));
      });
    }

    postMessage(value: unknown, transfer?: Transfer): void {
      this.#endpoint.post(value, transferListOf(parent, transfer));
    }

    terminate(): void {
      this.#endpoint.close();
      this.#realm.close();
    }
  }

  defineEventHandlers(Worker.prototype, 'message', 'messageerror', 'error');
  parent.define({ Worker });
  parent.onClose(() => children.forEach((child) => child.close()));
}

/** Runs the worker's script. False means that it did not load, which is a fault by then. */
type Run = () => boolean | Promise<boolean>;

function loadClassicScript(realm: Realm, url: string): Run {
  const load = realm.environment.site.request(url);
  return () => {
    try {
      runClassicScript(realm, decodeUtf8(load().bytes), url);
    } catch (error) {
      if (error instanceof LoadError) return false;
      realm.reportError(error);
    }
    return true;
  };
}

function loadModule(realm: Realm, url: string): Run {
  const fail = (error: unknown): boolean => {
    if (!(error instanceof LoadError)) realm.environment.faults.add(`A worker did not start. ${describeThrown(error)}`);
    return false;
  };
  ModuleLoader.of(realm).request(url);
  return () =>
    importModule(realm, url).then(({ finished }) => {
      finished.catch((error: unknown) => realm.reportError(error));
      return true;
    }, fail);
}

/** An error that the worker did not handle goes to the `Worker` object, and from there to the parent's own scope. */
function passOn(parent: Realm, worker: EventTarget, error: unknown): void {
  const message = `Uncaught ${describeThrown(error, { withPlace: false })}`;
  const event = new parent.environment.window.ErrorEvent('error', { cancelable: true, message, ...placeOf(error) });
  parent.environment.loop.queueTask("a worker's error", () => {
    if (parent.isClosed) parent.onUnhandledError(error);
    else if (worker.dispatchEvent(event)) parent.reportError(error);
  });
}
