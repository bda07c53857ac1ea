// Compiles the source into an empty dist/.
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT, runNode } from './process.mjs';

/**
 * Loading the rasterizer as hundreds of modules takes longer than drawing a first picture, so its entry points are
 * replaced by bundles, which share their common code. Names are kept for stack traces and profiles.
 */
function bundleRasterizer() {
  const { buildSync } = createRequire(import.meta.url)('esbuild');
  const options = {
    absWorkingDir: ROOT,
    outdir: 'dist/rasterizer',
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    packages: 'external',
    minifySyntax: true,
    minifyWhitespace: true,
    sourcemap: true,
  };
  const entries = readdirSync(join(ROOT, 'rasterizer')).filter((name) => /^[^.]+\.ts$/.test(name));
  buildSync({ ...options, entryPoints: entries.map((name) => `rasterizer/${name}`), splitting: true });
  buildSync({ ...options, entryPoints: ['rasterizer/device/threads/worker.ts'] });
}

export function compile(...compilerOptions) {
  rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
  runNode(['node_modules/typescript/bin/tsc', ...compilerOptions]);
  bundleRasterizer();
  chmodSync(join(ROOT, 'dist/cli/index.js'), 0o755);
}
