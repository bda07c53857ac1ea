// Keeps a page's results in a file beside it, so that a run of some scenes does not wipe those of the others.
// They are for the page alone: no exit status, JSON or JUnit file ever has them.
import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import { z } from 'zod';
import { command } from '../command-line/launcher.ts';
import { writeWholeFile } from '../files/write-file.ts';
import { NOT_RUN, type Picture, PICTURE_KINDS, pngOf, type Report, type ReportEntry, SEVERITIES } from './report.ts';
import { entriesOnPage, writeReviewPage } from './review-page.ts';

/** A file of another version is dropped like a damaged one, since the next whole run makes it again. */
const FORMAT = 'exact-gl page results 1';

const strings = z.array(z.string());
const picture = z
  .object({ label: z.string(), image: z.string().transform((text) => Buffer.from(text, 'base64')) })
  .optional();
const entrySchema = z.object({
  name: z.string(),
  group: z.string(),
  severity: z.enum(SEVERITIES),
  status: z.string(),
  hasWarning: z.boolean().optional(),
  summary: z.string().optional(),
  details: strings.optional(),
  link: z.object({ text: z.string(), href: z.string().startsWith('./') }).optional(),
  pictures: z
    .array(
      z.object({
        title: z.string().optional(),
        kind: z.enum(PICTURE_KINDS),
        expected: picture,
        actual: picture,
        overlooked: picture,
      }),
    )
    .optional(),
  // The line is made anew, for the way in which this run was started.
  commands: z
    .array(z.object({ purpose: z.string(), words: strings }).transform(({ purpose, words }) => command(purpose, words)))
    .optional(),
  file: z.string().optional(),
  earlier: z.string().optional(),
});

export interface Series {
  /** What runs must share for their results to stand on one page, such as the folder of baselines. */
  identity: unknown;
  /** How this run judged, for the note on its results once they are earlier ones. */
  method: string;
  /** Whether a result is still wanted although this run did not repeat it. */
  keeps(entry: ReportEntry): boolean;
}

/** Each line is an entry as JSON after a hash, which also covers the format and the series. */
const checksumOf = (key: string, json: string): string => hash('sha256', key + json);

function lineOf(key: string, entry: ReportEntry): string {
  const stored = (side: Picture | undefined): object | undefined =>
    side && { label: side.label, image: pngOf(side).toString('base64') };
  const pictures = entry.pictures?.map(({ expected, actual, overlooked, ...rest }) => ({
    ...rest,
    expected: stored(expected),
    actual: stored(actual),
    overlooked: stored(overlooked),
  }));
  const commands = entry.commands?.map(({ purpose, words }) => ({ purpose, words }));
  const json = JSON.stringify({ ...entry, pictures, commands });
  return `${checksumOf(key, json)} ${json}\n`;
}

const closingLine = (key: string, count: number): string => checksumOf(key, String(count));

/** Empty unless the file is whole and of this series: a part of it could make a failed run look clean. */
async function readEntries(path: string, key: string): Promise<ReportEntry[]> {
  const file = await open(path);
  try {
    const entries: ReportEntry[] = [];
    for await (const line of file.readLines()) {
      if (line === closingLine(key, entries.length)) return entries;
      const json = line.slice(line.indexOf(' ') + 1);
      if (!line.startsWith(`${checksumOf(key, json)} `)) break;
      entries.push(entrySchema.parse(JSON.parse(json)));
    }
    return [];
  } finally {
    await file.close();
  }
}

/** Writes the page with this run's results and the earlier ones that the series keeps. Returns those earlier ones. */
export async function updateReviewPage(page: string, report: Report, series: Series): Promise<ReportEntry[]> {
  const path = `${page.replace(/\.html$/, '')}.results`;
  // Commands and files are named from the working folder, so that belongs to the series too.
  const key = JSON.stringify([FORMAT, relative(dirname(page), ''), series.identity]);
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  const stored = isFile ? await readEntries(path, key).catch((): ReportEntry[] => []) : [];

  const current = new Map(report.entries.map((entry) => [entry.name, entry]));
  const kept = new Set(stored.filter((entry) => !current.has(entry.name) && series.keeps(entry)));
  // Each result takes the place of the one that it replaces, so the list does not shuffle as the reader works down it.
  const inPlace = stored.flatMap((entry) => current.get(entry.name) ?? (kept.has(entry) ? entry : []));
  const updated = { ...report, entries: [...new Set([...(kept.size > 0 ? inPlace : []), ...report.entries])] };
  await writeReviewPage(page, updated);

  const origin = `${report.title} on ${new Date().toISOString().slice(0, 19).replace('T', ' at ')} UTC, ${series.method}`;
  function* lines(): Generator<string> {
    const entries = entriesOnPage(updated);
    for (const entry of entries) yield lineOf(key, entry.status === NOT_RUN ? entry : { earlier: origin, ...entry });
    yield `${closingLine(key, entries.length)}\n`;
  }
  if (isFile !== false) writeWholeFile(path, lines());
  return [...kept].filter(({ status }) => status !== NOT_RUN);
}
