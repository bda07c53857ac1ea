// The events by which `XMLHttpRequest` and `FileReader` tell how far they are.
import type { Realm } from '../realm/realm.ts';

export const PROGRESS_EVENTS = ['loadstart', 'progress', 'abort', 'error', 'load', 'loadend'];

/** A `total` of 0 means that it is not known. */
export function fireProgress(realm: Realm, target: EventTarget, type: string, loaded = 0, total = loaded): void {
  const { ProgressEvent } = realm.environment.window;
  target.dispatchEvent(new ProgressEvent(type, { loaded, total, lengthComputable: total > 0 }));
}

/** Web IDL puts a constant on both a class and its instances. Each name stands for its index. */
export function defineStates(Class: { prototype: object }, ...names: string[]): void {
  for (const owner of [Class, Class.prototype]) {
    names.forEach((name, value) => Object.defineProperty(owner, name, { value, enumerable: true }));
  }
}
