// Gives the code that runs in a web page as one classic script.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

/** The variable in which a script leaves its module's exports. */
export const PAGE_EXPORTS = 'pageExports';

/** Where the build stores the script of a compiled module. */
export const scriptFileOf = (module: string): string => module.replace(/\.js$/, '.bundle.js');

/**
 * A module in TypeScript is bundled now, with all that it imports. For a compiled one the build has done that, so an
 * installed package needs no bundler. The build has a list of these modules, `PAGE_MODULES`.
 */
export async function pageScript(module: URL): Promise<string> {
  const path = fileURLToPath(module);
  if (!path.endsWith('.ts')) return readFile(scriptFileOf(path), 'utf8');
  const { build } = await import('esbuild');
  // Names stay as they are, because WebGL's classes are known by theirs.
  const options = { bundle: true, minifyWhitespace: true, write: false, logLevel: 'error' } as const;
  return (await build({ ...options, entryPoints: [path], globalName: PAGE_EXPORTS })).outputFiles[0].text;
}
