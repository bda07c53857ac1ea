// Flexible boxes: CSS Flexbox 1, section 9.
import {
  type Box,
  type Contents,
  type Fragment,
  type Interior,
  largest,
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

/** Sizes are of the border box, on the main axis. */
interface Item {
  readonly box: Box;
  readonly space: Space;
  readonly sizing: Sizing;
  readonly align: string;
  readonly stretches: boolean;
  readonly hasDefiniteBasis: boolean;
  readonly base: number;
  readonly least: number;
  readonly most: number;
  readonly margins: number;
  size: number;
}

/** The children that flex and grid containers lay out, in their order. */
export function itemsOf({ children }: Box): Box[] {
  return (children as Box[])
    .filter(({ style }) => !style.isOutOfFlow)
    .sort((a, b) => a.style.number('order') - b.style.number('order'));
}

const isRowOf = ({ style }: Box): boolean => style.get('flex-direction').startsWith('row');
const outerSize = ({ size, margins }: Item): number => size + margins;
const clamped = ({ least, most }: Pick<Item, 'least' | 'most'>, size: number): number =>
  Math.max(least, Math.min(size, most));

function marginsOn(axis: Axis, { frame: { margin } }: Sizing): number {
  return axis === 'width' ? margin.left + margin.right : margin.top + margin.bottom;
}

/** In a single line of known thickness, an item that stretches has its size across before it has one along. */
function sizingOf(
  layout: Layout,
  box: Box,
  container: Box,
  base: Space,
): Pick<Item, 'space' | 'sizing' | 'align' | 'stretches'> {
  const cross = isRowOf(container) ? 'height' : 'width';
  const align = selfAlignment(box, container, 'align');
  const stretches =
    /^(normal|stretch)$/.test(align) &&
    box.style.get(cross) === 'auto' &&
    !autoMarginsOf(box.style, cross).includes(true);
  const sizing = new Sizing(layout, box, base);
  if (!stretches || base[cross] === undefined || container.style.get('flex-wrap') !== 'nowrap')
    return { space: base, sizing, align, stretches };
  const space = {
    ...base,
    [cross === 'height' ? 'fixedHeight' : 'fixedWidth']: sizing.clamp(cross, base[cross] - marginsOn(cross, sizing)),
  };
  return { space, sizing: new Sizing(layout, box, space), align, stretches };
}

function itemOf(layout: Layout, box: Box, container: Box, { width, heightBase: height }: Interior): Item {
  const { style } = box;
  const isRow = isRowOf(container);
  const main = isRow ? 'width' : 'height';
  const { space, sizing, align, stretches } = sizingOf(layout, box, container, { width, height, shrinks: true });
  const content = (bound: keyof Widths): number =>
    isRow ? sizing.intrinsicWidths()[bound] : layout.fragmentOf(box, { ...space, ignoresHeight: true }).height;

  const specified = sizing.specified(main, main);
  const basis = style.get('flex-basis') === 'auto' ? specified : sizing.specified('flex-basis', main);
  const base = basis ?? content('max');
  const most = sizing.most(main);
  // An item does not shrink below its content unless it scrolls or has a minimum of its own.
  const keepsContent = style.get(`min-${main}`) === 'auto' && !box.scrolls;
  const cannotShrink = style.number('flex-shrink') === 0 && specified !== undefined && base >= specified;
  const least =
    keepsContent && !cannotShrink
      ? Math.min(isRow ? sizing.leastForContent() : content('min'), specified ?? Infinity, most)
      : sizing.least(main);
  const size = clamped({ least, most }, base);
  return {
    box,
    space,
    sizing,
    align,
    stretches,
    hasDefiniteBasis: basis !== undefined,
    base,
    least,
    most,
    margins: marginsOn(main, sizing),
    size,
  };
}

function linesOf(items: Item[], room: number, gap: number): Item[][] {
  const lines: Item[][] = [[]];
  let filled = 0;
  for (const item of items) {
    if (lines.at(-1)!.length > 0 && filled + outerSize(item) > room) {
      lines.push([]);
      filled = 0;
    }
    lines.at(-1)!.push(item);
    filled += outerSize(item) + gap;
  }
  return lines;
}

/** Section 9.7. `room` is without the gaps. */
function resolveFlexibleLengths(line: Item[], room: number, main: Axis): void {
  const wanted = sum(line.map(outerSize));
  if (Number.isNaN(wanted + room)) {
    for (const item of line)
      item.size += item.box.style.number('flex-grow') + item.box.style.number('flex-shrink') > 0 ? NaN : 0;
    return;
  }
  const grows = wanted < room;
  const factorOf = ({ box }: Item): number => box.style.number(grows ? 'flex-grow' : 'flex-shrink');
  const weightOf = (item: Item): number => factorOf(item) * (grows ? 1 : item.base - item.sizing.frame[main]);
  let flexible = line.filter((item) => factorOf(item) > 0 && (grows ? item.base <= item.size : item.base >= item.size));
  const freeSpace = (): number =>
    room - sum(line.map((item) => item.margins + (flexible.includes(item) ? item.base : item.size)));
  const initial = freeSpace();
  while (flexible.length > 0) {
    const factors = sum(flexible.map(factorOf));
    const free = factors < 1 && Math.abs(initial * factors) < Math.abs(freeSpace()) ? initial * factors : freeSpace();
    const weights = sum(flexible.map(weightOf));
    const violations = flexible.map((item) => {
      const target = item.base + (weights > 0 ? Math.round((64 * free * weightOf(item)) / weights) / 64 : 0);
      item.size = clamped(item, target);
      return item.size - target;
    });
    const total = Math.sign(sum(violations));
    flexible = total === 0 ? [] : flexible.filter((_, at) => Math.sign(violations[at]) !== total);
  }
}

const baselineOf = (fragment: Fragment): number =>
  fragment.frame.margin.top + (fragment.firstBaseline ?? fragment.height);

export function layOutFlex(layout: Layout, box: Box, interior: Interior): Contents {
  const { style } = box;
  const isRow = isRowOf(box);
  const [main, cross]: Axis[] = isRow ? ['width', 'height'] : ['height', 'width'];
  const [isReversed, isWrapReversed] = ['flex-direction', 'flex-wrap'].map((name) =>
    style.get(name).endsWith('reverse'),
  );
  const wraps = style.get('flex-wrap') !== 'nowrap';
  const gaps = {
    width: style.length('column-gap', interior.width) ?? 0,
    height: style.length('row-gap', interior.height) ?? 0,
  };
  const gapsOn = (axis: Axis, count: number): number => gaps[axis] * Math.max(0, count - 1);
  const lengthOf = (line: Item[]): number => sum(line.map(outerSize)) + gapsOn(main, line.length);

  const items = itemsOf(box).map((child) => itemOf(layout, child, box, interior));
  const room = interior[main] ?? interior.clampHeight(Infinity);
  const lines = linesOf(items, wraps ? room : Infinity, gaps[main]);
  const unknown = wraps && items.length > 1 ? unknownIfAny([room, lengthOf(items)]) : 0;
  const mainSize = interior[main] ?? interior.clampHeight(largest(lines.map(lengthOf)));
  for (const line of lines) resolveFlexibleLengths(line, mainSize - gapsOn(main, line.length) + unknown, main);

  const fragmentOf = (item: Item, crossSize?: number): Fragment => {
    const { space, size, hasDefiniteBasis } = item;
    if (isRow)
      return layout.fragmentOf(item.box, { ...space, fixedWidth: size, fixedHeight: crossSize ?? space.fixedHeight });
    const isHeightIndefinite =
      interior.heightBase === undefined && !hasDefiniteBasis && item.sizing.ratio === undefined;
    // Only a ratio lets the flexed height change the width.
    const fixedWidth = crossSize ?? (item.sizing.ratio === undefined ? item.sizing.width() : space.fixedWidth);
    return layout.fragmentOf(item.box, { ...space, fixedWidth, fixedHeight: size, isHeightIndefinite });
  };
  const outerCross = isRow ? outerHeight : outerWidth;
  const isOnBaseline = ({ align }: Item): boolean => isRow && align === 'baseline';
  const baselines = lines.map((line) => largest(line.filter(isOnBaseline).map((item) => baselineOf(fragmentOf(item)))));
  const dropOf = (item: Item, at: number): number =>
    isOnBaseline(item) ? baselines[at] - baselineOf(fragmentOf(item)) : 0;
  let lineSizes = [interior[cross] ?? 0];
  if (wraps || interior[cross] === undefined) {
    lineSizes = lines.map(
      (line, at) => largest(line.map((item) => dropOf(item, at) + outerCross(fragmentOf(item)))) + unknown,
    );
  }
  const crossSize = interior[cross] ?? interior.clampHeight(sum(lineSizes) + gapsOn(cross, lines.length));
  const freeAcross = (): number => crossSize - sum(lineSizes) - gapsOn(cross, lines.length);
  const alignContent = flexRelative(style.get('align-content'), isWrapReversed);
  const spare = Math.max(0, freeAcross());
  if (!wraps) lineSizes = [crossSize];
  else if (/^(normal|stretch)$/.test(alignContent))
    lineSizes = lineSizes.map((size) => size + snap(spare / lines.length));
  const across = distribute(alignContent, freeAcross(), lines.length);

  const contents: Contents = { height: isRow ? crossSize : mainSize, children: [], waiting: [] };
  const justify = flexRelative(style.get('justify-content'), isReversed);
  let lineStart = across.start;
  lines.forEach((line, at) => {
    const free = mainSize - lengthOf(line);
    const autoMargins = line.map(({ box: child }) => autoMarginsOf(child.style, main).map(Number));
    const autoCount = sum(autoMargins.flat());
    const autoMargin = (count: number): number => (count === 0 ? 0 : snap(Math.max(0, free) / autoCount));
    const along = distribute(justify, autoCount > 0 ? Math.min(0, free) : free, line.length);
    // What overflows starts at the left or the top, even if the items run the other way.
    const overflowsSafely = isReversed && /^space-(around|evenly)$/.test(justify);
    let start = along.start + unknown + (overflowsSafely ? Math.min(0, free) : 0);
    line.forEach((item, index) => {
      const [before, after] = isReversed ? autoMargins[index].toReversed() : autoMargins[index];
      const fragment = fragmentOf(
        item,
        item.stretches ? item.sizing.clamp(cross, lineSizes[at] - marginsOn(cross, item.sizing)) : undefined,
      );
      const alignment = alignmentOf(flexRelative(item.align, isWrapReversed));
      const inLine = offsetIn(
        lineSizes[at] - outerCross(fragment),
        item.box.style,
        cross,
        isWrapReversed ? 1 - alignment : alignment,
      );
      start += autoMargin(before);
      const onMain = snap(isReversed ? mainSize - start - outerSize(item) : start);
      const onCross =
        snap(isWrapReversed ? crossSize - lineStart - lineSizes[at] : lineStart) + inLine + dropOf(item, at) + unknown;
      const { margin } = fragment.frame;
      const y = (isRow ? onCross : onMain) + margin.top;
      contents.children.push({ fragment, x: (isRow ? onMain : onCross) + margin.left, y });
      if (at === 0 && index === (isReversed ? line.length - 1 : 0))
        contents.firstBaseline = y + (fragment.firstBaseline ?? fragment.height);
      start += outerSize(item) + autoMargin(after) + gaps[main] + along.between;
    });
    lineStart += lineSizes[at] + gaps[cross] + across.between;
  });
  contents.lastBaseline = contents.firstBaseline;

  for (const child of (box.children as Box[]).filter((other) => other.style.isOutOfFlow)) {
    const fromStart = /^space-(around|evenly)$/.test(justify) ? 0.5 : alignmentOf(justify);
    const onMain = isReversed ? 1 - fromStart : fromStart;
    const onCross = alignmentOf(selfAlignment(child, box, 'align'));
    const area = { x: 0, y: 0, width: interior.width, height: contents.height };
    contents.waiting.push({ box: child, area, alignX: isRow ? onMain : onCross, alignY: isRow ? onCross : onMain });
  }
  return contents;
}

/** `start` and `end` name sides of the container, whichever way its items run. */
function flexRelative(keyword: string, isReversed: boolean): string {
  if (!isReversed || !/^(self-)?(start|end|left|right)$/.test(keyword)) return keyword;
  return alignmentOf(keyword) === 0 ? 'flex-end' : 'flex-start';
}

export function flexWidths(layout: Layout, box: Box, heightBase: number | undefined): Widths {
  const items = itemsOf(box);
  const widths = items.map((item): Widths => {
    const { style } = item;
    const { sizing } = sizingOf(layout, item, box, { width: undefined, height: heightBase });
    const { min, max } = sizing.contribution();
    const basis = isRowOf(box) ? sizing.specified('flex-basis', 'width') : undefined;
    if (basis === undefined) return { min, max };
    // An item that cannot flex towards its content stays at its basis.
    const margins = marginsOn('width', sizing);
    const least =
      style.get('min-width') === 'auto' && !item.scrolls
        ? Math.min(sizing.leastForContent(), sizing.specified('width', 'width') ?? Infinity)
        : 0;
    const reached = (wanted: number): number => {
      const canReach = style.number(wanted < basis + margins ? 'flex-shrink' : 'flex-grow') > 0;
      return canReach ? wanted : sizing.clamp('width', Math.max(basis, least)) + margins + unknownIfAny([wanted]);
    };
    return { min: reached(min), max: reached(max) };
  });
  const [mins, maxes] = [widths.map(({ min }) => min), widths.map(({ max }) => max)];
  if (!isRowOf(box)) return { min: largest(mins), max: largest(maxes) };
  const gaps = (box.style.length('column-gap', 0) ?? 0) * Math.max(0, items.length - 1);
  return { min: box.style.get('flex-wrap') === 'nowrap' ? sum(mins) + gaps : largest(mins), max: sum(maxes) + gaps };
}
