// From the start of a process to the PNG of a page: against Playwright, and at an early and a late time.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { extname, join, parse } from 'node:path';
import { type Outcome, Status } from '../../cli/outcome.ts';
import { table } from '../../cli/output/table.ts';
import { medians, type Run } from '../cold/timing.ts';
import { geometricMean } from '../score.ts';
import { examplePages } from './examples.ts';
import { CLI } from './ours.ts';

const PLAYWRIGHT = join(import.meta.dirname, `playwright-picture${extname(import.meta.url)}`);
const OUT = join('out', 'bench', 'pages');

/** The page that is timed at both moments, and how many times as long the later one may take. */
const LATER = { page: 'three', times: [50, 10_000], mostRatio: 3 };

/** With `--json`, nothing is printed before the PNG is written. */
const render = (file: string, png: string, ...options: string[]): Run => [
  [CLI, 'render', file, '--json', '--out', png, ...options],
];

export async function pageSpeed(rounds: number, filter?: RegExp): Promise<Outcome> {
  const pages = [];
  let later: { milliseconds: number[]; ratio: number } | undefined;
  for (const file of examplePages(filter)) {
    const { name } = parse(file);
    const pngOf = (role: string | number): string => join(OUT, `${name}.${role}.png`);
    const [ours, playwright] = await medians(
      [render(file, pngOf('ours')), [[PLAYWRIGHT, file, pngOf('playwright')]]],
      rounds,
    );
    pages.push({ name, ours, playwright, ratio: playwright / ours });
    if (name !== LATER.page) continue;
    const milliseconds = await medians(
      LATER.times.map((at) => render(file, pngOf(at), `--at=${at}`)),
      rounds,
    );
    later = { milliseconds, ratio: milliseconds[1] / milliseconds[0] };
  }

  const mean = geometricMean(pages.map(({ ratio }) => ratio));
  const machine = `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`;
  const rows = pages.map(({ name, ours, playwright, ratio }) => [
    name,
    ours.toFixed(0),
    playwright.toFixed(0),
    ratio.toFixed(2),
  ]);
  const text = [
    `Machine: ${machine}, load average ${loadavg()[0].toFixed(1)}`,
    `Times:   the median of ${rounds}, after one to warm up. The pictures are in ${OUT}.\n`,
    table(['page', 'ours ms', 'Playwright ms', 'speed'], rows),
    `\nGeometric mean: ${mean.toFixed(2)} times Playwright's speed.`,
  ];
  if (later !== undefined) {
    const times = LATER.times.map((at, index) => `--at ${at} takes ${later.milliseconds[index].toFixed(0)} ms`);
    text.push(`For ${LATER.page}, ${times.join(' and ')}, which is ${later.ratio.toFixed(2)} times as long.`);
  }
  const isMet = mean > 1 && (later === undefined || later.ratio <= LATER.mostRatio);
  return {
    status: isMet ? Status.passed : Status.differences,
    json: { machine, rounds, pages, geometricMean: mean, later },
    text: text.join('\n'),
  };
}
