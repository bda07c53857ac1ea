// Breaks inline content into lines, and aligns what is on each: CSS 2, sections 9.4.2 and 10.8.
import {
  type Box,
  type Contents,
  type Fragment,
  type Interior,
  type Layout,
  outerHeight,
  outerWidth,
  spaceIn,
  sum,
  unknownIfAny,
} from '../boxes/box.ts';
import { alignmentOf, frameOf } from '../boxes/sizing.ts';
import { snap, type Style } from '../cascade/style.ts';
import { withFloats } from './block.ts';
import { findOpening, floatsBottom, type Opening, placeFloat } from './floats.ts';
import { type Item, roundedUp, runsOf, splitIfWider, trimmed, widthOf, withoutHanging } from './inline-items.ts';

/** How far something reaches above and below a baseline. */
interface Extent {
  readonly above: number;
  readonly below: number;
}

/** An inline box while its line is put together. */
interface OpenBox {
  readonly box: Box;
  readonly x: number;
  /** How far its baseline is below that of the line. */
  readonly shift: number;
}

const takesRoom = ({ type }: Item): boolean => type === 'word' || type === 'atom';

/** The font's height, with the rest of the line's height shared out above and below. */
function strutOf(layout: Layout, style: Style): Extent {
  const { ascent, descent, lineGap } = layout.metricsOf(style);
  const height = style.lineHeight ?? ascent + descent + lineGap;
  const above = ascent + Math.floor((height - ascent - descent) / 2);
  return { above, below: height - above };
}

function extentOf(fragment: Fragment): Extent {
  const { box, frame, firstBaseline, lastBaseline } = fragment;
  const isBlock = box.kind === 'block' || box.kind === 'lines';
  const baseline = isBlock ? (box.scrolls ? undefined : lastBaseline) : firstBaseline;
  const above = baseline === undefined ? outerHeight(fragment) : frame.margin.top + baseline;
  return { above, below: outerHeight(fragment) - above };
}

/** How far `vertical-align` lowers a baseline from that of the parent. */
function shiftOf(layout: Layout, style: Style, parent: Style, { above, below }: Extent): number {
  const align = style.get('vertical-align');
  if (/^(baseline|top|bottom)$/.test(align)) return 0;
  if (align === 'sub') return snap(parent.fontSize / 5) + 1;
  if (align === 'super') return -snap(parent.fontSize / 3) - 1;
  const { ascent, descent, xHeight } = layout.metricsOf(parent);
  if (align === 'middle') return snap((above - below) / 2) - Math.round(xHeight * 32) / 64;
  if (align === 'text-top') return above - ascent;
  if (align === 'text-bottom') return descent - below;
  const strut = strutOf(layout, style);
  return -style.length('vertical-align', strut.above + strut.below)!;
}

class LineLayout {
  readonly contents: Contents = { height: 0, children: [], waiting: [], words: [], isEmpty: true };
  readonly #layout: Layout;
  readonly #box: Box;
  readonly #interior: Interior;
  /** The inline boxes that go on from the last line. */
  #continued: Box[] = [];

  constructor(layout: Layout, box: Box, interior: Interior) {
    this.#layout = layout;
    this.#box = box;
    this.#interior = interior;
  }

  fragmentOf(box: Box): Fragment {
    return this.#layout.fragmentOf(box, { ...spaceIn(this.#interior), shrinks: true });
  }

  addLine(items: Item[], opening: Opening, unknown: number): void {
    const { contents } = this;
    const layout = this.#layout;
    const root: OpenBox = { box: this.#box, x: 0, shift: 0 };
    const isReal = items.some(({ type, width }) => /word|space|atom|break/.test(type) || width !== 0);
    const alignment = alignmentOf(this.#box.style.get('text-align'));
    let x =
      opening.x +
      unknown +
      (alignment === 0 ? 0 : snap(Math.max(0, opening.width - roundedUp(widthOf(items))) * alignment));
    let [above, below] = [-Infinity, -Infinity];
    const open: OpenBox[] = [root];
    const atEdges: { height: number; isAtTop: boolean }[] = [];
    /** Each places something, once the line's baseline and height are known. */
    const steps: ((baseline: number, height: number) => void)[] = [];
    const reach = (extent: Extent, shift: number): void => {
      above = Math.max(above, extent.above - shift);
      below = Math.max(below, extent.below + shift);
    };
    const addStrut = ({ box, shift }: OpenBox): void => reach(strutOf(layout, box.style), shift);
    const shiftWithin = (box: Box, extent: Extent): number =>
      open.at(-1)!.shift + shiftOf(layout, box.style, open.at(-1)!.box.style, extent);
    const openBox = (box: Box, left: number): void => {
      open.push({ box, x: left, shift: shiftWithin(box, strutOf(layout, box.style)) });
      if (!layout.hasLineHeightQuirk) addStrut(open.at(-1)!);
    };
    const closeBox = ({ box, x: left, shift }: OpenBox, right: number): void => {
      const frame = frameOf(box, this.#interior.width);
      const { ascent, descent } = layout.metricsOf(box.style);
      const fragment = {
        box,
        frame,
        width: roundedUp(right - left),
        height: isReal ? ascent + descent + frame.height : 0,
        children: [],
        waiting: [],
      };
      steps.push((baseline) =>
        contents.children.push({
          fragment,
          x: left,
          y: isReal ? baseline + shift - ascent - frame.inner.top : opening.y,
        }),
      );
    };

    if (!layout.hasLineHeightQuirk || this.#box.style.display === 'list-item') addStrut(root);
    for (const box of this.#continued) openBox(box, x);
    for (const item of items) {
      const left = x;
      x += item.width;
      if (item.text !== undefined) {
        const [{ text = '', style, width }, { shift }] = [item, open.at(-1)!];
        steps.push((baseline) => contents.words!.push({ text, style, width, x: left, baseline: baseline + shift }));
      }
      if (item.type === 'open') openBox(item.box, left + frameOf(item.box, this.#interior.width).margin.left);
      else if (item.type === 'close') closeBox(open.pop()!, x - frameOf(item.box, this.#interior.width).margin.right);
      else if (item.type === 'out of flow') {
        const isInline = item.style.get('display').startsWith('inline');
        const isAfterContent = items.slice(0, items.indexOf(item)).some(takesRoom);
        steps.push((_, height) => {
          const area = isInline ? { x: left, y: opening.y } : { x: 0, y: opening.y + (isAfterContent ? height : 0) };
          contents.waiting.push({ box: item.box, area: { ...area, width: 0, height: 0 }, alignX: 0, alignY: 0 });
        });
      } else if (item.type === 'atom') {
        const fragment = this.fragmentOf(item.box);
        const extent = extentOf(fragment);
        const align = item.style.get('vertical-align');
        const shift = shiftWithin(item.box, extent);
        if (align === 'top' || align === 'bottom')
          atEdges.push({ height: outerHeight(fragment), isAtTop: align === 'top' });
        else reach(extent, shift);
        steps.push((baseline, height) => {
          const edge = opening.y + (align === 'top' ? 0 : height - outerHeight(fragment));
          const y = align === 'top' || align === 'bottom' ? edge : baseline + shift - extent.above;
          contents.children.push({
            fragment,
            x: roundedUp(left) + fragment.frame.margin.left,
            y: y + fragment.frame.margin.top + unknown,
          });
        });
      } else if (item.type !== 'break' || (above === -Infinity && atEdges.length === 0)) addStrut(open.at(-1)!);
    }
    this.#continued = open.slice(1).map(({ box }) => box);
    while (open.length > 1) closeBox(open.pop()!, x);

    if (above === -Infinity) [above, below] = [0, 0];
    for (const { height, isAtTop } of atEdges) {
      if (isAtTop) below = Math.max(below, height - above);
      else above = Math.max(above, height - below);
    }
    const baseline = opening.y + above + unknown;
    for (const step of steps) step(baseline, isReal ? above + below : 0);
    if (!isReal) return;
    contents.firstBaseline ??= baseline;
    Object.assign(contents, { lastBaseline: baseline, height: baseline + below, isEmpty: false });
  }
}

/** Shares out among the spaces what the line lacks of its width. */
function justified(items: Item[], width: number): Item[] {
  const isSpace = ({ type }: Item): boolean => type.endsWith('space');
  const extra = Math.max(width - widthOf(items), 0) / items.filter(isSpace).length;
  return items.map((item) => (isSpace(item) ? { ...item, width: item.width + extra } : item));
}

export function layOutLines(layout: Layout, box: Box, interior: Interior): Contents {
  const lines = new LineLayout(layout, box, interior);
  const { contents } = lines;
  const floats = [...(interior.floats ?? [])];
  const runs = runsOf(layout, box, interior.width, (atom) => outerWidth(lines.fragmentOf(atom)));
  let indent = box.style.length('text-indent', interior.width)!;
  let line: Item[] = [];
  let filled = 0;
  let unknown = 0;
  /** Floats that did not fit beside the line so far. */
  let deferred: Item[] = [];

  const openingFor = (items: Item[], width: number): Opening => {
    const heights =
      floats.length === 0
        ? []
        : items.map((item) =>
            item.type === 'atom'
              ? outerHeight(lines.fragmentOf(item.box))
              : sum(Object.values(strutOf(layout, item.style))),
          );
    const opening = findOpening(floats, interior.width, contents.height, width, Math.max(0, ...heights));
    return { x: opening.x + indent, y: opening.y, width: opening.width - indent };
  };
  const addFloat = (item: Item): void => {
    const placed = placeFloat(floats, interior.width, contents.height + unknown, lines.fragmentOf(item.box!));
    contents.children.push(placed);
  };
  const endLine = (isWrapped = false): void => {
    const items = isWrapped ? withoutHanging(line) : trimmed(line);
    const opening = openingFor(items, widthOf(items));
    const isJustified = isWrapped && box.style.get('text-align') === 'justify';
    lines.addLine(isJustified ? justified(items, opening.width) : items, opening, unknown);
    deferred.forEach(addFloat);
    const clear = line.at(-1)?.box?.kind === 'break' ? line.at(-1)!.style.get('clear') : 'none';
    contents.height = Math.max(contents.height, floatsBottom(floats, clear));
    [line, deferred, filled, indent] = [[], [], 0, 0];
  };

  let firstWidth = 0;
  const addRun = (run: Item[]): void => {
    const items = run.filter(({ type }) => type !== 'float');
    const needed = widthOf(withoutHanging(items));
    /** The space at the end of the line so far, if there is one. */
    const hanging = line.at(-1)?.type === 'space' ? line.at(-1)!.width : 0;
    const overflows = (width: number): boolean => {
      if (!line.some(takesRoom)) return false;
      const room = openingFor(line, firstWidth).width;
      unknown += unknownIfAny([filled, width, room]);
      return filled + width > room + 1 / 128;
    };
    for (const float of run.filter(({ type }) => type === 'float')) {
      if (deferred.length > 0 || overflows(float.width - hanging)) deferred.push(float);
      else addFloat(float);
    }
    if (
      items.some(takesRoom)
        ? overflows(needed)
        : items.some(({ type }) => type === 'out of flow') && overflows(-hanging)
    )
      endLine(true);
    if (!line.some(takesRoom)) firstWidth = needed;
    line.push(...items);
    filled += widthOf(items);
    if (items.at(-1)?.type === 'break') endLine();
  };
  for (const run of runs) {
    const parts = splitIfWider(layout, run, interior.width);
    // A word is split only once it has a line to itself.
    if (parts.length > 1 && line.some(takesRoom)) endLine(true);
    parts.forEach(addRun);
  }
  endLine();
  return withFloats(contents, floats, interior);
}
