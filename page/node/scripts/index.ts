// Runs classic scripts and modules, in a window or a worker.
import type { Realm } from '../realm/realm.ts';
import { ModuleLoader } from './module-loader.ts';
import { rewriteDynamicImports } from './module-syntax.ts';
import { evaluate } from './source.ts';

/** Each classic script that calls `import()` gets a global function in its place. This counts them. */
const importFunctions = new WeakMap<Realm, number>();

function withDynamicImports(realm: Realm, text: string, baseUrl: string): string {
  if (!/\bimport\s*\(/.test(text)) return text;
  const count = importFunctions.get(realm) ?? 0;
  importFunctions.set(realm, count + 1);
  const name = `ï${String(count).padStart(5, '0')}`;
  const value = ModuleLoader.of(realm).importFunction(baseUrl);
  Object.defineProperty(realm.scope, name, { value, configurable: true });
  try {
    return rewriteDynamicImports(text, name);
  } catch {
    // The engine says best what is wrong with it.
    return text;
  }
}

/** It throws what the script throws. `inline` is for a script in the document, whose URL `url` then is. */
export function runClassicScript(realm: Realm, text: string, url: string, inline?: { lineOffset: number }): void {
  const code = withDynamicImports(realm, text, inline === undefined ? url : realm.baseUrl());
  evaluate(realm, { text, url, ...inline }, code);
}

/**
 * Loads a module with all that it imports, and runs it as far as its first `await`. A task can wait for this, but not
 * for `finished`, which may need later tasks. It rejects if the graph does not load, and `finished` if a module throws.
 */
export async function importModule(realm: Realm, url: string): Promise<{ finished: Promise<unknown> }> {
  const loader = ModuleLoader.of(realm);
  const module = loader.fetch(url);
  await loader.link(module);
  return { finished: Promise.resolve(module.evaluate()) };
}
