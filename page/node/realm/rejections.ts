// Hands a realm the rejections of its own promises that nobody handled. Node reports them all to the process.
import { runInThisContext } from 'node:vm';
import type { Realm } from './realm.ts';
import { describeThrown } from './thrown.ts';

/** In Jest, the global `process` is a copy on which Node emits nothing. */
const realProcess = runInThisContext('process') as NodeJS.Process;

/** By the prototype of their promises. A closed realm stays, since its promises may still reject. */
const realms = new WeakMap<object, Realm>();
let isWatching = false;

function realmOf(value: unknown): Realm | undefined {
  const prototype =
    typeof value === 'object' && value !== null ? (Object.getPrototypeOf(value) as object | null) : null;
  return prototype === null ? undefined : (realms.get(prototype) ?? realmOf(prototype));
}

function report(realm: Realm, reason: unknown, promise: Promise<unknown>): void {
  if (realm.isClosed) return;
  const { PromiseRejectionEvent, Event } = realm.environment.window;
  // A test runner's DOM may lack the class.
  const event =
    PromiseRejectionEvent === undefined
      ? Object.assign(new Event('unhandledrejection', { cancelable: true }), { reason, promise })
      : new PromiseRejectionEvent('unhandledrejection', { cancelable: true, reason, promise });
  if (realm.global.dispatchEvent(event))
    realm.environment.faults.add(`Uncaught (in a promise) ${describeThrown(reason)}`);
}

/** A listener would not do: a test runner's own would hear of the rejection too, and fail whichever test is running. */
function watchProcess(): void {
  const emit = realProcess.emit as (event: string, ...args: unknown[]) => boolean;
  realProcess.emit = function (this: NodeJS.Process, event: string, ...args: unknown[]): boolean {
    if (event === 'rejectionHandled' && realmOf(args[0]) !== undefined) return true;
    const realm = event === 'unhandledRejection' ? realmOf(args[1]) : undefined;
    if (realm === undefined) return emit.call(this, event, ...args);
    report(realm, args[0], args[1] as Promise<unknown>);
    return true;
  } as typeof realProcess.emit;
}

export function catchRejections(realm: Realm): void {
  if (!isWatching) watchProcess();
  isWatching = true;
  realms.set(realm.builtIns.Promise.prototype, realm);
}
