// `exact-gl conformance`: validates the catalogue, and counts the verdicts by group.
import { catalogue } from '../conformance/cases/index.ts';
import { openRecordedReference } from '../conformance/recorded-reference.ts';
import { type CaseResult, runCases, type Shard, shardOf } from '../conformance/run.ts';
import { tally, tallyByGroup } from '../conformance/summary.ts';
import { openReference } from '../reference/open.ts';
import { type Reference, ReferenceUnavailable } from '../reference/reference.ts';
import { closingLine, remarks, statusOf, withProgress } from './many.ts';
import type { Outcome } from './outcome.ts';
import { table } from './table.ts';

interface Options {
  filter?: RegExp;
  shard?: Shard;
  reference: 'headless-gl' | 'recorded' | 'auto';
  out: string;
}

const COLUMNS = ['total', 'exact', 'allowed', 'wrong', 'skipped'] as const;

async function open(choice: Options['reference']): Promise<{ reference: Reference; live: boolean }> {
  if (choice === 'recorded') return { reference: await openRecordedReference(), live: false };
  try {
    return { reference: await openReference(), live: true };
  } catch (error) {
    if (choice !== 'auto' || !(error instanceof ReferenceUnavailable)) throw error;
    console.error(`${error.message}\nComparing with frames recorded from headless-gl instead.\n`);
    return open('recorded');
  }
}

export async function run({ filter, shard, reference: choice, out }: Options): Promise<Outcome> {
  const matching = catalogue.filter(({ name }) => filter?.test(name) ?? true);
  if (matching.length === 0) throw new Error(`No case matches ${filter}. Names look like "${catalogue[0].name}".`);
  const selected = shard === undefined ? matching : shardOf(matching, shard);

  const { reference, live } = await open(choice);
  const cases: CaseResult[] = [];
  try {
    for await (const result of withProgress(runCases(selected, reference, { out }), selected.length))
      cases.push(result);
  } finally {
    await reference.close();
  }

  const { driver } = reference;
  const [summary, groups] = [tally(cases), tallyByGroup(cases)];
  const rows = groups.map((counts) => [counts.group, ...COLUMNS.map((column) => counts[column])]);
  const text = [
    `\n${table(['group', ...COLUMNS], rows)}\n`,
    ...remarks(cases, out),
    `Reference: ${live ? 'headless-gl, live' : 'frames recorded from headless-gl, not a live run'}, on ${driver}`,
    "Compared: colour bytes, depth values, stencil, and each draw's samples passed",
    closingLine(summary, 'case'),
  ].join('\n');
  const json = { reference: live ? 'headless-gl' : 'recorded', driver, summary, groups, cases };
  return { status: statusOf(summary), json, text };
}
