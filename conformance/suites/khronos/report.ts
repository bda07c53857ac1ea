// Counts results by folder, and holds them against the list of expected failures.
import Table from 'cli-table3';
import type { PageResult, Status } from './page.ts';

export interface ExpectedFailures {
  reason: string;
  pages: string[];
}

export interface UnexpectedResults {
  newFailures: PageResult[];
  /** Listed pages that did not fail. */
  unexpectedPasses: PageResult[];
}

export function findUnexpected(
  results: readonly PageResult[],
  expected: readonly ExpectedFailures[],
): UnexpectedResults {
  const listed = new Set(expected.flatMap(({ pages }) => pages));
  return {
    newFailures: results.filter(({ name, status }) => status === 'failed' && !listed.has(name)),
    unexpectedPasses: results.filter(({ name, status }) => status !== 'failed' && listed.has(name)),
  };
}

function row(label: string, results: readonly PageResult[]): (string | number)[] {
  const count = (pages: readonly PageResult[], status: Status): number =>
    pages.filter((page) => page.status === status).length;
  const share = (pages: readonly PageResult[]): string =>
    `${count(pages, 'passed')} of ${count(pages, 'passed') + count(pages, 'failed')}`;
  const measured = results.every(({ needsDrawing }) => needsDrawing !== undefined);
  const drawing = measured ? share(results.filter(({ needsDrawing }) => needsDrawing)) : 'not measured';
  return [label, share(results), drawing, count(results, 'absent'), count(results, 'browser')];
}

/** The folders of these pages, down to two levels. */
export function foldersOf(results: readonly PageResult[]): string[] {
  const folders = results.flatMap(({ name }) => {
    const path = name.split('/').slice(0, -1);
    return path.slice(0, 2).map((_, depth) => path.slice(0, depth + 1).join('/'));
  });
  return [...new Set(folders)].sort();
}

/** One row for each folder, and one for everything. */
export function countByFolder(results: readonly PageResult[]): string {
  const head = ['Folder', 'Passed', 'Of those that need drawing', 'Extension absent', 'Needs a browser'];
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  for (const folder of foldersOf(results)) {
    const inside = results.filter(({ name }) => name.startsWith(`${folder}/`));
    table.push(row(folder, inside));
  }
  table.push(row('all', results));
  return table.toString();
}
