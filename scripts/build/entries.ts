// The modules that the build bundles, and what their bundles are called.
import { globSync } from 'tinyglobby';
import { ROOT } from '../process.mjs';

/** In dist/. It has no subfolders. */
export const BUNDLE_FOLDER = 'bundle';

export const MAIN_ENTRY = 'rasterizer/index.ts';

/** What `exports` in package.json offers. */
export const PUBLIC_ENTRIES = [
  MAIN_ENTRY,
  'page/globals.ts',
  'page/index.ts',
  'rasterizer/pipeline.ts',
  'rasterizer/batch/index.ts',
  'golden/index.ts',
  'golden/playwright/index.ts',
  'conformance/index.ts',
  'inspector/index.ts',
];

/**
 * What the command line, too, takes from the bundle: the rasterizer, so that a process has one copy of it, and the
 * meshes, whose packages users do not install.
 */
export const SHARED_ENTRIES = [
  ...globSync('rasterizer/*.ts', { cwd: ROOT, ignore: '**/*.test.ts' }).sort(),
  'rasterizer/batch/index.ts',
  'conformance/suites/kit/mesh.ts',
];

/** `rasterizer/batch/index.ts` becomes `rasterizer-batch`. */
export const bundleNameOf = (entry: string): string => entry.replace(/(\/index)?\.ts$/, '').replaceAll('/', '-');
