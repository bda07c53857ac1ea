// Reads a grid's tracks and named lines, and gives each item its cells: CSS Grid 1, sections 7 and 8.
import { type Box, sum } from '../boxes/box.ts';
import type { Axis } from '../boxes/sizing.ts';
import { snap, type Style } from '../cascade/style.ts';
import { quantityOf } from '../css/quantities.ts';
import { parseTerms, splitTerms, type Term } from '../css/syntax.ts';

/** Chromium allows more, but no page that people can read has them. */
const MOST_TRACKS = 1000;

export type Breadth = number | 'auto' | 'min-content' | 'max-content';

export interface TrackSize {
  readonly min: Breadth;
  readonly max: Breadth;
  /** Its number of `fr`, if it is flexible. */
  readonly flex?: number;
  /** The argument of `fit-content()`. */
  readonly limit?: number;
  readonly collapsesIfEmpty?: boolean;
}

/** From the first track to the one after the last. */
export interface Span {
  start: number;
  end: number;
}

export type Area = Record<Axis, Span>;

const AUTO: TrackSize = { min: 'auto', max: 'auto' };

export class Template {
  readonly #style: Style;
  readonly #size: number | undefined;
  readonly #tracks: TrackSize[] = [];
  readonly #autoTracks: TrackSize[];
  readonly #lines = new Map<string, number[]>();
  readonly #word: string;
  /** How many tracks the explicit grid has. */
  readonly count: number;
  readonly gap: number;

  /** `size` is that of the container's content on this axis. */
  constructor(style: Style, axis: Axis, size: number | undefined) {
    this.#style = style;
    this.#size = size;
    this.#word = axis === 'width' ? 'column' : 'row';
    this.gap = style.length(`${this.#word}-gap`, size) ?? 0;
    this.#autoTracks = parseTerms(style.get(`grid-auto-${this.#word}s`)).map((term) => this.#trackOf(term));
    const terms = parseTerms(style.get(`grid-template-${this.#word}s`)).filter(({ name }) => name !== 'none');
    this.#add(terms, terms);

    const rows = parseTerms(style.get('grid-template-areas')).filter(({ type }) => type === 'string');
    const cells = rows.flatMap(({ name }, row) =>
      name
        .toLowerCase()
        .trim()
        .split(/\s+/)
        .map((area, column) => ({ area, at: axis === 'width' ? column : row })),
    );
    for (const name of new Set(cells.map(({ area }) => area))) {
      const places = cells.filter(({ area }) => area === name).map(({ at }) => at);
      this.#name(`${name}-start`, Math.min(...places));
      this.#name(`${name}-end`, Math.max(...places) + 1);
    }
    this.count = Math.max(this.#tracks.length, ...cells.map(({ at }) => at + 1));
  }

  /** `index` may be outside the explicit grid, on either side. */
  trackAt(index: number): TrackSize {
    const fromExplicit = index < 0 ? index : index - this.#tracks.length;
    return this.#tracks[index] ?? this.#autoTracks.at(fromExplicit % this.#autoTracks.length) ?? AUTO;
  }

  /** `start` is undefined if the item is placed automatically. */
  placementOf({ style }: Box): { start: number | undefined; length: number } {
    const [first, last] = ['start', 'end'].map((edge) => {
      const terms = parseTerms(style.get(`grid-${this.#word}-${edge}`));
      const number = terms
        .map((term) => quantityOf(term, style)?.at(0))
        .find((value) => value !== undefined && value !== 0);
      const count =
        number === undefined ? undefined : Math.max(-MOST_TRACKS, Math.min(Math.round(number), MOST_TRACKS));
      if (terms.some(({ name }) => name === 'span')) return { span: Math.max(1, count ?? 1) };
      const name = terms.find((term) => term.type === 'ident' && term.name !== 'auto')?.name;
      if (name === undefined)
        return { line: count === undefined ? undefined : count > 0 ? count - 1 : this.count + 1 + count };
      const lines = this.#lines.get(`${name}-${edge}`) ?? this.#lines.get(name);
      return { line: lines?.at(count === undefined ? 0 : count > 0 ? count - 1 : count) ?? this.count + 1 };
    });
    if (first.line !== undefined && last.line !== undefined) {
      return { start: Math.min(first.line, last.line), length: Math.abs(last.line - first.line) || 1 };
    }
    const length = first.span ?? last.span ?? 1;
    return { start: first.line ?? (last.line === undefined ? undefined : last.line - length), length };
  }

  #name(name: string, line: number): void {
    this.#lines.set(name, [...(this.#lines.get(name) ?? []), line]);
  }

  #add(terms: Term[], all: Term[], collapsesIfEmpty = false): void {
    for (const term of terms) {
      if (term.name === '[') for (const { name } of term.terms) this.#name(name, this.#tracks.length);
      else if (term.name !== 'repeat') this.#tracks.push({ ...this.#trackOf(term), collapsesIfEmpty });
      else {
        const [[times], repeated = []] = splitTerms(term.terms, ',');
        const count = Math.min(quantityOf(times, this.#style)?.at(0) ?? this.#timesThatFit(repeated, all), MOST_TRACKS);
        for (let done = 0; done < count && this.#tracks.length < MOST_TRACKS; done++)
          this.#add(repeated, [], times?.name === 'auto-fit');
      }
    }
  }

  #timesThatFit(repeated: Term[], all: Term[]): number {
    const lengthOf = (terms: Term[]): number =>
      sum(
        terms
          .filter(({ name }) => name !== '[' && name !== 'repeat')
          .map((term) => {
            const { min, max } = this.#trackOf(term);
            return Math.max(1, ...[min, max].filter((breadth) => typeof breadth === 'number')) + this.gap;
          }),
      );
    return Math.max(1, Math.floor(((this.#size ?? 0) + this.gap - lengthOf(all)) / lengthOf(repeated))) || 1;
  }

  #trackOf(term: Term): TrackSize {
    const breadthOf = (bound: Term | undefined): Breadth => {
      if (bound?.name === 'min-content' || bound?.name === 'max-content') return bound.name;
      const length = quantityOf(bound, this.#style);
      return length === undefined || (length.hasPercentage && this.#size === undefined)
        ? 'auto'
        : snap(length.at(this.#size ?? 0));
    };
    if (term.name === 'fit-content') {
      const limit = breadthOf(term.terms[0]);
      return { min: 'auto', max: 'max-content', limit: typeof limit === 'number' ? limit : undefined };
    }
    const [min, , max] = term.name === 'minmax' ? term.terms : [term, term, term];
    return { min: breadthOf(min), max: breadthOf(max), flex: max?.unit === 'fr' ? max.value : undefined };
  }
}

/** Section 8.5. Tracks are counted from the start of the explicit grid, so some may be negative. */
export function placeItems(items: Box[], templates: Record<Axis, Template>, flow: string): Area[] {
  // Items fill the tracks of `along`, and then go on to the next track of `down`.
  const [along, down]: Axis[] = flow.includes('column') ? ['height', 'width'] : ['width', 'height'];
  const wishes = items.map((item) => ({
    along: templates[along].placementOf(item),
    down: templates[down].placementOf(item),
  }));
  const firstOn = (axis: 'along' | 'down'): number => Math.min(0, ...wishes.map((wish) => wish[axis].start ?? 0));
  const [first, top] = [firstOn('along'), firstOn('down')];
  const areas: Area[] = [];
  const taken = new Set<string>();
  const cellsOf = (index: number, column: number, row: number): string[] => {
    const {
      along: { length: columns },
      down: { length: rows },
    } = wishes[index];
    return Array.from(
      { length: columns * rows },
      (_, at) => `${column + (at % columns)} ${row + Math.floor(at / columns)}`,
    );
  };
  const isFree = (index: number, column: number, row: number): boolean =>
    !cellsOf(index, column, row).some((cell) => taken.has(cell));
  const place = (index: number, column: number, row: number): void => {
    for (const cell of cellsOf(index, column, row)) taken.add(cell);
    const wish = wishes[index];
    areas[index] = {
      [along]: { start: column, end: column + wish.along.length },
      [down]: { start: row, end: row + wish.down.length },
    } as Area;
  };

  wishes.forEach((wish, index) => {
    if (wish.along.start !== undefined && wish.down.start !== undefined)
      place(index, wish.along.start, wish.down.start);
  });
  wishes.forEach((wish, index) => {
    if (wish.along.start !== undefined || wish.down.start === undefined) return;
    let column = first;
    while (!isFree(index, column, wish.down.start)) column++;
    place(index, column, wish.down.start);
  });
  const end = Math.max(
    templates[along].count,
    ...wishes.map((wish, index) => areas[index]?.[along].end ?? (wish.along.start ?? first) + wish.along.length),
  );
  let [column, row] = [first, top];
  wishes.forEach(({ along: { start, length } }, index) => {
    if (areas[index] !== undefined) return;
    if (flow.includes('dense')) [column, row] = [first, top];
    if (start !== undefined) [column, row] = [start, start < column ? row + 1 : row];
    while (column + length > end || !isFree(index, column, row)) {
      if (start !== undefined) row++;
      else [column, row] = column + length >= end ? [first, row + 1] : [column + 1, row];
    }
    place(index, column, row);
  });
  return areas;
}
