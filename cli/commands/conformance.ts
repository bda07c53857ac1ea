// `exact-gl conformance`: validates the catalogue, and counts the verdicts by group.
import { type ConformanceOptions, runConformance } from '../../conformance/suites/suites.ts';
import type { Outcome } from '../outcome.ts';
import { outcomeOf, type ReportOptions, withProgress } from '../output/suite-report.ts';

export async function run(options: ConformanceOptions & ReportOptions): Promise<Outcome> {
  return outcomeOf(await withProgress((onResult) => runConformance({ ...options, onResult })), options);
}
