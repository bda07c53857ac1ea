// What `conformance`, `fuzz` and `merge` share: progress while the cases run, and the report at the end.
import { commandsFor } from '../../conformance/report/commands.ts';
import { selectionOf, writeAllReports } from '../../conformance/report/report.ts';
import type { Tally } from '../../conformance/report/summary.ts';
import type { CaseResult } from '../../conformance/suites/run.ts';
import type { ConformanceReport, FuzzReport } from '../../conformance/suites/suites.ts';
import { describeRules, type Setup } from '../../conformance/validate/session.ts';
import { isFailure, VERDICTS } from '../../conformance/validate/verdict.ts';
import { counted } from '../../support/messages.ts';
import { type Outcome, Status } from '../outcome.ts';
import { createProgress } from './progress.ts';
import { describeScope } from './scope.ts';
import { table } from './table.ts';
import { atMost, COORDINATES } from './words.ts';

export interface ReportOptions {
  out: string;
  junit?: string;
}

const MOST_LISTED = 40;
const COLUMNS = ['total', ...VERDICTS] as const;
const REFERENCES: Record<Setup['reference'], string> = {
  'headless-gl': 'headless-gl, live, on ',
  recorded: 'frames recorded from headless-gl, not a live run, on ',
  chromium: '',
};

export async function withProgress<T>(
  work: (onResult: (result: CaseResult, total: number) => void) => Promise<T>,
): Promise<T> {
  const { step, stop } = createProgress('wrong or undecided');
  return work((result, total) => step(isFailure(result), total)).finally(stop);
}

/** The lines that say who was compared with whom, and how. */
export function setupLines({ subject, referenceRules, tolerance, strict }: Setup): string[] {
  return [
    ...(subject === 'exact-gl' ? [] : [`Subject: ${subject}`]),
    ...(tolerance > 0 ? [`Tolerance: colours may differ by ${tolerance} of 255`] : []),
    ...(strict ? ['Strict: only exact is accepted'] : []),
    `Rules of the reference: ${describeRules(referenceRules)}`,
  ];
}

/** A line for each case that is not exact, the wrong ones first. The catalogue has many warnings by design. */
function remarks(results: CaseResult[]): string[] {
  const lines = (['wrong', 'undecided', 'skipped', 'allowed'] as const).flatMap((verdict) =>
    results
      .filter((result) => result.verdict === verdict)
      .flatMap(({ name, rules, rule, reason, shrunk }) => [
        `  ${verdict}  ${name}: ${rules?.map((each) => each.name).join(', ') ?? rule ?? reason?.split('\n')[0]}`,
        ...(shrunk === undefined ? [] : [`         shrunk to ${counted(shrunk.draws, 'draw')}: ${shrunk.module}`]),
      ]),
  );
  const warned = results.filter(({ warnings }) => warnings.length > 0).length;
  return [
    ...(lines.length > 0 ? [...atMost(MOST_LISTED, lines), COORDINATES, ''] : []),
    ...(warned > 0
      ? [`The report has notes on ${counted(warned, 'case')}, such as a count that was not compared.`]
      : []),
  ];
}

function closingLine(counts: Tally, noun: string): string {
  return `${counted(counts.total, noun)}: ${VERDICTS.map((verdict) => `${counts[verdict]} ${verdict}`).join(', ')}`;
}

function conformanceLines(report: ConformanceReport): [before: string[], after: string[]] {
  const { reference, driver, summary, groups } = report;
  const rows = groups.map((counts) => [counts.group, ...COLUMNS.map((column) => counts[column])]);
  return [
    [`\n${table(['group', ...COLUMNS], rows)}\n`],
    [
      `Reference: ${REFERENCES[reference]}${driver}`,
      "Compared: colour bytes, depth values, stencil, and each draw's samples passed",
      closingLine(summary, 'case'),
    ],
  ];
}

function fuzzLines(report: FuzzReport, out: string): [before: string[], after: string[]] {
  const { driver, seed, count, shard, summary, exactWithWarnings, cases } = report;
  const failures = cases.filter(isFailure);
  const seeds = failures.map((result) => result.seed);
  const part = shard === undefined ? '' : `, shard ${shard.index} of ${shard.count}`;
  return [
    [],
    [
      ...(seeds.length > 0
        ? [
            `Seeds that are wrong or undecided: ${atMost(MOST_LISTED, seeds.map(String)).join(' ')}`,
            ...commandsFor(failures[0], report, out)
              .slice(0, 1)
              .map(({ line }) => `To run one again: ${line}`),
          ]
        : []),
      ...(exactWithWarnings > 0 ? [`Exact, but with a warning such as a blank picture: ${exactWithWarnings}`] : []),
      `Reference: ${driver}`,
      `Seeds ${seed} to ${seed + count - 1}${part}, ${closingLine(summary, 'scene')}`,
    ],
  ];
}

/** A run in which every case was skipped has shown nothing, so it has not passed. */
function statusOf({ total, wrong, undecided, skipped }: Tally): Outcome['status'] {
  if (wrong + undecided > 0) return Status.differences;
  return total > 0 && skipped === total ? Status.broken : Status.passed;
}

/** Also writes the report's files. */
export async function outcomeOf(report: ConformanceReport | FuzzReport, options: ReportOptions): Promise<Outcome> {
  const { files, earlier } = await writeAllReports(report, options);
  const [before, after] = 'seed' in report ? fuzzLines(report, options.out) : conformanceLines(report);
  const scope = describeScope(selectionOf(report), earlier, 'seed' in report ? 'scene' : 'case');
  const text = [
    ...before,
    ...remarks(report.cases),
    `Wrote ${files.join(', ')}`,
    ...setupLines(report),
    ...after.toSpliced(-1, 0, ...scope),
  ];
  return { status: statusOf(report.summary), json: { ...report, files }, text: text.join('\n') };
}
