// Writes a run's report: as JSON, which `merge` reads; as an HTML page by group; and as JUnit XML.
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Recording } from '../../scene/recording/recording.ts';
import { commandLine } from '../../support/command-line/shell.ts';
import { writeWholeFile } from '../../support/files/write-file.ts';
import { updateReviewPage } from '../../support/report/earlier-results.ts';
import { writeJunit } from '../../support/report/junit.ts';
import {
  notRunEntry,
  type Picture,
  type PictureKind,
  type PictureSet,
  type ReportEntry,
  type Selection,
  type Severity,
} from '../../support/report/report.ts';
import { writeReviewPage } from '../../support/report/review-page.ts';
import type { CaseResult } from '../suites/run.ts';
import type { ConformanceReport, FuzzReport } from '../suites/suites.ts';
import { describeRules, type Setup } from '../validate/session.ts';
import { describeViolation, type Verdict } from '../validate/verdict.ts';
import { commandsFor } from './commands.ts';
import { byImportance, describeTooWide, drawsOf, findingOf } from './differences.ts';
import { RECORDING_SUFFIX } from './evidence.ts';
import { groupOf } from './summary.ts';

const SEVERITIES: Record<Verdict, Severity> = {
  wrong: 'failed',
  undecided: 'failed',
  allowed: 'notice',
  skipped: 'skipped',
  exact: 'passed',
};
/** A browser labours under more. The wrong cases come first. */
const MOST_WITH_PICTURES = 1000;
const MOST_TOO_WIDE = 5;

/** Everything that is known about a difference, in a line each. */
export function findingsOf({
  rules = [],
  cause,
  violations = [],
  drawDifferences = [],
  tooWide = [],
  unjudged,
  differences,
  shrunk,
}: CaseResult): string[] {
  const where = cause && `${cause.draw === null ? '' : `draw ${cause.draw}, `}call ${cause.call} (${cause.method})`;
  return [
    ...rules.map(({ name, section, text }) => `Allowed by ${name} (${section}): ${text}`),
    ...(cause === undefined ? [] : [`First differs at ${where}, in ${cause.fault.replace('color', 'colour')}`]),
    ...violations.map(describeViolation),
    ...tooWide
      .toSorted((a, b) => b.pixels - a.pixels)
      .slice(0, MOST_TOO_WIDE)
      .map(describeTooWide),
    ...(tooWide.length > MOST_TOO_WIDE ? [`They are too wide in ${tooWide.length - MOST_TOO_WIDE} more places`] : []),
    ...(unjudged === undefined ? [] : [`The checker could not judge it: ${unjudged}`]),
    // The table of draws says more than their counts do.
    ...differences.filter((line) => drawDifferences.length === 0 || !/^(draw \d+ |and \d+ more)/.test(line)),
    ...(shrunk === undefined ? [] : [`Shrunk to ${shrunk.draws} draw(s) in ${shrunk.calls} calls: ${shrunk.module}`]),
  ];
}

/** A recording's first line has the attributes of its context. */
async function colorKindOf(recording: string): Promise<PictureKind> {
  const file = await open(recording);
  try {
    const { value } = await file.readLines()[Symbol.asyncIterator]().next();
    const { attributes } = JSON.parse(value) as Pick<Recording, 'attributes'>;
    return attributes.premultipliedAlpha === false ? 'straight' : 'premultiplied';
  } finally {
    await file.close();
  }
}

/** The colours are shown even if they are equal, but then last. */
export async function picturesOf({ files, color, depth, stencil }: CaseResult): Promise<PictureSet[]> {
  const recording = files.find((file) => file.endsWith(RECORDING_SUFFIX));
  const stem = recording?.slice(0, -RECORDING_SUFFIX.length);
  const sets: PictureSet[] = [];
  for (const title of ['colour', 'depth', 'stencil'] as const) {
    const start = title === 'colour' ? stem : `${stem}.${title}`;
    if (!files.includes(`${start}.ours.png`)) continue;
    const picture = async (label: string): Promise<Picture> => ({
      label,
      image: await readFile(`${start}.${label}.png`),
    });
    const [actual, expected] = await Promise.all(['ours', 'reference'].map(picture));
    sets.push({ title, kind: title === 'colour' ? await colorKindOf(recording!) : title, actual, expected });
  }
  return color === undefined && (depth ?? stencil) !== undefined ? [...sets.slice(1), ...sets.slice(0, 1)] : sets;
}

export function entryOf(result: CaseResult, report: Setup, out: string | undefined): ReportEntry {
  const { name, verdict, reason, rules, warnings } = result;
  const hasWarning = verdict === 'exact' && warnings.length > 0;
  return {
    name,
    group: groupOf(name),
    severity: SEVERITIES[verdict],
    status: verdict,
    hasWarning,
    summary: rules?.map((rule) => rule.name).join(', ') ?? (hasWarning ? warnings[0] : reason)?.split('\n')[0],
    details: [...findingsOf(result), ...warnings.map((warning) => `Warning: ${warning}`)],
    ...(result.drawDifferences !== undefined && {
      table: {
        headings: ['Draw', 'Image', 'Rule', 'Pixels'],
        rows: byImportance(result.drawDifferences).map((row) => [drawsOf(row), row.image, findingOf(row), row.pixels]),
      },
    }),
    commands: commandsFor(result, report, out),
  };
}

/** The fuzzer only counts its exact scenes. Without these entries, a run in which nothing differs would seem empty. */
function exactEntries({ summary, exactWithWarnings = 0 }: FuzzReport): ReportEntry[] {
  const entry = (count: number, hasWarning: boolean): ReportEntry[] => {
    const name = `${count} scenes${hasWarning ? ' with a warning, such as a blank picture' : ''}`;
    return count === 0 ? [] : [{ name, count, group: 'fuzz', severity: 'passed', status: 'exact', hasWarning }];
  };
  return [...entry(summary.exact - exactWithWarnings, false), ...entry(exactWithWarnings, true)];
}

/** Undefined if nothing was left out. */
export function selectionOf(report: ConformanceReport | FuzzReport): Selection | undefined {
  const { filter, shard, summary } = report;
  const options = commandLine(
    ...(filter === undefined ? [] : ['--filter', filter]),
    ...(shard === undefined ? [] : ['--shard', `${shard.index}/${shard.count}`]),
  );
  if ('seed' in report) {
    const count = report.count - summary.total;
    const others = notRunEntry({ name: `${count} scenes of the other shards`, group: 'fuzz', count });
    return count > 0 ? { options, notRun: [others] } : undefined;
  }
  const notRun = report.notRun?.map((name) => notRunEntry({ name, group: groupOf(name) }));
  return options === '' || notRun?.length === 0 ? undefined : { options, notRun };
}

export const factsOf = ({
  subject,
  reference,
  driver,
  referenceRules,
  strict,
  tolerance,
}: Setup): Record<string, string> => ({
  Subject: subject,
  Reference: reference,
  Driver: driver,
  Rules: describeRules(referenceRules),
  Accepts: strict ? 'only exact' : `exact and allowed, with a tolerance of ${tolerance}`,
});

interface ReportPaths {
  out?: string;
  junit?: string;
}

/** Writes the JSON and the page into `out`, named after the kind of run and the shard. Returns the paths. */
export async function writeReports(report: ConformanceReport | FuzzReport, paths: ReportPaths): Promise<string[]> {
  return (await writeAllReports(report, paths)).files;
}

/** Also returns the results that the page has kept from earlier runs. */
export async function writeAllReports(
  report: ConformanceReport | FuzzReport,
  { out, junit }: ReportPaths,
): Promise<{ files: string[]; earlier: ReportEntry[] }> {
  const { reference, driver, subject, shard, cases } = report;
  const isFuzz = 'seed' in report;
  const entries = [...cases.map((result) => entryOf(result, report, out)), ...(isFuzz ? exactEntries(report) : [])];
  const facts = {
    ...factsOf(report),
    ...(isFuzz && { Seeds: `${report.seed} to ${report.seed + report.count - 1}` }),
    ...(shard && { Shard: `${shard.index} of ${shard.count}` }),
  };
  const selection = selectionOf(report);
  const page = { title: `exact-gl ${isFuzz ? 'fuzz' : 'conformance'}`, facts, entries, selection };
  const junitFiles = junit === undefined ? [] : [junit];
  if (junit !== undefined) writeJunit(junit, page);
  if (out === undefined) return { files: junitFiles, earlier: [] };

  const differing = (['wrong', 'undecided', 'allowed'] as const).flatMap((wanted) =>
    [...cases.keys()].filter((at) => cases[at].verdict === wanted),
  );
  for (const at of differing.slice(0, MOST_WITH_PICTURES)) entries[at].pictures = await picturesOf(cases[at]);
  const stem = join(
    out,
    `${isFuzz ? 'fuzz' : 'conformance'}${shard === undefined ? '' : `.${shard.index}-of-${shard.count}`}`,
  );
  writeWholeFile(`${stem}.json`, `${JSON.stringify({ ...report, out }, null, 2)}\n`);
  const files = [`${stem}.html`, `${stem}.json`, ...junitFiles];
  // Each range of seeds is a whole run, and a shard has a page of its own.
  if (isFuzz || shard !== undefined) {
    await writeReviewPage(files[0], page);
    return { files, earlier: [] };
  }
  const notRun = report.notRun && new Set(report.notRun);
  const earlier = await updateReviewPage(files[0], page, {
    identity: [subject, reference, driver],
    method: `accepting ${factsOf(report).Accepts}`,
    keeps: ({ name }) => notRun?.has(name) ?? selection !== undefined,
  });
  return { files, earlier };
}
