// Lays out one box: sizes it, has its formatting context place its children, and then places those out of flow.
import {
  type Box,
  type Contents,
  type Fragment,
  type Interior,
  type Layout,
  moved,
  type NaturalSize,
  type Placed,
  type Rect,
  type Space,
  type Waiting,
  type Widths,
} from '../boxes/box.ts';
import { naturalSizeOf } from '../boxes/natural-size.ts';
import { alignmentOf, offsetIn, Sizing } from '../boxes/sizing.ts';
import type { TextMeasures } from '../cascade/cascade.ts';
import { type FontMetrics, snap, type Style } from '../cascade/style.ts';
import type { Size } from '../css/quantities.ts';
import { contains, placeOutOfFlow, shiftedIfRelative } from './absolute.ts';
import { blockWidths, collapsed, layOutBlocks } from './block.ts';
import { flexWidths, layOutFlex } from './flex.ts';
import { gridWidths, layOutGrid } from './grid.ts';
import { lineWidths } from './inline-items.ts';
import { layOutLines } from './lines.ts';
import { layOutTable, tableWidths } from './table.ts';

interface FormattingContext {
  layOut(layout: Layout, box: Box, interior: Interior): Contents;
  widths(layout: Layout, box: Box, heightBase: number | undefined): Widths;
}

const LINES = { layOut: layOutLines, widths: lineWidths };
const CONTEXTS: Record<Box['kind'], FormattingContext> = {
  block: { layOut: layOutBlocks, widths: blockWidths },
  lines: LINES,
  inline: LINES,
  break: LINES,
  flex: { layOut: layOutFlex, widths: flexWidths },
  grid: { layOut: layOutGrid, widths: gridWidths },
  table: { layOut: layOutTable, widths: tableWidths },
  replaced: {
    layOut: (layout, box, interior) => ({
      height: 0,
      children: box.children.map((child) => placeForeignObject(layout, child as Box, interior)),
      waiting: [],
      firstBaseline: layout.naturalSizeOf(box).baseline,
    }),
    widths: () => ({ min: 0, max: 0 }),
  },
};
const UNKNOWN_METRICS: FontMetrics = { ascent: NaN, descent: NaN, lineGap: NaN, xHeight: NaN };
/** A box whose container is resized in every frame must not keep all its old fragments. */
const MOST_KEPT_A_BOX = 32;

export interface Mode {
  readonly isQuirks: boolean;
  readonly hasLineHeightQuirk: boolean;
}

/** A box never changes: a change to the document makes new ones. So what is worked out for one can be kept with it. */
export class LayoutEngine implements Layout {
  readonly isQuirks: boolean;
  readonly hasLineHeightQuirk: boolean;
  readonly #measures: TextMeasures | undefined;
  readonly #results = new WeakMap<Box, Map<string, unknown>>();

  /** Without `measures`, all that depends on text is NaN. */
  constructor({ isQuirks, hasLineHeightQuirk }: Mode, measures: TextMeasures | undefined) {
    this.isQuirks = isQuirks;
    this.hasLineHeightQuirk = hasLineHeightQuirk;
    this.#measures = measures;
  }

  get measuresText(): boolean {
    return this.#measures !== undefined;
  }

  metricsOf(style: Style): FontMetrics {
    return style.fontSize === 0
      ? { ascent: 0, descent: 0, lineGap: 0, xHeight: 0 }
      : (this.#measures?.metricsOf(style.font) ?? UNKNOWN_METRICS);
  }

  widthOf(style: Style, text: string): number {
    if (style.fontSize === 0) return 0;
    const spacing =
      style.number('letter-spacing') * [...text].length + (text === ' ' ? style.number('word-spacing') : 0);
    return (this.#measures?.widthOf(style.font, text) ?? NaN) + spacing;
  }

  naturalSizeOf(box: Box): NaturalSize {
    return this.#kept(box, 'natural size', () => naturalSizeOf(this, box));
  }

  contentWidthsOf(box: Box, heightBase: number | undefined): Widths {
    if (isSizeContained(box, 'width')) return { min: 0, max: 0 };
    return this.#kept(box, `widths ${heightBase}`, () => CONTEXTS[box.kind].widths(this, box, heightBase));
  }

  fragmentOf(box: Box, space: Space): Fragment {
    const { width, height, available, fixedWidth, fixedHeight, isHeightIndefinite, ignoresHeight, shrinks, floats } =
      space;
    const floatsKey = floats?.map((float) => Object.values(float).join()).join() ?? 'alone';
    const key = [
      space.isHeightBorrowed,
      width,
      height,
      available,
      fixedWidth,
      fixedHeight,
      isHeightIndefinite,
      ignoresHeight,
      shrinks,
      floatsKey,
    ].join();
    return this.#kept(box, key, () => this.#layOut(box, space));
  }

  /** The root's fragment, and those of the boxes that the viewport contains. */
  layOutPage(root: Box, viewport: Size): Contents {
    return this.#kept(root, 'page', () => {
      const page: Contents = { height: viewport.height, children: [], waiting: [] };
      const area = { x: 0, y: 0, ...viewport };
      if (root.style.isOutOfFlow) page.waiting.push({ box: root, area, alignX: 0, alignY: 0 });
      else {
        const fragment = this.fragmentOf(root, viewport);
        const { margin } = fragment.frame;
        const x =
          margin.left + offsetIn(viewport.width - fragment.width - margin.left - margin.right, root.style, 'width', 0);
        page.children.push(shiftedIfRelative({ fragment, x, y: margin.top }, viewport));
        page.waiting = waitingIn(page);
      }
      this.#placeWaiting(page, area, () => true);
      return page;
    });
  }

  #kept<Result>(box: Box, key: string, make: () => Result): Result {
    if (!this.#results.has(box)) this.#results.set(box, new Map());
    const results = this.#results.get(box)!;
    if (results.has(key)) return results.get(key) as Result;
    const result = make();
    if (results.size >= MOST_KEPT_A_BOX) results.clear();
    results.set(key, result);
    return result;
  }

  #layOut(box: Box, space: Space): Fragment {
    const sizing = new Sizing(this, box, space);
    const { frame } = sizing;
    const { inner, border } = frame;
    const width = sizing.width();
    const known = this.#heightOf(box, space, sizing, width);
    const interior = this.#interiorOf(box, space, sizing, width, known);
    const contents = CONTEXTS[box.kind].layOut(this, box, interior);

    const wanted = (isSizeContained(box, 'height') ? 0 : contents.height) + frame.height;
    const filled = this.#fillsViewport(box)
      ? (space.height ?? 0) -
        collapsed(frame.margin.top, contents.topMargins) -
        collapsed(frame.margin.bottom, contents.bottomMargins)
      : 0;
    let height = known ?? sizing.clampHeight(Math.max(wanted, filled));
    if (box.kind === 'table') height = Math.max(height, wanted);
    if (sizing.keepsContent('height') && sizing.definite('height') === undefined)
      height = sizing.clampHeight(Math.max(height, wanted));

    const alignment = contentAlignmentOf(box);
    const top = inner.top + (alignment === 0 ? 0 : snap(Math.max(0, height - wanted) * alignment));
    const children = contents.children.map((child) =>
      moved(shiftedIfRelative(child, { width: interior.width, height: interior.heightBase }), inner.left, top),
    );
    const lowered = (baseline: number | undefined): number | undefined =>
      baseline === undefined ? undefined : baseline + top;
    const fragment = {
      box,
      frame,
      width,
      height,
      children,
      topMargins: contents.topMargins,
      waiting: contents.waiting.map((waiting) => ({ ...waiting, area: moved(waiting.area, inner.left, top) })),
      words: contents.words?.map((word) => ({ ...word, x: word.x + inner.left, baseline: word.baseline + top })),
      firstBaseline: lowered(contents.firstBaseline),
      lastBaseline: lowered(contents.lastBaseline),
      floats: contents.floats?.map((float) => moved(float, inner.left, top)),
      isEmpty: contents.isEmpty === true && space.floats !== undefined && height === 0,
      // A limit on the height parts the box's bottom from the margin of its last child.
      bottomMargins:
        known === undefined && (height === Math.max(wanted, filled) || Number.isNaN(height))
          ? contents.isEmpty && filled > 0
            ? contents.topMargins
            : contents.bottomMargins
          : undefined,
    };
    fragment.waiting.push(...waitingIn(fragment));
    const paddingBox = {
      x: border.left,
      y: border.top,
      width: width - border.left - border.right,
      height: height - border.top - border.bottom,
    };
    this.#placeWaiting(fragment, paddingBox, (waiting) => contains(box.style, waiting.box.style.get('position')));
    return fragment;
  }

  /** A flex container fills the height that it is given, so it must know beforehand if a ratio gives too little. */
  #heightOf(box: Box, space: Space, sizing: Sizing, width: number): number | undefined {
    const height = sizing.height(width);
    const mayGrow = box.kind === 'flex' && sizing.keepsContent('height') && sizing.definite('height') === undefined;
    if (!mayGrow) return height;
    const interior = { ...this.#interiorOf(box, space, sizing, width, height), height: undefined };
    return sizing.clampHeight(
      Math.max(height!, CONTEXTS[box.kind].layOut(this, box, interior).height + sizing.frame.height),
    );
  }

  #interiorOf(box: Box, space: Space, sizing: Sizing, width: number, known: number | undefined): Interior {
    const { frame } = sizing;
    const { inner, margin } = frame;
    const height = known === undefined ? undefined : known - frame.height;
    // Percentages refer to the height that a ratio gives, even if the content makes the box higher.
    let heightBase =
      space.isHeightIndefinite || height === undefined ? undefined : sizing.height(width)! - frame.height;
    if (height === undefined && this.#passesHeightBase(box, space) && space.height !== undefined) {
      heightBase = space.height - (this.#fillsViewport(box) ? margin.top + margin.bottom + frame.height : 0);
    }
    const sharesContext = space.floats !== undefined;
    return {
      width: width - frame.width,
      height,
      heightBase,
      isHeightBorrowed:
        this.isQuirks &&
        height === undefined &&
        (box.element === undefined ? space.isHeightBorrowed === true : !this.#fillsViewport(box)),
      clampHeight: (content) => sizing.clampHeight(content + frame.height) - frame.height,
      floats: space.floats?.map((float) => moved(float, -inner.left, -inner.top)),
      isOpenAtTop: sharesContext && inner.top === 0,
      isOpenAtBottom: sharesContext && inner.bottom === 0 && sizing.definite('height') === undefined,
    };
  }

  /** Percentages look past an anonymous box, and in quirks mode past any block whose height is `auto`. */
  #passesHeightBase({ kind, element, style }: Box, space: Space): boolean {
    if ((kind !== 'block' && kind !== 'lines') || style.isOutOfFlow || style.display === 'table-cell') return false;
    return this.isQuirks || style.display === 'inline' || (element === undefined && space.floats !== undefined);
  }

  #fillsViewport({ element, style }: Box): boolean {
    const isRootOrBody = element?.localName === 'html' || element?.localName === 'body';
    return (
      this.isQuirks &&
      isRootOrBody &&
      !style.isOutOfFlow &&
      style.get('float') === 'none' &&
      !style.display.startsWith('inline')
    );
  }

  #placeWaiting(contents: Contents, block: Rect, isContained: (waiting: Waiting) => boolean): void {
    const queue = contents.waiting.splice(0);
    for (const waiting of queue) {
      if (!isContained(waiting)) {
        contents.waiting.push(waiting);
        continue;
      }
      const placed = placeOutOfFlow(this, waiting, block);
      contents.children.push(placed);
      queue.push(...waitingIn({ children: [placed] }));
    }
  }
}

/** Its attributes give its place in the <svg>. Transforms and a `viewBox` are not applied. */
function placeForeignObject(layout: Layout, box: Box, { width, height = 0 }: Interior): Placed {
  const lengthOf = (name: string, base: number): number => {
    const text = box.element!.getAttribute(name) ?? '';
    return (
      (name.length > 1 ? box.style.length(name, base) : undefined) ??
      (Number.parseFloat(text) || 0) * (text.endsWith('%') ? base / 100 : 1)
    );
  };
  const size = { width: lengthOf('width', width), height: lengthOf('height', height) };
  const fragment = layout.fragmentOf(box, { ...size, fixedWidth: size.width, fixedHeight: size.height });
  return { fragment, x: lengthOf('x', width), y: lengthOf('y', height) };
}

/** What the children could not contain themselves. */
function waitingIn({ children }: Pick<Contents, 'children'>): Waiting[] {
  return children.flatMap(({ fragment, x, y }) =>
    fragment.waiting.map((waiting) => ({ ...waiting, area: moved(waiting.area, x, y) })),
  );
}

function isSizeContained({ style }: Box, axis: 'width' | 'height'): boolean {
  const keywords = `${style.get('contain')} ${style.get('container-type')}`;
  return (axis === 'width' ? /size|strict/ : /(?<!-)size|strict/).test(keywords);
}

/** Where a block's content goes when the block is higher than that. */
function contentAlignmentOf({ kind, style, element }: Box): number {
  if (kind !== 'block' && kind !== 'lines') return 0;
  if (element?.localName === 'button') return 0.5;
  if (style.display !== 'table-cell') return alignmentOf(style.get('align-content'));
  return style.get('vertical-align') === 'middle' ? 0.5 : style.get('vertical-align') === 'bottom' ? 1 : 0;
}
