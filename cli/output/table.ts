// Plain tables for the terminal.
import Table from 'cli-table3';

const BORDERS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid middle';

/** Columns of numbers are aligned to the right. */
export function table(head: string[], rows: (string | number)[][]): string {
  const lines = new Table({
    head,
    colAligns: head.map((_, column) => (rows.some((row) => Number.isNaN(Number(row[column]))) ? 'left' : 'right')),
    chars: Object.fromEntries(BORDERS.split(' ').map((name) => [name, ''])),
    style: { head: [], border: [], 'padding-left': 2, 'padding-right': 0 },
  });
  lines.push(...rows);
  return lines.toString().replace(/ +$/gm, '');
}
