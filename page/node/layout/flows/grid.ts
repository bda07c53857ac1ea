// Lays the items of a grid out in their cells.
import {
  type Box,
  type Contents,
  type Interior,
  type Layout,
  outerHeight,
  outerWidth,
  type Space,
  sum,
  unknownIfAny,
  type Widths,
} from '../boxes/box.ts';
import { alignmentOf, autoMarginsOf, type Axis, distribute, offsetIn, selfAlignment, Sizing } from '../boxes/sizing.ts';
import { snap } from '../cascade/style.ts';
import { itemsOf } from './flex.ts';
import { type Area, placeItems, type Span, Template, type TrackSize } from './grid-template.ts';
import { sizeTracks, type TrackItem, type TrackSpace } from './grid-tracks.ts';

const PREFIXES = { width: 'justify', height: 'align' } as const;

class Grid {
  readonly items: Box[];
  readonly #layout: Layout;
  readonly #box: Box;
  readonly #templates: Record<Axis, Template>;
  /** The indices in the template of the tracks that are there. */
  readonly #tracks: Record<Axis, number[]> = { width: [], height: [] };
  readonly #areas: Area[];
  /** Where the tracks are, once they are sized. */
  readonly #placed: Partial<Record<Axis, Span[]>> = {};

  constructor(layout: Layout, box: Box, width: number | undefined, height: number | undefined) {
    this.#layout = layout;
    this.#box = box;
    this.#templates = {
      width: new Template(box.style, 'width', width),
      height: new Template(box.style, 'height', height),
    };
    this.items = itemsOf(box);
    this.#areas = placeItems(this.items, this.#templates, box.style.get('grid-auto-flow'));
    for (const axis of ['width', 'height'] as const) {
      const template = this.#templates[axis];
      const spans = this.#areas.map((area) => area[axis]);
      const first = Math.min(0, ...spans.map(({ start }) => start));
      const all = Array.from(
        { length: Math.max(template.count, ...spans.map(({ end }) => end)) - first },
        (_, at) => first + at,
      );
      const kept = all.filter(
        (at) => !template.trackAt(at).collapsesIfEmpty || spans.some(({ start, end }) => start <= at && at < end),
      );
      this.#tracks[axis] = kept;
      for (const span of spans) [span.start, span.end] = [kept.indexOf(span.start), kept.indexOf(span.end - 1) + 1];
    }
  }

  /** Sizes and places the tracks, and returns their length with the gaps. */
  size(axis: Axis, size: TrackSpace['size'], unknown = 0): number {
    const { gap } = this.#templates[axis];
    const keyword = this.#box.style.get(`${PREFIXES[axis]}-content`);
    const items = this.items.map((_, index) => this.#trackItem(index, axis));
    const sizes = sizeTracks(this.#sizesOf(axis), items, { size, gap, stretches: /^(normal|stretch)$/.test(keyword) });
    const length = sum(sizes) + gap * Math.max(0, sizes.length - 1) + unknown;
    const { start, between } = distribute(keyword, typeof size === 'number' ? size - length : 0, sizes.length);
    let next = start + unknown;
    this.#placed[axis] = sizes.map((track) => {
      const span = { start: snap(next), end: snap(next) + track };
      next += track + gap + between;
      return span;
    });
    return length;
  }

  /** Where an item's cells start on one axis, and their size. Before the tracks are sized, only fixed ones have one. */
  cellsOf(index: number, axis: Axis): { start: number; size: number | undefined } {
    const { start, end } = this.#areas[index][axis];
    const placed = this.#placed[axis];
    if (placed !== undefined) return { start: placed[start].start, size: placed[end - 1].end - placed[start].start };
    const sizes = this.#sizesOf(axis)
      .slice(start, end)
      .map(({ max }) => max);
    const isFixed = sizes.every((size) => typeof size === 'number');
    return { start: 0, size: isFixed ? sum(sizes) + this.#templates[axis].gap * (sizes.length - 1) : undefined };
  }

  spaceOf(index: number, width: number | undefined, height: number | undefined): Space {
    const item = this.items[index];
    const sizing = new Sizing(this.#layout, item, { width, height });
    const { margin } = sizing.frame;
    const stretches = (axis: Axis): boolean => {
      const align = selfAlignment(item, this.#box, PREFIXES[axis]);
      const keepsShape =
        item.kind === 'replaced' ||
        (sizing.ratio !== undefined && axis === 'height' && sizing.definite('width') !== undefined);
      return (
        (align === 'stretch' || (align === 'normal' && !keepsShape)) &&
        item.style.get(axis) === 'auto' &&
        !autoMarginsOf(item.style, axis).includes(true)
      );
    };
    const isExplicit = (axis: Axis): boolean =>
      sizing.ratio === undefined || selfAlignment(item, this.#box, PREFIXES[axis]) === 'stretch';
    const fillsHeight = stretches('height') && (isExplicit('height') || width === undefined || !stretches('width'));
    const fixedWidth =
      width !== undefined && stretches('width') && isExplicit('width')
        ? sizing.clamp('width', width - margin.left - margin.right)
        : undefined;
    const fixedHeight =
      height !== undefined && fillsHeight ? sizing.clamp('height', height - margin.top - margin.bottom) : undefined;
    return { width, height, fixedWidth, fixedHeight, shrinks: !stretches('width') };
  }

  /** Percentages count as `auto` until the container has a height. */
  resolveRows(height: number): void {
    this.#templates.height = new Template(this.#box.style, 'height', height);
  }

  #sizesOf(axis: Axis): TrackSize[] {
    return this.#tracks[axis].map((at) => this.#templates[axis].trackAt(at));
  }

  #trackItem(index: number, axis: Axis): TrackItem {
    const item = this.items[index];
    const layout = this.#layout;
    const space =
      axis === 'width'
        ? this.spaceOf(index, undefined, this.cellsOf(index, 'height').size)
        : this.spaceOf(index, this.cellsOf(index, 'width').size, undefined);
    const sizing = new Sizing(layout, item, space);
    const sizes = (): Widths => {
      if (axis === 'width') return sizing.contribution();
      const height = outerHeight(layout.fragmentOf(item, space));
      return { min: height, max: height };
    };
    const minimum = (contentLimit: number): number => {
      const { style } = item;
      const { margin } = sizing.frame;
      if (style.quantity(axis)?.hasPercentage === false) return sizes().min;
      const least = sizing.least(axis) + (axis === 'width' ? margin.left + margin.right : margin.top + margin.bottom);
      const keepsContent = style.get(`min-${axis}`) === 'auto' && !item.scrolls && contentLimit > 0;
      return keepsContent ? Math.max(least, Math.min(sizes().min, contentLimit)) : least;
    };
    return { span: this.#areas[index][axis], sizes, minimum };
  }
}

function mayFollowHeight({ style }: Box): boolean {
  const isRelative = ['height', 'min-height', 'max-height'].some((name) => style.quantity(name)?.hasPercentage);
  return isRelative || style.get('height') === 'auto';
}

export function layOutGrid(layout: Layout, box: Box, interior: Interior): Contents {
  const { width } = interior;
  // How often `repeat()` fills a track list depends on the size.
  const unknown = unknownIfAny([width, interior.height ?? 0]);
  const grid = new Grid(layout, box, width, interior.height);
  grid.size('width', width, unknown);
  const length = grid.size('height', interior.height ?? 'max', unknown);
  const height = interior.height ?? interior.clampHeight(length);
  // Now that the rows are known, an item whose width follows from its height may want another column.
  const followsHeight = grid.items.some(mayFollowHeight);
  if (followsHeight) grid.size('width', width, unknown);
  if (interior.height === undefined) grid.resolveRows(height);
  // A limit on the height narrows only the rows that are parts of it.
  const hasRelativeRows = ['grid-template-rows', 'grid-auto-rows'].some((name) => /fr\b|%/.test(box.style.get(name)));
  const rowSpace = interior.height === undefined && !hasRelativeRows && height < length ? 'max' : height;
  if (followsHeight || interior.height === undefined) grid.size('height', rowSpace, unknown);

  const children = grid.items.map((item, index) => {
    const [across, down] = [grid.cellsOf(index, 'width'), grid.cellsOf(index, 'height')];
    const fragment = layout.fragmentOf(item, grid.spaceOf(index, across.size, down.size));
    const offset = (axis: Axis, free: number): number =>
      offsetIn(free, item.style, axis, alignmentOf(selfAlignment(item, box, PREFIXES[axis])));
    const x = across.start + fragment.frame.margin.left + offset('width', across.size! - outerWidth(fragment));
    const y = down.start + fragment.frame.margin.top + offset('height', down.size! - outerHeight(fragment));
    return { fragment, x, y, cells: { width: across.size!, height: down.size } };
  });
  const waiting = (box.children as Box[])
    .filter(({ style }) => style.isOutOfFlow)
    .map((child) => {
      const [alignX, alignY] = (['justify', 'align'] as const).map((prefix) =>
        alignmentOf(selfAlignment(child, box, prefix)),
      );
      return { box: child, area: { x: 0, y: 0, width, height }, alignX, alignY };
    });
  const first = children.at(0);
  const baseline = first === undefined ? undefined : first.y + (first.fragment.firstBaseline ?? first.fragment.height);
  return {
    height: interior.height === undefined ? height : length,
    children,
    waiting,
    firstBaseline: baseline,
    lastBaseline: baseline,
  };
}

export function gridWidths(layout: Layout, box: Box, heightBase: number | undefined): Widths {
  const widthAt = (bound: keyof Widths): number => {
    const grid = new Grid(layout, box, undefined, heightBase);
    const width = grid.size('width', bound);
    if (!grid.items.some(mayFollowHeight)) return width;
    const length = grid.size('height', heightBase ?? 'max');
    grid.size('height', heightBase ?? length);
    return grid.size('width', bound);
  };
  return { min: widthAt('min'), max: widthAt('max') };
}
