// Starts the task of an `npm run` command, after installing and building what it needs.
// It is JavaScript and imports no package, so it runs in a fresh clone.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installPackages } from './npm-packages.mjs';
import { CLI, runNode, say } from './process.mjs';
import { setUp } from './set-up.mjs';

/**
 * @typedef {object} Task
 * @property {string[]} args Node's arguments. The user's own follow them.
 * @property {boolean} [needsReference] Whether it draws with headless-gl.
 * @property {boolean} [needsBuild] Whether it runs the JavaScript that users get, from dist/.
 */

const TSX = ['--import', 'tsx'];
const BUILD = [...TSX, 'scripts/build/main.ts'];

/** @type {Record<string, Task>} */
const TASKS = {
  build: { args: [...BUILD, '--types'] },
  start: { args: [...CLI, 'conformance', '--reference', 'auto'], needsReference: true },
  golden: { args: [...TSX, 'scripts/golden.ts'], needsBuild: true },
  'record-frames': { args: [...TSX, 'conformance/validate/recorded/record-frames.ts'], needsReference: true },
  faults: { args: [...TSX, 'conformance/suites/mutation/run.ts'], needsReference: true },
  'faults:real': { args: [...TSX, 'conformance/suites/mutation/run-real.ts'] },
  verdicts: { args: [...TSX, 'scripts/verdicts.ts'], needsReference: true, needsBuild: true },
  pages: { args: [...TSX, 'scripts/example-pages/main.ts'] },
  'pages:compare': { args: ['dist/bench/pages/compare.js'], needsBuild: true },
  'pages:browsers': { args: [...TSX, 'scripts/example-pages/browsers.ts'] },
  'pages:playwright': { args: [...TSX, 'scripts/example-pages/playwright.ts'], needsBuild: true },
  'pages:repeat': { args: [...TSX, 'scripts/example-pages/repeat.ts'], needsBuild: true },
  khronos: { args: [...TSX, 'conformance/suites/khronos/main.ts'] },
  cuts: { args: [...TSX, 'scene/capture/cuts.test.ts', '--long'] },
  'same-bits': { args: [...TSX, 'inspector/debug/same-bits.test.ts', '--long'] },
  planted: { args: [...TSX, 'inspector/diff/planted.test.ts', '--long'] },
  mistakes: { args: [...TSX, 'scripts/example-pages/mistakes.ts'], needsBuild: true },
  hostile: { args: [...TSX, 'conformance/suites/robustness/main.ts'] },
  hashes: { args: ['dist/conformance/suites/processors/hashes.js'], needsBuild: true },
  arm: { args: [...TSX, 'scripts/arm.ts'], needsBuild: true },
  bench: { args: ['dist/bench/index.js'], needsReference: true, needsBuild: true },
  'bench-batches': { args: ['dist/bench/batches/index.js'], needsReference: true, needsBuild: true },
  'bench:golden': { args: ['dist/bench/golden/golden.js'], needsBuild: true },
  'test:install': { args: [...TSX, 'scripts/install-test/main.ts'], needsReference: true },
};

const [name, ...userArgs] = process.argv.slice(2);
if (!Object.hasOwn(TASKS, name)) {
  say(`there is no task "${name}". Name one of ${Object.keys(TASKS).join(', ')}.`);
  process.exit(2);
}

const { args, needsReference, needsBuild } = TASKS[name];
if (needsReference) setUp();
else installPackages();
if (needsBuild) runNode(BUILD);
// No result or time should depend on what the developer's own cache holds.
if (!process.env.EXACT_GL_CACHE) {
  const folder = (process.env.EXACT_GL_CACHE = mkdtempSync(join(tmpdir(), 'exact-gl-cache-')));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
}
runNode([...args, ...userArgs]);
