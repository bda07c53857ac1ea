// Whether `exact-gl golden check` keeps to the same memory over many pages: the example pages, taken in turn.
import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, extname, join, parse } from 'node:path';
import { type Outcome, Status } from '../../cli/outcome.ts';
import { table } from '../../cli/output/table.ts';
import type { Usage } from '../golden/golden-usage.ts';
import { examplePages } from './examples.ts';
import { CLI } from './ours.ts';

const PROBE = new URL(`../golden/golden-usage${extname(import.meta.url)}`, import.meta.url).href;

/** Memory is flat if the peak of the last quarter is at most this many times that of the first. */
const MOST_GROWTH = 1.25;

function run(args: string[], env?: NodeJS.ProcessEnv): void {
  execFileSync(process.execPath, [...process.execArgv, ...args], {
    env: { ...process.env, ...env },
    stdio: 'pipe',
    maxBuffer: Infinity,
  });
}

/** Each example is drawn once, and its copies share that picture as their baseline. */
function writePages(folder: string, examples: string[], count: number): string[] {
  for (const file of examples) {
    const { name } = parse(file);
    cpSync(dirname(file), join(folder, name), { recursive: true });
    run([CLI, 'render', file, '--out', join(folder, `${name}.png`)]);
  }
  return Array.from({ length: count }, (_, index) => {
    const { name, base } = parse(examples[index % examples.length]);
    const copy = String(index).padStart(6, '0');
    const page = join(folder, name, `${copy}.html`);
    copyFileSync(join(folder, name, base), page);
    cpSync(join(folder, `${name}.png`), join(folder, 'baselines', `${copy}.png`));
    return page;
  });
}

function usageOfCheck(examples: string[], count: number): Usage[] {
  const folder = mkdtempSync(join(tmpdir(), 'exact-gl-'));
  try {
    const log = join(folder, 'usage.jsonl');
    const places = ['--dir', join(folder, 'baselines'), '--out', join(folder, 'out')];
    run(['--import', PROBE, CLI, 'golden', 'check', ...writePages(folder, examples, count), ...places], {
      USAGE_LOG: log,
    });
    return readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as Usage);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function pageMemory(count: number, filter?: RegExp): Promise<Outcome> {
  const usage = usageOfCheck(examplePages(filter), count);
  const megabytes = (reports: Usage[]): number =>
    Math.round(Math.max(...reports.map(({ peakBytes }) => peakBytes)) / 1e6);
  // A process that draws reports once when it is ready, and then after each page.
  const afterPages = usage.filter(
    ({ isChild, pid }, at) => isChild && usage.findIndex((first) => first.pid === pid) < at,
  );
  const quarters = [0, 1, 2, 3].map((quarter) => {
    const reports = afterPages.filter((_, at) => Math.floor((4 * at) / afterPages.length) === quarter);
    return {
      pages: reports.length,
      processes: new Set(reports.map(({ pid }) => pid)).size,
      megabytes: megabytes(reports),
    };
  });
  const command = megabytes(usage.filter(({ isChild }) => !isChild));
  const growth = quarters[3].megabytes / quarters[0].megabytes;
  const text = [
    table(
      ['quarter', 'pages', 'processes that drew', 'peak MB'],
      quarters.map((quarter, at) => [at + 1, ...Object.values(quarter)]),
    ),
    `\nAll ${count} pages passed. The command's own process peaked at ${command} MB.`,
    `The last quarter took ${growth.toFixed(2)} times the memory of the first. Up to ${MOST_GROWTH} counts as flat.`,
  ].join('\n');
  return {
    status: growth <= MOST_GROWTH ? Status.passed : Status.differences,
    json: { count, quarters, command, growth },
    text,
  };
}
