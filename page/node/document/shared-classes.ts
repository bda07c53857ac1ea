// jsdom has one set of style sheet classes for all its windows. What a page changes in them is undone when it closes.
import type { Global } from '../realm/environment.ts';

const SHARED = /^(CSS\w+|StyleSheet|MediaList)$/;

/** By class or prototype, as it was while no page was open. */
let original: Map<object, PropertyDescriptorMap> | undefined;
let openWindows = 0;

function restore(holder: object, properties: PropertyDescriptorMap): void {
  for (const key of Reflect.ownKeys(holder)) if (!Object.hasOwn(properties, key)) Reflect.deleteProperty(holder, key);
  for (const key of Reflect.ownKeys(properties)) Reflect.defineProperty(holder, key, properties[key]);
}

/** Call before anything changes the window. The result is to be called when it closes. */
export function guardSharedClasses(window: Global): () => void {
  const names = Object.getOwnPropertyNames(window).filter((name) => SHARED.test(name));
  const holders = names
    .map((name) => Reflect.get(window, name) as typeof Object)
    .flatMap((Class) => [Class, Class.prototype]);
  original ??= new Map(holders.map((holder) => [holder, Object.getOwnPropertyDescriptors(holder)]));
  openWindows++;
  return () => {
    if (--openWindows > 0) return;
    for (const [holder, properties] of original!) restore(holder, properties);
    original = undefined;
  };
}
