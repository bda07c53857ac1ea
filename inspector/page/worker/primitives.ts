// A draw's primitives for the page: their outlines, and their list a page at a time.
import type * as Trace from '../../../rasterizer/trace.ts';

const PAGE_LENGTH = 50;

/** The corners of primitive `n` are the pairs of numbers in `corners` from `starts[n]` to `starts[n + 1]`. */
export interface Outlines {
  starts: Uint32Array;
  corners: Float32Array;
  /** 1 if it was culled, 2 if it was cut, and 3 for both. */
  flags: Uint8Array;
}

export type Filter = 'all' | 'clipped' | 'culled' | 'rasterized';

export interface PrimitivePage {
  /** How many match the filter, and which of those is the first row. */
  total: number;
  first: number;
  /** Whether the draw has more primitives than can be listed. */
  isPartial: boolean;
  rows: Trace.ListedPrimitive[];
  selected: (Trace.ListedPrimitive & { coverage: Trace.PrimitiveCoverage }) | null;
  /** Numbers of primitives to go to. */
  moves: Partial<Record<'previous' | 'next' | 'previousPage' | 'nextPage', number>>;
}

const FILTERS: Record<Filter, (listing: Trace.Listing, number: number) => boolean> = {
  all: () => true,
  clipped: (listing, number) => listing.fateOf(number) === 'clipped' || listing.wasCut(number),
  culled: (listing, number) => ['culled', 'degenerate'].includes(listing.fateOf(number)),
  rasterized: (listing, number) => listing.fateOf(number) === 'rasterized',
};

export function outlinesOf(listing: Trace.Listing): Outlines {
  const starts = new Uint32Array(listing.length + 1);
  const flags = new Uint8Array(listing.length);
  const corners: number[] = [];
  for (let number = 0; number < listing.length; number++) {
    starts[number + 1] = corners.push(...listing.cornersOf(number));
    flags[number] = Number(FILTERS.culled(listing, number)) + 2 * Number(listing.wasCut(number));
  }
  return { starts, corners: Float32Array.from(corners), flags };
}

/** The page that holds `wanted`, or else the first hint that matches, or the start. */
export function primitivePage(
  tracer: Trace.Tracer,
  part: number,
  filter: Filter,
  wanted: number | null,
  hints: number[],
): PrimitivePage {
  const listing = tracer.listings[part];
  const numbers = Array.from({ length: listing.length }, (_, i) => i).filter((i) => FILTERS[filter](listing, i));
  const fallback = hints.find((hint) => hint < listing.length && FILTERS[filter](listing, hint)) ?? numbers.at(0);
  const number = wanted !== null && wanted < listing.length ? wanted : fallback;
  if (number === undefined)
    return { total: 0, first: 0, isPartial: listing.isFull, rows: [], selected: null, moves: {} };
  const at = numbers.findLastIndex((other) => other <= number);
  const first = Math.max(at - (at % PAGE_LENGTH), 0);
  return {
    total: numbers.length,
    first,
    isPartial: listing.isFull,
    rows: numbers.slice(first, first + PAGE_LENGTH).map((row) => listing.describe(row)),
    selected: { ...listing.describe(number), coverage: tracer.coverage(listing, number) },
    moves: {
      previous: numbers[numbers[at] === number ? at - 1 : at],
      next: numbers[at + 1],
      previousPage: numbers[first - PAGE_LENGTH],
      nextPage: numbers[first + PAGE_LENGTH],
    },
  };
}
