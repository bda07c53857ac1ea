// Writes a run's report: as JSON, which `merge` reads; as an HTML page by group; and as JUnit XML.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeJunit } from '../golden/report/junit.ts';
import type { Picture, PictureSet, ReportEntry, Severity } from '../golden/report/report.ts';
import { writeReviewPage } from '../golden/report/review-page.ts';
import { commandLine } from '../golden/report/shell.ts';
import { writeWholeFile } from '../golden/write-file.ts';
import type { CaseResult } from './run.ts';
import { describeRules, type Setup } from './session.ts';
import type { ConformanceReport, FuzzReport } from './suites.ts';
import { groupOf } from './summary.ts';
import { describeViolation, type Verdict } from './verdict.ts';

const SEVERITIES: Record<Verdict, Severity> = {
  wrong: 'failed',
  undecided: 'failed',
  allowed: 'notice',
  skipped: 'skipped',
  exact: 'passed',
};
const BUFFERS = { color: ['colour', ''], depth: ['depth', '.depth'], stencil: ['stencil', '.stencil'] } as const;
/** A browser labours under more. The wrong cases come first. */
const MOST_WITH_PICTURES = 1000;

/** The options that give the same verdicts again. */
export function flagsOf({ reference, subject, tolerance, strict }: Setup): string[] {
  return [
    ...(reference === 'chromium' ? ['--reference', reference] : []),
    ...(subject === 'exact-gl' ? [] : ['--subject', subject]),
    ...(tolerance > 0 ? ['--tolerance', String(tolerance)] : []),
    ...(strict ? ['--strict'] : []),
  ];
}

/** The command that runs one scene of the fuzzer, without `flagsOf`. */
export function fuzzAgain(seed: number, { images }: Pick<FuzzReport, 'images'>): string[] {
  return ['fuzz', ...(images ? ['--images'] : []), '--count', '1', '--seed', String(seed)];
}

/** Everything that is known about a difference, in a line each. */
export function findingsOf({
  rules = [],
  cause,
  violations = [],
  unjudged,
  differences,
  shrunk,
}: CaseResult): string[] {
  const where = cause && `${cause.draw === null ? '' : `draw ${cause.draw}, `}call ${cause.call} (${cause.method})`;
  return [
    ...rules.map(({ name, section, text }) => `Allowed by ${name} (${section}): ${text}`),
    ...(cause === undefined ? [] : [`First differs at ${where}, in ${cause.fault.replace('color', 'colour')}`]),
    ...violations.map(describeViolation),
    ...(unjudged === undefined ? [] : [`The checker could not judge it: ${unjudged}`]),
    ...differences,
    ...(shrunk === undefined ? [] : [`Shrunk to ${shrunk.draws} draw(s) in ${shrunk.calls} calls: ${shrunk.module}`]),
  ];
}

async function picturesOf(result: CaseResult): Promise<PictureSet[]> {
  const stem = result.files.find((file) => file.endsWith('.calls.jsonl'))?.slice(0, -'.calls.jsonl'.length);
  const sets: PictureSet[] = [];
  for (const [buffer, [title, suffix]] of Object.entries(BUFFERS)) {
    if (!result.files.includes(`${stem}${suffix}.ours.png`)) continue;
    const picture = async (label: string): Promise<Picture> => ({
      label,
      image: await readFile(`${stem}${suffix}.${label}.png`),
    });
    const [actual, expected, difference] = await Promise.all(['ours', 'reference', 'difference'].map(picture));
    const first = result[buffer as keyof typeof BUFFERS]?.first;
    sets.push({ title, actual, expected, difference, focus: first && { x: first.x, y: first.y } });
  }
  return sets;
}

function entryOf(result: CaseResult & { seed?: number }, setup: Setup & Pick<FuzzReport, 'images'>): ReportEntry {
  const { name, verdict, reason, rules, warnings, seed, shrunk, files } = result;
  const command = (purpose: string, ...words: (string | undefined)[]): { purpose: string; line: string }[] =>
    words.includes(undefined)
      ? []
      : [{ purpose, line: commandLine('exact-gl', ...(words as string[]), ...flagsOf(setup)) }];
  return {
    name,
    group: groupOf(name),
    severity: SEVERITIES[verdict],
    status: verdict,
    summary: rules?.map((rule) => rule.name).join(', ') ?? reason?.split('\n')[0],
    details: [...findingsOf(result), ...warnings.map((warning) => `Warning: ${warning}`)],
    commands: [
      ...(seed === undefined ? [] : command('Run it again', ...fuzzAgain(seed, setup))),
      ...command(
        'Replay it',
        'validate',
        files.find((file) => file.endsWith('.calls.jsonl')),
      ),
      ...command('Run the shrunk scene', 'validate', shrunk?.module),
    ],
  };
}

/** Writes the JSON and the page into `out`, named after the kind of run and the shard. Returns the paths. */
export async function writeReports(
  report: ConformanceReport | FuzzReport,
  { out, junit }: { out?: string; junit?: string },
): Promise<string[]> {
  const { reference, driver, referenceRules, subject, tolerance, strict, shard, summary, cases } = report;
  const isFuzz = 'seed' in report;
  const entries = cases.map((result) => entryOf(result, report));
  // Otherwise a run of the fuzzer in which nothing differs would seem to have had no tests.
  if (isFuzz && summary.exact > 0) {
    entries.push({ name: `${summary.exact} scenes`, group: 'fuzz', severity: 'passed', status: 'exact' });
  }
  const facts = {
    Subject: subject,
    Reference: reference,
    Driver: driver,
    Rules: describeRules(referenceRules),
    Accepts: strict ? 'only exact' : `exact and allowed, with a tolerance of ${tolerance}`,
    ...(isFuzz && { Seeds: `${report.seed} to ${report.seed + report.count - 1}` }),
    ...(shard && { Shard: `${shard.index} of ${shard.count}` }),
  };
  const page = { title: `exact-gl ${isFuzz ? 'fuzz' : 'conformance'}`, facts, entries };
  if (junit !== undefined) writeJunit(junit, page);
  if (out === undefined) return junit === undefined ? [] : [junit];

  const differing = (['wrong', 'undecided', 'allowed'] as const).flatMap((wanted) =>
    [...cases.keys()].filter((at) => cases[at].verdict === wanted),
  );
  for (const at of differing.slice(0, MOST_WITH_PICTURES)) entries[at].pictures = await picturesOf(cases[at]);
  const stem = join(
    out,
    `${isFuzz ? 'fuzz' : 'conformance'}${shard === undefined ? '' : `.${shard.index}-of-${shard.count}`}`,
  );
  writeWholeFile(`${stem}.json`, `${JSON.stringify({ ...report, out }, null, 2)}\n`);
  await writeReviewPage(`${stem}.html`, page);
  return [`${stem}.html`, `${stem}.json`, ...(junit === undefined ? [] : [junit])];
}
