// Scroll positions. They move what `getBoundingClientRect` and the observers see, at once and never smoothly.
import { defineMembers } from '../../realm/expose.ts';
import { type Contents, largest, type Rect } from '../boxes/box.ts';
import { flatAncestry } from '../cascade/flat-tree.ts';
import { alignmentOf } from '../boxes/sizing.ts';
import { defineGetters, scrollingElementOf } from './element-sizes.ts';
import { type Geometry, overflowOf, paddingBoxOf, type Scroll } from './geometry.ts';

type Side = keyof Scroll;
type ScrollArguments = [x?: number | ScrollToOptions, y?: number];

const endOf = (rect: Rect, side: Side): number => (side === 'left' ? rect.x + rect.width : rect.y + rect.height);
const AXES = { left: 'width', top: 'height' } as const;

/** How far the content reaches. Something that scrolls also keeps its children's margins and its own padding. */
function reachOf(contents: Contents, side: Side, padding: number | undefined): number {
  const inFlow =
    padding === undefined ? [] : contents.children.filter(({ fragment }) => !fragment.box.style.isOutOfFlow);
  const ends = inFlow.map(
    ({ x, y, fragment: { width, height, frame } }) =>
      padding! + endOf({ x, y, width: width + frame.margin.right, height: height + frame.margin.bottom }, side),
  );
  return largest([...ends, ...overflowOf(contents).map((rect) => endOf(rect, side))]);
}

export function installScrolling(geometry: Geometry): void {
  const { layout, viewport } = geometry;
  const { realm } = layout;
  const { document, global } = realm;
  const scrolled = new Set<Node>();
  const scrollerOf = (element: Element): Element | Document =>
    element === scrollingElementOf(geometry) ? document : element;

  /** The size of the content, the size of what shows of it, and whether it can be scrolled. */
  function extentOf(node: Element | Document, side: Side): number[] {
    const axis = AXES[side];
    layout.include();
    if (node === document) {
      return layout.measure((page) => {
        const children = page.children.filter(({ fragment }) => fragment.box.style.get('position') !== 'fixed');
        return [Math.max(viewport[axis], reachOf({ ...page, children }, side, 0)), viewport[axis], 1];
      });
    }
    return geometry.measure(node as Element, ([{ fragment }]) => {
      const { box, frame } = fragment;
      const reach = reachOf(
        fragment,
        side,
        box.scrolls ? frame.padding[side === 'left' ? 'right' : 'bottom'] : undefined,
      );
      const shown = paddingBoxOf(fragment)[axis];
      return box.kind === 'inline' ? [] : [Math.max(shown, reach - frame.border[side]), shown, Number(box.scrolls)];
    });
  }

  function scroll(node: Element | Document, isRelative: boolean, [x, y]: ScrollArguments): void {
    const wanted = typeof x === 'object' && x !== null ? x : { left: x, top: y };
    const before = geometry.scrollOf(node);
    const [left, top] = (['left', 'top'] as const).map((side) => {
      if (wanted[side] === undefined) return before[side];
      const position = Math.round((Number(wanted[side]) || 0) + (isRelative ? before[side] : 0));
      const [whole = 0, shown = 0, canScroll = 0] = position > 0 ? extentOf(node, side) : [];
      return Math.max(0, Math.min(position, canScroll * (Math.round(whole) - Math.round(shown))));
    });
    if (left === before.left && top === before.top) return;
    geometry.scrolls.set(node, { left, top });
    if (scrolled.size === 0) realm.queueTask('a scroll event', fireEvents);
    scrolled.add(node);
    layout.sheets.changes.report();
  }

  function fireEvents(): void {
    const nodes = [...scrolled];
    scrolled.clear();
    for (const node of nodes)
      for (const type of ['scroll', 'scrollend']) realm.fire(node, type, { bubbles: node === document });
  }

  function scrollIntoView(element: Element, options: boolean | ScrollIntoViewOptions = true): void {
    const { block = 'start', inline = 'nearest' } =
      typeof options === 'object' ? options : { block: options ? 'start' : 'end' };
    for (const node of [...flatAncestry(element).slice(1, -1), document]) {
      const target = geometry.boundingRectOf(element);
      const port = node === document ? { x: 0, y: 0, ...viewport } : geometry.boundingRectOf(node as Element);
      const [left, top] = (['left', 'top'] as const).map((side) => {
        const toEnd = endOf(target, side) - endOf(port, side);
        const toStart = toEnd - target[AXES[side]] + port[AXES[side]];
        const keyword = side === 'left' ? inline : block;
        return keyword === 'nearest'
          ? [toStart, 0, toEnd].sort((a, b) => a - b)[1]
          : toStart + (toEnd - toStart) * alignmentOf(keyword);
      });
      scroll(node, true, [left, top]);
    }
  }

  const methodsFor = (nodeOf: (self: Element) => Element | Document): Record<string, unknown> =>
    Object.fromEntries(
      ['scroll', 'scrollTo', 'scrollBy'].map((name) => [
        name,
        function (this: Element, ...args: ScrollArguments): void {
          scroll(nodeOf(this), name === 'scrollBy', args);
        },
      ]),
    );

  realm.define(methodsFor(() => document));
  for (const [name, side] of Object.entries({
    scrollX: 'left',
    scrollY: 'top',
    pageXOffset: 'left',
    pageYOffset: 'top',
  } as const)) {
    const set = (value: unknown): void => realm.define({ [name]: value });
    Object.defineProperty(global, name, {
      get: () => geometry.scrollOf(document)[side],
      set,
      enumerable: true,
      configurable: true,
    });
    realm.definedNames.add(name);
  }
  defineGetters(global.Document.prototype, { scrollingElement: () => scrollingElementOf(geometry) });
  defineGetters(global.Element.prototype, {
    scrollWidth: (element) => Math.round(extentOf(scrollerOf(element), 'left')[0] ?? 0),
    scrollHeight: (element) => Math.round(extentOf(scrollerOf(element), 'top')[0] ?? 0),
  });
  defineMembers(global.Element.prototype, methodsFor(scrollerOf));
  defineMembers(global.Element.prototype, {
    get scrollLeft(): number {
      return geometry.scrollOf(scrollerOf(this)).left;
    },
    set scrollLeft(left: number) {
      scroll(scrollerOf(this), false, [{ left }]);
    },
    get scrollTop(): number {
      return geometry.scrollOf(scrollerOf(this)).top;
    },
    set scrollTop(top: number) {
      scroll(scrollerOf(this), false, [{ top }]);
    },
    scrollIntoView(options?: boolean | ScrollIntoViewOptions): void {
      scrollIntoView(this, options);
    },
  });
}
