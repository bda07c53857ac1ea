// What every realm with a virtual clock gets before its web APIs.
import { extname } from 'node:path';
import { Script } from 'node:vm';
import { pageScript } from '../../../support/html/page-script.ts';
import { installClock } from '../../clock/index.ts';
import { installMath } from '../../math/index.ts';
import { installPerformance } from './performance.ts';
import type { Realm } from './realm.ts';
import { catchRejections } from './rejections.ts';

/** The standard allows that nothing is ever collected. Then no picture can depend on when something is. */
function hideGarbageCollection(realm: Realm): void {
  const targets = new WeakMap<object, object>();
  const { WeakRef, FinalizationRegistry } = realm.global;
  realm.define({
    WeakRef: class extends WeakRef<object> {
      constructor(target: object) {
        super(target);
        targets.set(this, target);
      }
    },
    FinalizationRegistry: class extends FinalizationRegistry<unknown> {
      constructor() {
        super(() => undefined);
      }
    },
  });
}

export function installBasics(realm: Realm, seed: number): void {
  const resolved = realm.builtIns.Promise.resolve();
  installPerformance(realm);
  installClock(realm, realm.environment.loop, seed);
  installMath(realm.global);
  hideGarbageCollection(realm);
  catchRejections(realm);
  realm.define({
    queueMicrotask: (callback: () => void): void => void resolved.then(() => realm.call(callback)),
    reportError: (error: unknown): void => realm.reportError(error),
    isSecureContext: true,
    crossOriginIsolated: false,
  });
  // Only an isolated page has it. Workers take turns on one thread here, so none could wait for another.
  Reflect.deleteProperty(realm.global, 'SharedArrayBuffer');
}

let newerBuiltIns: Script | undefined;

/** The result comes last in a realm, since `ArrayBuffer.prototype.transfer` is built on its `structuredClone`. */
export async function loadNewerBuiltIns(): Promise<(realm: Realm) => void> {
  const module = new URL(`newer-built-ins${extname(import.meta.url)}`, import.meta.url);
  const script = (newerBuiltIns ??= new Script(`(() => {${await pageScript(module)}})()`));
  return ({ global }) => {
    // core-js draws a random number for its keys, which must not come out of the page's sequence.
    const { random } = global.Math;
    global.Math.random = () => 0.5;
    script.runInContext(global);
    global.Math.random = random;
  };
}
