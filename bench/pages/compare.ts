// `npm run pages:compare`: compares our picture of each page with Chromium's own.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';
import { Command } from 'commander';
import { decimal, integerFrom, size } from '../../cli/arguments.ts';
import { action, type Outcome, runProgram, Status } from '../../cli/outcome.ts';
import { table } from '../../cli/output/table.ts';
import { stemIn } from '../../support/files/names.ts';
import { writeWholeFile } from '../../support/files/write-file.ts';
import { writeComparison } from '../../support/image/difference-picture.ts';
import { readPng, writePng } from '../../support/image/png.ts';
import { Chromium } from './chromium/index.ts';
import { examplePages } from './examples.ts';
import { ourPictureOf } from './ours.ts';
import type { Picture, PictureOptions } from './picture.ts';
import { judge, type Judgement, LEVELS, MOST_PERCENT } from './verdict.ts';

interface Options extends PictureOptions {
  out: string;
  reuse?: boolean;
}

const LONGEST_NOTE = 160;

/** A picture is used again only for the same HTML and options. The files that the page loads are not checked. */
async function referenceOf(file: string, stem: string, options: Options, chromium: Chromium): Promise<Picture> {
  const [png, notes] = [`${stem}.reference.png`, `${stem}.reference.json`];
  const { serve, at, viewport, canvas } = options;
  const key = JSON.stringify([
    resolve(file),
    resolve(serve ?? dirname(file)),
    at,
    viewport,
    canvas,
    readFileSync(file, 'latin1'),
  ]);
  if (options.reuse && existsSync(png) && existsSync(notes)) {
    const earlier = JSON.parse(readFileSync(notes, 'utf8')) as { key: string; faults: string[] };
    if (earlier.key === key) return { image: await readPng(png), faults: earlier.faults };
  }
  rmSync(png, { force: true });
  const { image, faults } = await chromium.pictureOf(file, options);
  writeWholeFile(notes, JSON.stringify({ faults, key }));
  if (image !== undefined) writePng(png, image);
  return { image, faults };
}

async function comparePage(file: string, stem: string, options: Options, chromium: Chromium): Promise<Judgement> {
  for (const role of ['ours', 'difference']) rmSync(`${stem}.${role}.png`, { force: true });
  const [ours, reference] = await Promise.all([
    ourPictureOf(file, `${stem}.ours.png`, options),
    referenceOf(file, stem, options, chromium),
  ]);
  if (ours.image !== undefined && reference.image !== undefined) writeComparison(stem, ours.image, reference.image);
  return judge(ours, reference);
}

/** Its path from the root's parent. It does not depend on the other pages of the run, so any run can reuse its picture. */
function nameOf(file: string, root = dirname(file)): string {
  const { dir, name } = parse(relative(resolve(root, '..'), file));
  return join(dir, name).replaceAll(sep, '/');
}

function rowOf({ name, verdict, percent, notes }: Judgement & { name: string }): string[] {
  return [name, verdict, percent?.toFixed(2) ?? '', (notes.at(0) ?? '').split('\n')[0].slice(0, LONGEST_NOTE)];
}

async function compare(options: Options, ...operands: string[]): Promise<Outcome> {
  const files = new Map<string, string>();
  for (const file of operands.length > 0 ? operands : examplePages()) {
    const name = nameOf(file, options.serve);
    if (!existsSync(file)) throw new Error(`${file}: there is no such file.`);
    if (files.has(name)) throw new Error(`${files.get(name)} and ${file} have one name. Compare them in two runs.`);
    files.set(name, file);
  }

  const pages = [];
  const chromium = new Chromium();
  try {
    for (const [name, file] of files) {
      pages.push({ name, file, ...(await comparePage(file, stemIn(options.out, name), options, chromium)) });
      console.error(`${pages.length}/${files.size} ${rowOf(pages.at(-1)!).join(' ')}`);
      writeWholeFile(join(options.out, 'results.json'), JSON.stringify(pages, null, 2));
    }
  } finally {
    await chromium.close();
  }

  const passed = pages.filter(({ verdict }) => verdict === 'pass').length;
  const text = [
    table(['page', 'verdict', `% over ${LEVELS}`, 'first note'], pages.map(rowOf)),
    `\nThe pictures and all notes are in ${options.out}.`,
    `${passed} passed, ${pages.length - passed} failed`,
  ].join('\n');
  writeWholeFile(join(options.out, 'table.txt'), `${text}\n`);
  return { status: passed === pages.length ? Status.passed : Status.differences, json: { pages }, text };
}

runProgram(
  new Command('npm run pages:compare --')
    .description(
      `Draw each page with exact-gl and in Chromium. It passes if at most ${MOST_PERCENT}% of its pixels differ by over ` +
        `${LEVELS} in a channel, and neither picture is blank or has a fault behind it.`,
    )
    .argument('[files...]', 'HTML files (default: the example pages)')
    .option('--serve <folder>', "the pages' root (default: each file's folder)")
    .option('--at <ms>', "the page's time at which the picture is taken", decimal)
    .option('--viewport <WxH>', "the window's size", size, [800, 600])
    .option('--canvas <selector>', 'the canvas (default: the largest with a WebGL context)')
    .option('--timeout <seconds>', 'for one page on one side', integerFrom(1), 120)
    .option('--reuse', "keep Chromium's pictures from an earlier run into the same folder")
    .option('--out <folder>', 'where the pictures and the table go', join('out', 'compare'))
    .option('--json', 'print one JSON document')
    .action(action(compare)),
);
