// What `conformance` and `fuzz` share: progress while the cases run, and the end of the report.
import { SingleBar } from 'cli-progress';
import type { CaseResult } from '../conformance/run.ts';
import type { Tally } from '../conformance/summary.ts';
import { type Outcome, Status } from './outcome.ts';
import { atMost, COORDINATES, counted } from './words.ts';

const LOG_INTERVAL_MS = 10_000;
const MOST_LISTED = 40;

/** Passes the results on, with a bar on a terminal's standard error, or a line now and then in a log. */
export async function* withProgress(results: AsyncIterable<CaseResult>, total: number): AsyncGenerator<CaseResult> {
  const bar = new SingleBar({
    format: `${process.stderr.isTTY ? '[{bar}] ' : ''}{value} of {total}, {wrong} wrong, {duration_formatted}`,
    clearOnComplete: process.stderr.isTTY,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: LOG_INTERVAL_MS,
  });
  let wrong = 0;
  bar.start(total, 0, { wrong });
  try {
    for await (const result of results) {
      if (result.verdict === 'wrong') wrong++;
      bar.increment({ wrong });
      yield result;
    }
  } finally {
    bar.stop();
  }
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
