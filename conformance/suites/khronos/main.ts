// `npm run khronos`: runs a Khronos conformance suite on exact-gl or another subject. See docs/reference/khronos.md.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { build } from 'esbuild';
import { usableCores } from '../../../rasterizer/system.ts';
import { ensureDisplay } from '../../../reference/display.ts';
import { writeWholeFile } from '../../../support/files/write-file.ts';
import { countVerdicts } from './browser/report.ts';
import { BrowserRunner } from './browser/runner.ts';
import { glConformanceRoot, listPages, ROOT_LIST } from './lists.ts';
import { SUITES, type Job, type PageResult, type Suite } from './page.ts';
import { countByFolder, findUnexpected, type ExpectedFailures } from './report.ts';
import { Runner } from './runner.ts';

interface Options {
  tests?: string;
  browser?: 'chromium';
  subject: string;
  filter?: RegExp;
  shard: [number, number];
  failed?: boolean;
  drawing?: boolean;
  bail?: boolean;
  timeout: number;
  jobs: number;
  out: string;
}

const BROWSER_SUBJECTS = { 'exact-gl': 'exact-gl', swiftshader: 'SwiftShader' };

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

function parseShard(text: string): [number, number] {
  const [index, count, ...rest] = text.split('/').map(parseCount);
  if (!(index <= count) || rest.length > 0) throw new InvalidArgumentError('Give i/n, with i from 1 to n.');
  return [index, count];
}

function findRoot(suite: Suite, tests: string | undefined): string {
  if (suite === 'gl-conformance') return glConformanceRoot();
  if (tests !== undefined && existsSync(join(tests, ROOT_LIST))) return resolve(tests);
  throw new Error(`--tests must name sdk/tests in a checkout of KhronosGroup/WebGL: the folder with ${ROOT_LIST}.`);
}

/** An HTML page has exact-gl already. For gl-conformance it is bundled first, which loads and runs faster. */
async function prepareSubject(suite: Suite, { subject, out }: Options): Promise<string | undefined> {
  if (subject === 'headless-gl') {
    await ensureDisplay();
    return createRequire(import.meta.url).resolve('gl');
  }
  if (subject !== 'exact-gl') return resolve(subject);
  if (suite !== 'gl-conformance') return undefined;
  const outfile = resolve(out, 'exact-gl.mjs');
  const entryPoints = [join(import.meta.dirname, '../../../rasterizer/index.ts')];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', target: 'node20' });
  return outfile;
}

async function prepareRunners(suite: Suite, options: Options): Promise<() => Runner | BrowserRunner> {
  const { browser, subject, timeout } = options;
  if (browser === undefined) {
    if (subject === 'swiftshader') throw new Error('SwiftShader is part of Chromium. Add --browser chromium.');
    const subjectPath = await prepareSubject(suite, options);
    return () => new Runner(subjectPath, timeout);
  }
  if (suite === 'gl-conformance') throw new Error('gl-conformance runs only in Node. Use webgl1 or webgl2.');
  if (subject === 'swiftshader') return () => new BrowserRunner(undefined, timeout);
  if (subject !== 'exact-gl') throw new Error('In a browser, --subject is exact-gl or swiftshader.');
  const script = await (await import('../../../scene/browser/source.ts')).browserScript({ clock: false });
  return () => new BrowserRunner(script, timeout);
}

function resultsFile(suite: Suite, { browser, subject, out }: Options): string {
  const other = subject === 'swiftshader' ? subject : 'other-subject';
  return join(out, [suite, browser, subject === 'exact-gl' ? undefined : other, 'json'].filter(Boolean).join('.'));
}

function readJson<T>(path: string): T {
  return JSON.parse(readFileSync(path, 'utf8'));
}

function readResults(path: string): Map<string, PageResult> {
  const stored = existsSync(path) ? readJson<PageResult[]>(path) : [];
  return new Map(stored.map((result) => [result.name, result]));
}

/** Counts each subject that has a stored result for every one of these pages. */
function countInBrowser(suite: Suite, options: Options, pages: string[]): string {
  const subjects = Object.entries(BROWSER_SUBJECTS).flatMap(([subject, title]) => {
    const known = readResults(resultsFile(suite, { ...options, subject }));
    return pages.every((name) => known.has(name)) ? [[title, pages.map((name) => known.get(name)!)]] : [];
  });
  return countVerdicts(Object.fromEntries(subjects));
}

async function runPage(runner: Runner | BrowserRunner, job: Job, drawing = false): Promise<PageResult> {
  const start = performance.now();
  const outcome = await runner.run(job);
  const result = { name: job.name, ...outcome, seconds: Math.round(performance.now() - start) / 1000 };
  if (!drawing) return result;
  const mayNeed = outcome.drew && (outcome.status === 'passed' || outcome.status === 'failed');
  const withoutDraws = mayNeed ? await runner.run({ ...job, withoutDrawing: true, bail: true }) : undefined;
  return { ...result, needsDrawing: withoutDraws?.status === 'failed' };
}

async function main(suite: Suite, options: Options): Promise<void> {
  const root = findRoot(suite, options.tests);
  const [own, bail] = [options.subject === 'exact-gl', options.bail ?? false];
  mkdirSync(options.out, { recursive: true });
  const resultsPath = resultsFile(suite, options);
  const known = readResults(resultsPath);
  const [shard, shards] = options.shard;
  const selected = listPages(suite, root)
    .filter((name) => options.filter?.test(name) ?? true)
    .filter((_, index) => index % shards === shard - 1);
  if (selected.length === 0) throw new Error('No page matches.');
  const lists = readJson<Record<string, ExpectedFailures[]>>(join(import.meta.dirname, 'expected-failures.json'));
  const expected = own ? lists[options.browser ?? suite] : [];

  const newRunner = await prepareRunners(suite, options);
  const queue = selected
    .filter((name) => !options.failed || (known.get(name)?.status ?? 'failed') === 'failed')
    .values();
  const work = async (): Promise<void> => {
    const runner = newRunner();
    for (const name of queue) {
      const result = await runPage(runner, { suite, root, name, withoutDrawing: false, bail }, options.drawing);
      writeWholeFile(resultsPath, JSON.stringify([...known.set(name, result).values()], null, 1));
      const { newFailures, unexpectedPasses } = findUnexpected([result], expected);
      if (newFailures.length > 0)
        console.log(`FAIL ${name} (${result.failures}): ${result.messages[0].split('\n')[0]}`);
      if (unexpectedPasses.length > 0) console.log(`UNEXPECTED PASS ${name}: take it out of expected-failures.json`);
    }
    await runner.close();
  };
  await Promise.all(Array.from({ length: options.jobs }, work));

  const results = selected.map((name) => known.get(name)!);
  const { newFailures, unexpectedPasses } = findUnexpected(results, expected);
  const passed = results.filter(({ status }) => status === 'passed').length - unexpectedPasses.length;
  const unexpected = newFailures.length + unexpectedPasses.length;
  const counts = options.browser ? countInBrowser(suite, options, selected) : countByFolder(results);
  console.log(`${counts}\nEach page's messages are in ${resultsPath}.`);
  console.log(`${passed} passed, ${unexpected} failed`);
  process.exitCode = unexpected === 0 ? 0 : 1;
}

await new Command('npm run khronos --')
  .addArgument(new Argument('<suite>', "npm's gl-conformance, or a list of the current suite").choices(SUITES))
  .option('--tests <folder>', 'sdk/tests in a checkout of KhronosGroup/WebGL')
  .addOption(
    new Option('--browser <name>', "run in this browser, through the suite's own harness")
      .choices(['chromium'])
      .conflicts(['drawing', 'bail']),
  )
  .option(
    '--subject <name>',
    "exact-gl, swiftshader, headless-gl, or the path of a module with headless-gl's interface",
    'exact-gl',
  )
  .option('--filter <regex>', 'only pages whose path matches', (text) => new RegExp(text))
  .option('--shard <i/n>', 'only every n-th page, starting at the i-th', parseShard, [1, 1])
  .option('--failed', 'run only pages that failed or have not run, and keep the other results')
  .option('--drawing', 'also run each page with draw calls ignored, to count those that need drawing')
  .option('--bail', 'stop each page at its first failure')
  .option('--timeout <seconds>', 'time limit for each page', parseCount, 120)
  .option('--jobs <count>', 'pages to run at once', parseCount, usableCores())
  .option('--out <folder>', 'where results go', join('out', 'khronos'))
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .action(main)
  .parseAsync()
  .catch((error: Error) => {
    console.error(error.message);
    process.exit(2);
  });
