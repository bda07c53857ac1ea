// How our own classes take part in `structuredClone` and `postMessage`. Each method throws if the object is closed.
import type { Realm } from './realm.ts';

export const CLONE = Symbol('clone');
export const TRANSFER = Symbol('transfer');

export interface Cloneable {
  /** A copy that belongs to `target`. */
  [CLONE](target: Realm): object;
}

export interface Transferable {
  /** The same, but this object is left detached. */
  [TRANSFER](target: Realm): object;
}
