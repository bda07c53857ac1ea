// A module hook for Node that gives each scene its own copy of the user's modules that it imports. A helper that keeps
// a counter or a seed would otherwise make a picture depend on which scenes were drawn before it.
import type { InitializeHook, ResolveHook } from 'node:module';

const OWN_PACKAGE = new URL('../../', import.meta.url).href;
const TAG = 'exact-gl-scene';

let scenes = 0;
/** Shared with the main thread: how often a user's module has imported a package, which is not copied. */
let packageImports: Int32Array;

export const initialize: InitializeHook<Int32Array> = (counter) => void (packageImports = counter);

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const resolved = await nextResolve(specifier, context);
  const url = new URL(resolved.url);
  const tag = new URL(context.parentURL ?? OWN_PACKAGE).searchParams.get(TAG);
  if (url.protocol !== 'file:' || url.href.startsWith(OWN_PACKAGE)) return resolved;
  if (url.pathname.includes('/node_modules/')) {
    if (tag !== null) Atomics.add(packageImports, 0, 1);
    return resolved;
  }
  // Node keeps one instance of a module for each URL.
  url.searchParams.set(TAG, tag ?? String(scenes++));
  return { ...resolved, url: url.href };
};
