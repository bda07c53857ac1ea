// `npm test`, and with `--long`, `npm run test:long`. Each check has a process, and each core runs one at a time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { performance } from 'node:perf_hooks';
import { basename, dirname, join, normalize, relative } from 'node:path';
import { judgeCatalogue, judgeStatus, judgeUvu } from './outcomes.mjs';
import { CLI, ROOT } from './process.mjs';
import { setUp } from './set-up.mjs';

const NOT_SOURCE = ['.git', 'node_modules', 'dist', 'out'];
const TIME_LIMIT_MS = 10 * 60_000;
/** Input past a limit must be refused before it fills this. */
const SMALL_HEAP = '--max-old-space-size=1024';
/** ESLint and tsc take a gigabyte each, and the catalogue starts processes of its own. */
const MOST_AT_ONCE = 4;
/** These start many programs or a browser, or go through the whole catalogue again. */
const LONG_FILES = [
  'inspector/examples.test.ts',
  'cli/cli.test.ts',
  'cli/faults.test.ts',
  'cli/writes.test.ts',
  'cli/commands/golden.test.ts',
  'inspector/catalogue.test.ts',
  'golden/test-runners/runners.test.ts',
  'support/command-line/commands.test.ts',
  'support/report/review.test.ts',
  'golden/test-runners/real-runs.test.ts',
  'examples/manual.test.ts',
  'examples/libraries/libraries.test.ts',
  'inspector/page.test.ts',
  'conformance/suites/suites.test.ts',
  'scripts/bundle.test.ts',
].map(normalize);

function testFiles(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return NOT_SOURCE.includes(entry.name) ? [] : testFiles(path);
    return entry.name.endsWith('.test.ts') ? [relative(ROOT, path)] : [];
  });
}

function uvuCheck(file) {
  const pattern = `^${basename(file).replaceAll('.', '\\.')}$`;
  const args = [SMALL_HEAP, '--import', 'tsx', 'node_modules/uvu/bin.js', dirname(file), pattern, '--no-color'];
  return { name: file, args, judge: judgeUvu };
}

function catalogueCheck(name, reference) {
  const args = [...CLI, 'conformance', '--json', '--reference', reference, '--out', join('out', reference)];
  return { name, args, judge: judgeCatalogue };
}

/** The recorded frames repeat the catalogue's cases, so they count once. */
function asOneCheck(check) {
  const judge = (result) => {
    const { failed, report } = check.judge(result);
    return { passed: Number(failed === 0), failed: Number(failed > 0), report };
  };
  return { ...check, judge };
}

async function runNode(args) {
  const child = spawn(process.execPath, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'pipe'], timeout: TIME_LIMIT_MS });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  }
  const [code, signal] = await once(child, 'close');
  return { status: code ?? signal, ...output };
}

setUp({ browser: true });

const long = process.argv.includes('--long');
const files = long ? LONG_FILES : testFiles(ROOT).filter((file) => !LONG_FILES.includes(file));
const wholeTree = long
  ? [
      { name: 'ESLint', args: ['node_modules/eslint/bin/eslint.js', '--max-warnings=0', '.'], judge: judgeStatus },
      { name: 'tsc', args: ['node_modules/typescript/bin/tsc', '--noEmit'], judge: judgeStatus },
      { name: 'Prettier', args: ['node_modules/prettier/bin/prettier.cjs', '--check', '.'], judge: judgeStatus },
    ]
  : [
      catalogueCheck('the catalogue against headless-gl', 'headless-gl'),
      asOneCheck(catalogueCheck('the catalogue against the recorded frames', 'recorded')),
    ];
// The longest come first, so that no core is left alone with one at the end.
const checks = [...wholeTree, ...files.map(uvuCheck)].values();

const failures = files.length === 0 ? [{ name: 'uvu', failed: 1, report: 'There is no test file.' }] : [];
let totalPassed = 0;

async function work() {
  for (const { name, args, judge } of checks) {
    const start = performance.now();
    const { passed, failed, report } = judge(await runNode(args));
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    totalPassed += passed;
    if (failed > 0) failures.push({ name, failed, report });
    console.log(`${failed > 0 ? 'FAIL' : 'ok  '} ${name} (${passed} of ${passed + failed}, ${seconds} s)`);
  }
}

await Promise.all(Array.from({ length: Math.min(availableParallelism(), MOST_AT_ONCE) }, work));

for (const { name, report } of failures) console.log(`\n--- ${name}\n${report.trimEnd()}`);
const totalFailed = failures.reduce((sum, { failed }) => sum + failed, 0);
console.log(`\n${totalPassed} passed, ${totalFailed} failed`);
process.exitCode = totalFailed === 0 ? 0 : 1;
