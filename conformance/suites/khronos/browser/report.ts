// Counts the verdicts of the suite's own harness by folder, as a Markdown table with one subject beside another.
import type { PageResult } from '../page.ts';
import { foldersOf } from '../report.ts';

const HEADINGS = ['pass', 'absent', 'empty'];

/** The harness's passes, and how many of those lack their extension or assert nothing. */
function count(results: readonly PageResult[]): string[] {
  const passes = results.filter(({ harness }) => harness === 'passed');
  const among = (status: string): string => String(passes.filter((page) => page.status === status).length);
  // Rounded down, so that 100% means all.
  const percent = Math.floor((1000 * passes.length) / results.length) / 10;
  return [`${passes.length} (${percent}%)`, among('absent'), among('failed')];
}

/** Every subject has a result for the same pages. */
export function countVerdicts(subjects: Record<string, readonly PageResult[]>): string {
  const lists = Object.values(subjects);
  const rows = foldersOf(lists[0]).map((folder) => {
    const inside = lists.map((results) => results.filter(({ name }) => name.startsWith(`${folder}/`)));
    return [`\`${folder}\``, String(inside[0].length), ...inside.flatMap(count)];
  });
  const headings = Object.keys(subjects).flatMap((name) => HEADINGS.map((heading) => `${name}: ${heading}`));
  const head = ['Folder', 'Pages', ...headings];
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  const line = (row: string[]): string => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}
