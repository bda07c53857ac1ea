// `npm run golden` and `npm run golden:update`: guards the examples and the catalogue with `exact-gl golden`.
import { spawnSync } from 'node:child_process';
import { installPackages } from './npm-packages.mjs';
import { CLI, ROOT, runNode } from './process.mjs';

const SUITES = { examples: 'examples', catalogue: 'out/catalogue-scenes' };
const [action, ...options] = process.argv.slice(2);

installPackages();
runNode(['--import', 'tsx', 'conformance/write-scenes.ts', SUITES.catalogue]);
for (const [suite, scenes] of Object.entries(SUITES)) {
  const places = ['--root', scenes, '--dir', `golden/baselines/${suite}`, '--out', `out/golden/${suite}`];
  const args = [...CLI, 'golden', action, scenes, ...places, '--timeout', '120', ...options];
  const { status } = spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' });
  process.exitCode = Math.max(process.exitCode ?? 0, status ?? 2);
}
