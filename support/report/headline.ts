// The top of the review page: what failed, and just as plainly what was not compared or not run.
import { markup, type Markup } from '../html/html.ts';
import { countOf, isFailure, NOT_RUN, type ReportEntry, type Selection } from './report.ts';

/** The status as the page words it, which sets a pass with a warning apart from a clean one. */
export const labelOf = ({ status, hasWarning }: ReportEntry): string =>
  hasWarning ? `${status} with a warning` : status;

const hasRun = ({ earlier, status }: ReportEntry): boolean => earlier === undefined && status !== NOT_RUN;

/** `entries` are all those of the page. It is green only if everything ran and was compared. */
export function headline(entries: ReportEntry[], selection: Selection | undefined): Markup[] {
  const now = entries.filter(hasRun);
  const others = entries.filter((entry) => !hasRun(entry));
  const tallyOf = (members: ReportEntry[], text: string): string[] =>
    members.length > 0 ? [`${countOf(members)} ${text}`] : [];
  const failures = [
    ...tallyOf(now.filter(isFailure), 'failed'),
    ...tallyOf(others.filter(isFailure), 'failed earlier'),
  ];
  const skipped = entries.filter(({ severity, status }) => severity === 'skipped' && status !== NOT_RUN);
  const gaps = [
    ...tallyOf(skipped, 'skipped, not compared'),
    ...tallyOf(others, others.some(({ earlier }) => earlier !== undefined) ? 'not run this time' : NOT_RUN),
    ...(others.length === 0 && selection !== undefined && selection.notRun === undefined ? ['not all were run'] : []),
  ];
  const warnings = tallyOf(
    entries.filter(({ hasWarning }) => hasWarning),
    'with a warning',
  );
  const chips = (tone: string, texts: string[]): Markup[] =>
    texts.map((text) => markup` <span class="${tone}">${text}</span>`);
  const compared = countOf(now.filter(({ severity }) => severity !== 'skipped'));
  const isWhole = gaps.length === 0;
  const rest = isWhole ? 'none failed' : compared === 0 ? 'nothing was compared' : `only ${compared} passed`;
  return [
    ...chips('failed', failures),
    ...chips('notice', [...gaps, ...warnings]),
    ...chips(isWhole ? 'passed' : 'skipped', failures.length > 0 ? [] : [rest]),
  ];
}

/** Says what this run itself did, if the page shows more than that. */
export function scopeNote(entries: ReportEntry[], selection: Selection | undefined): Markup | undefined {
  const now = entries.filter(hasRun);
  const kept = countOf(entries.filter(({ earlier }) => earlier !== undefined));
  if (selection === undefined && now.length === entries.length) return undefined;
  const tallies = [...new Set(now.map(labelOf))].map(
    (label) => `${countOf(now.filter((entry) => labelOf(entry) === label))} ${label}`,
  );
  const limit = selection && markup`, limited by <code>${selection.options}</code>`;
  const outcome =
    now.length === 1 && now[0].count === undefined ? `${now[0].name}, ${labelOf(now[0])}` : tallies.join(', ');
  const others =
    kept === 0
      ? ''
      : `${kept} ${kept === 1 ? 'result is' : 'results are'} kept from earlier runs, marked “earlier”, and may be out of date.`;
  return markup`<p class="scope">This run${limit}: ${outcome || 'nothing'}. ${others}</p>`;
}
