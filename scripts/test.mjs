// `npm test`, and with `--long`, `npm run test:long`. Each core runs one job at a time.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { performance } from 'node:perf_hooks';
import { join, normalize, relative, sep } from 'node:path';
import { judgeCatalogue, judgeStatus } from './outcomes.mjs';
import { CLI, ROOT } from './process.mjs';
import { setUp } from './set-up.mjs';
import { runNode, runTestFiles } from './test-processes.mjs';

/**
 * @typedef {{ passed: number, failed: number, report: string }} Counts
 * @typedef {{ name: string, run(): Promise<(Counts & { name: string })[]> }} Job
 */

const NOT_SOURCE = ['.git', 'node_modules', 'dist', 'out'];
/** ESLint and tsc take a gigabyte each, and the catalogue starts processes of its own. */
const MOST_AT_ONCE = 4;
/** These start many programs or a browser, or go through the whole catalogue again. */
const LONG_FILES = [
  'inspector/history/examples.test.ts',
  'cli/cli.test.ts',
  'cli/faults.test.ts',
  'cli/writes.test.ts',
  'cli/pages.test.ts',
  'cli/browser.test.ts',
  'golden/playwright/playwright.test.ts',
  'cli/commands/golden.test.ts',
  'inspector/history/catalogue.test.ts',
  'golden/test-runners/runners.test.ts',
  'support/command-line/commands.test.ts',
  'support/process/supervisor.test.ts',
  'support/report/review.test.ts',
  'golden/test-runners/real-runs.test.ts',
  'examples/manual.test.ts',
  'examples/libraries/libraries.test.ts',
  'inspector/page/page.test.ts',
  'inspector/page/browsers.test.ts',
  'inspector/debug/same-bits.test.ts',
  'inspector/diff/planted.test.ts',
  'conformance/suites/suites.test.ts',
  'conformance/suites/khronos/browser/runner.test.ts',
  'scripts/bundle.test.ts',
  'scripts/code-kinds.test.ts',
  'scripts/cache.test.ts',
  'scene/browser/script.test.ts',
  'scene/browser/capture-frame.test.ts',
  'scene/capture/pages.test.ts',
  'conformance/validate/captured-frame.test.ts',
  'page/node/globals/globals.test.ts',
  'bench/pages/chromium/chromium.test.ts',
  'scene/browser/clock.test.ts',
  'page/node/layout/chromium.test.ts',
  'page/node/canvas2d/chromium.test.ts',
  'page/browser/uploads/chromium.test.ts',
  'rasterizer/device/deferral/scenes.test.ts',
  'rasterizer/webgl/images/chromium.test.ts',
  'conformance/validate/formats.test.ts',
  'conformance/checker/driver-faults.test.ts',
  'conformance/checker/scope.test.ts',
  'scene/browser/drawing-buffer.test.ts',
].map(normalize);

/**
 * @param {string} folder
 * @returns {string[]}
 */
function testFiles(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return NOT_SOURCE.includes(entry.name) ? [] : testFiles(path);
    return entry.name.endsWith('.test.ts') ? [relative(ROOT, path)] : [];
  });
}

/**
 * The files of one top folder share a process, always in the same order.
 * @param {string[]} files
 * @returns {Job[]}
 */
function jobsByFolder(files) {
  const folders = new Set(files.map((file) => file.split(sep)[0]));
  const groups = [...folders].map((name) => ({ name, members: files.filter((file) => file.startsWith(name + sep)) }));
  groups.sort((a, b) => b.members.length - a.members.length);
  return groups.map(({ name, members }) => ({ name, run: () => runTestFiles(members.sort()) }));
}

/**
 * @param {string} name
 * @param {string[]} args
 * @param {(ending: import('./outcomes.mjs').Ending) => Counts} judge
 * @returns {Job}
 */
function command(name, args, judge = judgeStatus) {
  return { name, run: async () => [{ name, ...judge(await runNode(args)) }] };
}

/** @param {string} reference */
function catalogueAgainst(reference) {
  return [...CLI, 'conformance', '--json', '--reference', reference, '--out', join('out', reference)];
}

/** @type {typeof judgeCatalogue} The recorded frames repeat the catalogue's cases, so they count once. */
function judgeAsOne(result) {
  const { failed, report } = judgeCatalogue(result);
  return { passed: Number(failed === 0), failed: Number(failed > 0), report };
}

setUp({ browser: true });
// Each test compiles its own shaders. Those of the cache give it folders of their own.
process.env.EXACT_GL_CACHE = 'off';

const long = process.argv.includes('--long');
const files = long ? LONG_FILES : testFiles(ROOT).filter((file) => !LONG_FILES.includes(file));
// The longest come first, so that no core is left alone with one at the end.
const jobs = (
  long
    ? [
        command('ESLint', ['node_modules/eslint/bin/eslint.js', '--max-warnings=0', '.']),
        ...files.map((name) => ({ name, run: () => runTestFiles([name]) })),
        command('the catalogue against the recorded frames', catalogueAgainst('recorded'), judgeAsOne),
        command('tsc', ['node_modules/typescript/bin/tsc', '--noEmit']),
        command('Prettier', ['node_modules/prettier/bin/prettier.cjs', '--check', '.']),
      ]
    : [
        command('the catalogue against headless-gl', catalogueAgainst('headless-gl'), judgeCatalogue),
        ...jobsByFolder(files),
      ]
).values();

const failures = files.length === 0 ? [{ name: 'uvu', failed: 1, report: 'There is no test file.' }] : [];
let totalPassed = 0;

async function work() {
  for (const { name, run } of jobs) {
    const start = performance.now();
    const results = await run();
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    const passed = results.reduce((sum, result) => sum + result.passed, 0);
    const failed = results.reduce((sum, result) => sum + result.failed, 0);
    totalPassed += passed;
    failures.push(...results.filter((result) => result.failed > 0));
    console.log(`${failed > 0 ? 'FAIL' : 'ok  '} ${name} (${passed} of ${passed + failed}, ${seconds} s)`);
  }
}

await Promise.all(Array.from({ length: Math.min(availableParallelism(), MOST_AT_ONCE) }, work));

for (const { name, report } of failures) console.log(`\n--- ${name}\n${report.trimEnd()}`);
const totalFailed = failures.reduce((sum, { failed }) => sum + failed, 0);
console.log(`\n${totalPassed} passed, ${totalFailed} failed`);
process.exitCode = totalFailed === 0 ? 0 : 1;
