// Compiles the source into an empty dist/.
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, runNode } from './process.mjs';

export function compile(...compilerOptions) {
  rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
  runNode(['node_modules/typescript/bin/tsc', ...compilerOptions]);
  runNode(['node_modules/rolldown/bin/cli.mjs', '--config', 'scripts/rolldown.config.mjs'], 'ignore');
  runNode(['--import', 'tsx', '-e', "import('./scripts/build/pages.ts').then((m) => m.bundlePages('dist'))"]);
  chmodSync(join(ROOT, 'dist/cli/index.js'), 0o755);
}
