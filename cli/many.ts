// What `conformance` and `fuzz` share: progress while the cases run, and the end of the report.
import type { CaseResult } from '../conformance/run.ts';
import type { Tally } from '../conformance/summary.ts';
import { type Outcome, Status } from './outcome.ts';
import { progressBar } from './progress.ts';
import { atMost, COORDINATES, counted } from './words.ts';

const MOST_LISTED = 40;

export function withProgress(results: AsyncIterable<CaseResult>, total: number): AsyncGenerator<CaseResult> {
  return progressBar(results, total, 'wrong', ({ verdict }) => verdict === 'wrong');
}

/** A line for each case that is not exact, the wrong ones first, and for each warning. */
export function remarks(results: CaseResult[], out: string): string[] {
  const lines = (['wrong', 'skipped', 'allowed'] as const).flatMap((verdict) =>
    results
      .filter((result) => result.verdict === verdict)
      .map(({ name, rule, reason }) => `  ${verdict}  ${name}: ${rule ?? reason?.split('\n')[0]}`),
  );
  lines.push(...results.flatMap(({ name, warnings }) => warnings.map((warning) => `  warning  ${name}: ${warning}`)));
  const wroteFiles = results.some(({ files }) => files.length > 0);
  return [
    ...(lines.length > 0 ? [...atMost(MOST_LISTED, lines), ''] : []),
    ...(wroteFiles ? [`Pictures and recordings of what differs are in ${out}. ${COORDINATES}`] : []),
  ];
}

export function closingLine({ total, exact, allowed, wrong, skipped }: Tally, noun: string): string {
  return `${counted(total, noun)}: ${exact} exact, ${allowed} allowed, ${wrong} wrong, ${skipped} skipped`;
}

/** A run in which every case was skipped has shown nothing, so it has not passed. */
export function statusOf({ total, wrong, skipped }: Tally): Outcome['status'] {
  if (wrong > 0) return Status.differences;
  return total > 0 && skipped === total ? Status.broken : Status.passed;
}
