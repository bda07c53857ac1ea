// Module hooks for Node, which mend what tsx would do to a scene.
import { readFile } from 'node:fs/promises';
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';

const MODULE_SYNTAX = /^\s*(import\s*[\w{*'"]|export\s)/m;
/** What esbuild, with which tsx compiles, says after an install with `--omit=optional`. */
const NO_ESBUILD = /The package "@esbuild\/.*" could not be found/;

/**
 * A scene is an ES module even where no package.json says so. There tsx would make CommonJS of it, which can neither
 * await at the top level nor use import.meta.
 */
export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const resolved = await nextResolve(specifier, context);
  const url = new URL(resolved.url);
  const isAmbiguous = url.protocol === 'file:' && resolved.format !== 'module' && /\.[jt]sx?$/.test(url.pathname);
  if (!isAmbiguous || url.pathname.includes('/node_modules/')) return resolved;
  return MODULE_SYNTAX.test(await readFile(url, 'utf8')) ? { ...resolved, format: 'module' } : resolved;
};

/** Without esbuild, JavaScript and the JSON that it imports still load. */
export const load: LoadHook = async (url, context, nextLoad) => {
  try {
    return await nextLoad(url, context);
  } catch (error) {
    if (!NO_ESBUILD.test(String(error))) throw error;
    const path = fileURLToPath(url);
    if (path.endsWith('.json')) {
      const source = `export default JSON.parse(${JSON.stringify(await readFile(path, 'utf8'))});`;
      return { format: 'module', source, shortCircuit: true };
    }
    const message =
      `${path} must be compiled by esbuild, whose program was left out with the optional packages. Write it in ` +
      'JavaScript, or install again without --omit=optional. --ignore-scripts may stay, and keeps gl from compiling.';
    // Its stack would show nothing of the user's.
    throw Object.assign(new Error(message), { stack: message });
  }
};
