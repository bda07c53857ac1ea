// `exact-gl fuzz`: validates seeded random scenes, and shrinks those that are wrong.
import { type FuzzOptions, runFuzz } from '../../conformance/suites/suites.ts';
import type { Outcome } from '../outcome.ts';
import { outcomeOf, type ReportOptions, withProgress } from '../output/suite-report.ts';

export async function run(options: FuzzOptions & ReportOptions): Promise<Outcome> {
  return outcomeOf(await withProgress((onResult) => runFuzz({ ...options, onResult })), options);
}
