// The lines that keep a run of some scenes from being taken for a run of all.
import { counted } from '../../support/messages.ts';
import { countOf, isFailure, type ReportEntry, type Selection } from '../../support/report/report.ts';

/** `earlier` are the results that the page has kept from earlier runs. */
export function describeScope(selection: Selection | undefined, earlier: ReportEntry[], noun: string): string[] {
  const failed = earlier.filter(isFailure).length;
  const others = selection?.notRun === undefined ? `the other ${noun}s` : counted(countOf(selection.notRun), noun);
  return [
    ...(earlier.length > 0
      ? [`The page also keeps ${counted(earlier.length, 'earlier result')}, with ${counted(failed, 'failure')}.`]
      : []),
    ...(selection === undefined ? [] : [`Not run: ${others}, because of ${selection.options}`]),
  ];
}
