// A module hook for Node that gives each scene its own copy of the user's modules that it imports. A helper that keeps
// a counter or a seed would otherwise make a picture depend on which scenes were drawn before it.
import type { ResolveHook } from 'node:module';

const OWN_PACKAGE = new URL('../../', import.meta.url).href;
const TAG = 'exact-gl-scene';

let scenes = 0;

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const resolved = await nextResolve(specifier, context);
  const url = new URL(resolved.url);
  if (url.protocol !== 'file:' || url.pathname.includes('/node_modules/') || url.href.startsWith(OWN_PACKAGE)) {
    return resolved;
  }
  // Node keeps one instance of a module for each URL.
  url.searchParams.set(TAG, new URL(context.parentURL ?? OWN_PACKAGE).searchParams.get(TAG) ?? String(scenes++));
  return { ...resolved, url: url.href };
};
