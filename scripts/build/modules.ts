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
  // They run from the source only.
  'conformance/suites/{khronos,mutation,robustness}',
  // The bundles have them.
  '{rasterizer,golden/test-runners,inspector/page}',
  ...PUBLIC_ENTRIES,
  ...SHARED_ENTRIES,
];

const SHARED_BY_PATH = new Map(SHARED_ENTRIES.map((entry) => [join(ROOT, entry), entry]));

const importsFromOutside: Plugin = {
  name: 'imports-from-outside',
  resolveId(id, importer) {
    if (importer === undefined) return null;
    if (!id.startsWith('.')) return { id, external: true };
    const entry = SHARED_BY_PATH.get(resolve(dirname(importer), id));
    if (entry === undefined) return null;
    const bundle = relative(dirname(importer), join(ROOT, BUNDLE_FOLDER, `${bundleNameOf(entry)}.mjs`));
    return { id: bundle.replaceAll('\\', '/'), external: true };
  },
};

export async function compileModules(dist: string): Promise<void> {
  await build({
    cwd: ROOT,
    input: globSync('**/*.ts', { cwd: ROOT, ignore: NOT_PROGRAMS, absolute: true }).sort(),
    platform: 'node',
    transform: { target: 'node20' },
    plugins: [importsFromOutside],
    makeAbsoluteExternalsRelative: false,
    output: { dir: dist, preserveModules: true, preserveModulesRoot: ROOT, sourcemap: true },
  });
}
