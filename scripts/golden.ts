// `npm run golden` and `npm run golden:update`: guards the examples, the pages and the catalogue with `exact-gl golden`.
// They run the built package, so that the baselines guard the build's own steps too.
import { spawnSync } from 'node:child_process';
import { BUILT_PAGES, buildExamplePages, PAGE_SOURCES } from './example-pages/build.ts';
import { ROOT, runNode } from './process.mjs';

const SUITES = { examples: 'examples', pages: BUILT_PAGES, catalogue: 'out/catalogue-scenes' };
/** The examples are TypeScript. */
const BUILT_CLI = ['--import', 'tsx', 'dist/cli/index.js'];
const [action, ...options] = process.argv.slice(2);

buildExamplePages();
runNode(['--import', 'tsx', 'conformance/suites/catalogue/write-scenes.ts', SUITES.catalogue]);
for (const [suite, scenes] of Object.entries(SUITES)) {
  const places = ['--root', scenes, '--dir', `golden/baselines/${suite}`, '--out', `out/golden/${suite}`];
  // Each case's file imports the whole catalogue, which keeps no state and need not be loaded again for each.
  const isolation = suite === 'catalogue' ? ['--isolate', 'none'] : [];
  const args = [
    ...BUILT_CLI,
    'golden',
    action,
    scenes,
    `!${PAGE_SOURCES}`,
    ...places,
    ...isolation,
    '--timeout',
    '120',
    ...options,
  ];
  const { status } = spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' });
  process.exitCode = Math.max(Number(process.exitCode ?? 0), status ?? 2);
}
