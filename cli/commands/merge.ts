// `exact-gl merge`: joins the reports of a run's shards.
import { mergeReports } from '../../conformance/report/merge.ts';
import type { Outcome } from '../outcome.ts';
import { outcomeOf, type ReportOptions } from '../output/suite-report.ts';

export async function run(options: ReportOptions, ...reports: string[]): Promise<Outcome> {
  return outcomeOf(await mergeReports(reports), options);
}
