// Compiles the programs (the command line, its child processes, the benchmarks) to one ES module for each source file.
import { dirname, join, relative, resolve } from 'node:path';
import { build, type Plugin } from 'rolldown';
import { globSync } from 'tinyglobby';
import { ROOT } from '../process.mjs';
import { BUNDLE_FOLDER, bundleNameOf, PUBLIC_ENTRIES, SHARED_ENTRIES } from './entries.ts';

/** These are left out, unless another module imports them. */
const NOT_PROGRAMS = [
  '**/*.{test,d}.ts',
  '**/fixtures',
  '{node_modules,dist,out,scripts,docs}',
  // They have packages and a build of their own.
  'examples/pages',
  // They run from the source only.
  'examples/playwright',
  'conformance/suites/{khronos,mutation,robustness}',
  // The bundles have them.
  '{rasterizer,page,golden/{test-runners,playwright},inspector/page}',
  'scene/browser/{script,picture}.ts',
  ...PUBLIC_ENTRIES,
  ...SHARED_ENTRIES,
];

/** Adds to `pageEntries` the modules of page/ that it finds imported. */
function importsFromOutside(pageEntries: Set<string>): Plugin {
  return {
    name: 'imports-from-outside',
    resolveId(id, importer) {
      if (importer === undefined) return null;
      if (!id.startsWith('.')) return { id, external: true };
      const entry = relative(ROOT, resolve(dirname(importer), id)).replaceAll('\\', '/');
      if (entry.startsWith('page/')) pageEntries.add(entry);
      else if (!SHARED_ENTRIES.includes(entry)) return null;
      const bundle = relative(dirname(importer), join(ROOT, BUNDLE_FOLDER, `${bundleNameOf(entry)}.mjs`));
      return { id: bundle.replaceAll('\\', '/'), external: true };
    },
  };
}

/** Returns the modules of page/ that the programs take from the bundles. */
export async function compileModules(dist: string): Promise<string[]> {
  const pageEntries = new Set<string>();
  await build({
    cwd: ROOT,
    input: globSync('**/*.ts', { cwd: ROOT, ignore: NOT_PROGRAMS, absolute: true }).sort(),
    platform: 'node',
    transform: { target: 'node20' },
    plugins: [importsFromOutside(pageEntries)],
    makeAbsoluteExternalsRelative: false,
    output: { dir: dist, preserveModules: true, preserveModulesRoot: ROOT, sourcemap: true },
  });
  return [...pageEntries].sort();
}
