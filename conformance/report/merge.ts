// Joins the reports of a run's shards into the report of the whole run.
import { readFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { describeIssue, messageOf } from '../../support/messages.ts';
import type { Shard } from '../suites/shard.ts';
import type { ConformanceReport, FuzzReport } from '../suites/suites.ts';
import { VERDICTS } from '../validate/verdict.ts';
import { fuzzTotals, tally, tallyByGroup } from './summary.ts';

type ShardReport = ConformanceReport & Partial<FuzzReport> & { shard: Shard; out: string; path: string };

/** What shards of one run have in common. */
const SHARED = [
  'reference',
  'driver',
  'referenceRules',
  'subject',
  'tolerance',
  'strict',
  'filter',
  'seed',
  'count',
  'images',
] as const;

const words = z.array(z.string());
const shardReportSchema = z.looseObject({
  out: z.string(),
  driver: z.string(),
  referenceRules: z.looseObject({}),
  shard: z.object({ index: z.int().min(1), count: z.int().min(1) }),
  notRun: words.optional(),
  summary: z.looseObject({ total: z.int().min(0) }),
  cases: z.array(
    z.looseObject({
      name: z.string(),
      verdict: z.enum(VERDICTS),
      differences: words,
      warnings: words,
      files: words,
    }),
  ),
});

/** The shard's folder may have been moved, as CI does with artifacts, so its files are looked for beside the report. */
async function readShardReport(path: string): Promise<ShardReport> {
  let part: ShardReport;
  try {
    // Trimming takes away a byte-order mark.
    const parsed = shardReportSchema.safeParse(JSON.parse((await readFile(path, 'utf8')).trim()));
    if (!parsed.success) throw new Error(describeIssue(parsed.error));
    part = { ...(parsed.data as unknown as ShardReport), path };
  } catch (error) {
    throw new Error(
      `${path} is not the report of a shard (${messageOf(error)}). --shard 1/4 writes one, such as out/fuzz.1-of-4.json.`,
      { cause: error },
    );
  }
  const moved = (file: string): string => join(dirname(path), relative(part.out, file));
  for (const result of part.cases) {
    result.files = result.files.map(moved);
    if (result.shrunk !== undefined) result.shrunk.module = moved(result.shrunk.module);
  }
  return part;
}

function checkComplete(parts: ShardReport[]): void {
  const [first] = parts;
  for (const [at, part] of parts.entries()) {
    const field = SHARED.find((name) => !isDeepStrictEqual(part[name], first[name]));
    const difference = part.shard.count === first.shard.count ? field : 'number of shards';
    if (difference !== undefined) {
      throw new Error(`${first.path} and ${part.path} are not of one run: they differ in their ${difference}.`);
    }
    if (part.shard.index === parts[at - 1]?.shard.index) {
      throw new Error(
        `${parts[at - 1].path} and ${part.path} are both shard ${part.shard.index}. Give each shard once.`,
      );
    }
  }
  const gap = parts.findIndex(({ shard }, at) => shard.index !== at + 1);
  if (gap >= 0 || parts.length !== first.shard.count) {
    throw new Error(`Shard ${(gap < 0 ? parts.length : gap) + 1} of ${first.shard.count} is missing.`);
  }
}

/** Rejects unless the files are every shard of one run, each once. */
export async function mergeReports(paths: string[]): Promise<ConformanceReport | FuzzReport> {
  const parts = (await Promise.all(paths.map(readShardReport))).sort((a, b) => a.shard.index - b.shard.index);
  checkComplete(parts);
  const shared = Object.fromEntries(
    SHARED.flatMap((name) => (name in parts[0] ? [[name, parts[0][name]]] : [])),
  ) as Pick<ShardReport, (typeof SHARED)[number]>;
  const sum = (numberOf: (part: ShardReport) => number): number =>
    parts.reduce((total, part) => total + numberOf(part), 0);
  if (parts[0].seed !== undefined) {
    const cases = parts.flatMap((part) => part.cases as FuzzReport['cases']).sort((a, b) => a.seed - b.seed);
    const exactWithWarnings = sum((part) => part.exactWithWarnings ?? 0);
    return {
      ...shared,
      ...fuzzTotals(
        cases,
        sum((part) => part.summary.total),
      ),
      exactWithWarnings,
      cases,
    } as FuzzReport;
  }
  // The cases were dealt out in turn, and the first shard has the most.
  const cases = parts[0].cases.flatMap((_, round) => parts.flatMap((part) => part.cases[round] ?? []));
  if (cases.length !== sum((part) => part.cases.length)) {
    throw new Error('The shards are not of one run: they were dealt from different lists of cases.');
  }
  const names = new Set(cases.map(({ name }) => name));
  const notRun = shared.filter === undefined ? undefined : parts[0].notRun?.filter((name) => !names.has(name));
  return { ...shared, ...(notRun && { notRun }), summary: tally(cases), groups: tallyByGroup(cases), cases };
}
