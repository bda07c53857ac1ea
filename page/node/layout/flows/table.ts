// Tables, with the automatic layout of CSS Tables 3. Borders are always laid out as if they were separate.
import {
  type Box,
  type Contents,
  type Fragment,
  type Interior,
  largest,
  type Layout,
  moved,
  outerHeight,
  type Placed,
  sum,
  type Widths,
} from '../boxes/box.ts';
import { frameOf, Sizing } from '../boxes/sizing.ts';
import { snap } from '../cascade/style.ts';
import { quantityOf } from '../css/quantities.ts';
import { parseTerms } from '../css/syntax.ts';

interface Cell {
  readonly box: Box;
  readonly row: number;
  readonly column: number;
  readonly rows: number;
  readonly columns: number;
}

interface Column {
  min: number;
  max: number;
  /** The part of the table's width that a percentage asks for. */
  part: number;
  isFixed: boolean;
}

const childrenOf = (box: Box, display: RegExp): Box[] =>
  (box.children as Box[]).filter(({ style }) => display.test(style.display));
const spanOf = ({ element }: Box, attribute: string): number =>
  Math.min(1000, Math.max(1, parseInt(element?.getAttribute(attribute) ?? '') || 1));

/** Adds `extra` to the sizes in proportion to the weights, or equally if those are all zero. */
function grown(sizes: number[], extra: number, weights: number[]): number[] {
  const total = sum(weights);
  return sizes.map(
    (size, at) => size + snap(Math.max(0, extra) * (total === 0 ? 1 / sizes.length : weights[at] / total)),
  );
}

class Table {
  readonly rows: Box[];
  readonly cells: Cell[] = [];
  readonly columns: Column[] = [];
  readonly spacing: { x: number; y: number };

  constructor(layout: Layout, box: Box) {
    const { style } = box;
    const lengths = parseTerms(style.get('border-spacing')).map((term) =>
      Math.floor(quantityOf(term, style)?.at(0) ?? 0),
    );
    const [x = 0, y = x] = style.get('border-collapse') === 'collapse' ? [] : lengths;
    this.spacing = { x, y };
    const groups = [/header/, /row/, /footer/].flatMap((display) => childrenOf(box, display));
    this.rows = groups.flatMap((group) => (group.style.display === 'table-row' ? [group] : childrenOf(group, /row$/)));
    /** For each column, the first row that no cell above reaches. */
    const freeFrom: number[] = [];
    this.rows.forEach((rowBox, row) => {
      let column = 0;
      for (const cell of childrenOf(rowBox, /cell/)) {
        while (freeFrom[column] > row) column++;
        const [rows, columns] = [Math.min(spanOf(cell, 'rowspan'), this.rows.length - row), spanOf(cell, 'colspan')];
        this.cells.push({ box: cell, row, column, rows, columns });
        for (const end = column + columns; column < end; column++) freeFrom[column] = row + rows;
      }
    });
    this.columns = freeFrom.map(() => ({ min: 0, max: 0, part: 0, isFixed: false }));
    for (const cell of this.cells.toSorted((a, b) => a.columns - b.columns)) this.#measure(layout, cell);
  }

  get gaps(): number {
    return this.columns.length === 0 ? 0 : this.spacing.x * (this.columns.length + 1);
  }

  /** Columns first get their minimums, then their percentages, then their fixed widths and then their maximums. */
  widthsIn(room: number): number[] {
    const { columns } = this;
    let widths = columns.map(({ min }) => min);
    const targets = [
      ({ part }: Column): number => snap(part * room),
      ({ part, isFixed, max }: Column): number => (part === 0 && isFixed ? max : 0),
      ({ part, max }: Column): number => (part === 0 ? max : 0),
    ];
    for (const targetOf of targets) {
      const wanted = columns.map((column, at) => Math.max(0, targetOf(column) - widths[at]));
      widths = grown(widths, Math.min(sum(wanted), room - sum(widths)), wanted);
    }
    const isAuto = ({ part, isFixed }: Column): boolean => part === 0 && !isFixed;
    const takers = columns.some(isAuto)
      ? isAuto
      : ({ part }: Column): boolean => part === 0 || columns.every((other) => other.part > 0);
    return grown(
      widths,
      room - sum(widths),
      columns.map((column, at) => (takers(column) ? Math.max(widths[at], 1e-6) : 0)),
    );
  }

  #measure(layout: Layout, { box, column, columns }: Cell): void {
    const sizing = new Sizing(layout, box, { width: undefined, height: undefined });
    const content = sizing.intrinsicWidths();
    const specified = sizing.definite('width');
    const wanted = {
      min: Math.max(content.min, sizing.least('width')),
      max: Math.max(content.min, specified ?? content.max),
    };
    const spanned = this.columns.slice(column, column + columns);
    for (const bound of ['min', 'max'] as const) {
      const sizes = spanned.map((other) => other[bound]);
      const extra = wanted[bound] - this.spacing.x * (columns - 1) - sum(sizes);
      grown(
        sizes,
        extra,
        spanned.map(({ max, isFixed }) => (isFixed && spanned.some((other) => !other.isFixed) ? 0 : max)),
      ).forEach((size, at) => (spanned[at][bound] = size));
    }
    const width = box.style.quantity('width');
    if (columns === 1 && width?.hasPercentage) spanned[0].part = Math.max(spanned[0].part, width.at(1));
    spanned[0].isFixed ||= columns === 1 && specified !== undefined;
  }
}

export function tableWidths(layout: Layout, box: Box): Widths {
  const { columns, gaps } = new Table(layout, box);
  return {
    min: sum(columns.map(({ min }) => min)) + gaps,
    max: sum(columns.map(({ min, max }) => Math.max(min, max))) + gaps,
  };
}

export function layOutTable(layout: Layout, box: Box, interior: Interior): Contents {
  const table = new Table(layout, box);
  const { rows, cells, spacing } = table;
  const contents: Contents = { height: 0, children: [], waiting: [] };
  for (const caption of childrenOf(box, /caption/)) {
    const fragment = layout.fragmentOf(caption, { width: interior.width, height: undefined });
    contents.children.push({ fragment, x: 0, y: contents.height });
    contents.height += outerHeight(fragment);
  }
  const widths = table.widthsIn(interior.width - table.gaps);
  const lengthOf = (sizes: number[], first: number, count: number, gap: number): number =>
    sum(sizes.slice(first, first + count)) + gap * (count - 1);
  const fragmentOf = ({ box: cell, column, columns }: Cell, fixedHeight?: number): Fragment => {
    const fixedWidth = lengthOf(widths, column, columns, spacing.x);
    const isHeightIndefinite = interior.height === undefined && cell.style.get('height') === 'auto';
    return layout.fragmentOf(cell, {
      width: interior.width,
      height: undefined,
      fixedWidth,
      fixedHeight,
      isHeightIndefinite,
      ignoresHeight: fixedHeight === undefined,
    });
  };

  let heights = rows.map(({ style }) => style.length('height', interior.height) ?? 0);
  for (const cell of cells.toSorted((a, b) => a.rows - b.rows)) {
    const specified =
      new Sizing(layout, cell.box, { width: interior.width, height: undefined }).definite('height') ?? 0;
    const spanned = heights.slice(cell.row, cell.row + cell.rows);
    const extra = Math.max(specified, fragmentOf(cell).height) - lengthOf(heights, cell.row, cell.rows, spacing.y);
    heights.splice(cell.row, cell.rows, ...grown(spanned, extra, spanned));
  }
  const around = contents.height + (rows.length === 0 ? 0 : spacing.y * (rows.length + 1));
  const isAuto = (at: number): boolean =>
    [rows[at], ...childrenOf(rows[at], /cell/)].every(({ style }) => style.get('height') === 'auto');
  const weights = heights.map((height, at) =>
    isAuto(at) || !rows.some((_, other) => isAuto(other)) ? Math.max(height, 1e-6) : 0,
  );
  heights = grown(heights, (interior.height ?? interior.clampHeight(0)) - around - sum(heights), weights);

  const rowWidth = interior.width - 2 * spacing.x;
  const holding = (part: Box, height: number, children: Placed[]): Fragment => ({
    box: part,
    frame: frameOf(part, 0),
    width: rowWidth,
    height,
    children,
    waiting: [],
  });
  const placedRows = rows.map((rowBox, row): Placed => {
    const y = contents.height + spacing.y + lengthOf(heights, 0, row, spacing.y) + spacing.y;
    const children = cells
      .filter((cell) => cell.row === row)
      .map((cell) => {
        const fragment = fragmentOf(cell, lengthOf(heights, row, cell.rows, spacing.y));
        const x = lengthOf(widths, 0, cell.column, spacing.x) + spacing.x;
        contents.waiting.push(
          ...fragment.waiting.map((waiting) => ({ ...waiting, area: moved(waiting.area, x + spacing.x, y) })),
        );
        contents.firstBaseline ??= y + (fragment.firstBaseline ?? fragment.height);
        return { fragment, x, y: 0 };
      });
    return { fragment: holding(rowBox, heights[row], children), x: spacing.x, y };
  });
  contents.children.push(...placedRows.filter(({ fragment }) => box.children.includes(fragment.box)));
  for (const group of childrenOf(box, /(header|row|footer)-group/)) {
    const own = placedRows.filter(({ fragment }) => group.children.includes(fragment.box));
    const y = own.at(0)?.y ?? 0;
    const height = largest(own.map((row) => row.y + row.fragment.height - y));
    contents.children.push({
      fragment: holding(
        group,
        height,
        own.map((row) => moved(row, -spacing.x, -y)),
      ),
      x: spacing.x,
      y,
    });
  }
  return { ...contents, height: around + sum(heights) };
}
