// Finds where an element's fragments are, on the page and in the viewport.
import { boundsOf, type Contents, type Fragment, moved, type Rect } from '../boxes/box.ts';
import { flatAncestry } from '../cascade/flat-tree.ts';
import type { Size } from '../css/quantities.ts';
import type { PageLayout } from '../page-layout.ts';
import { IDENTITY, type Matrix, multiply, transformedBounds, transformOf, translation } from './transforms.ts';
import { UnsupportedLayout } from './unsupported.ts';

/** A fragment, with the corner of its border box on the page, before transforms and scrolling. */
export interface Located {
  readonly fragment: Fragment;
  readonly x: number;
  readonly y: number;
  /** Its containing block, and its offset from that. */
  readonly parent: Located | undefined;
  readonly offset: { readonly x: number; readonly y: number };
}

export interface Scroll {
  readonly left: number;
  readonly top: number;
}

export const NO_RECT: Rect = { x: 0, y: 0, width: 0, height: 0 };
const UNSCROLLED: Scroll = { left: 0, top: 0 };

export function locatedChildren({ children }: Contents, parent: Located | undefined): Located[] {
  return children.map((offset) => ({
    fragment: offset.fragment,
    x: (parent?.x ?? 0) + offset.x,
    y: (parent?.y ?? 0) + offset.y,
    parent,
    offset,
  }));
}

export function paddingBoxOf({ width, height, frame: { border } }: Fragment): Rect {
  return {
    x: border.left,
    y: border.top,
    width: width - border.left - border.right,
    height: height - border.top - border.bottom,
  };
}

/** What is inside, as far as it is not clipped, from the corner of the border box. */
export function overflowOf({ children, words = [] }: Contents): Rect[] {
  const text = words.filter(({ text }) => text.trim() !== '').map(({ x, width }) => ({ x, y: 0, width, height: 0 }));
  const boxes = children.flatMap(({ fragment, x, y }) => {
    const { style, scrolls } = fragment.box;
    const inside = scrolls || style.overflow('x') === 'clip' ? [] : overflowOf(fragment);
    return [transformedBounds(transformOf(style, fragment), fragment), ...inside].map((rect) => moved(rect, x, y));
  });
  return [...boxes, ...text];
}

export class Geometry {
  /** The viewport's is under the document. */
  readonly scrolls = new WeakMap<Node, Scroll>();
  readonly #found = new WeakMap<Contents, Map<Element, Located[]>>();
  readonly #unsupported: UnsupportedLayout;

  constructor(readonly layout: PageLayout) {
    this.#unsupported = new UnsupportedLayout(layout);
  }

  get viewport(): Size {
    return this.layout.realm.environment.viewport;
  }

  scrollOf(node: Node | undefined): Scroll {
    return (node === undefined ? undefined : this.scrolls.get(node)) ?? UNSCROLLED;
  }

  /** An inline box has one fragment for each of its lines. */
  locate(page: Contents, element: Element): Located[] {
    if (!this.#found.has(page)) this.#found.set(page, new Map());
    const found = this.#found.get(page)!;
    if (!found.has(element)) {
      const ancestry = flatAncestry(element);
      const search = (contents: Contents, parent: Located | undefined): Located[] => {
        const children = contents.children.filter(
          ({ fragment: { box } }) => box.element === undefined || ancestry.includes(box.element),
        );
        return locatedChildren({ ...contents, children }, parent).flatMap((child) =>
          child.fragment.box.element === element ? [child] : search(child.fragment, child),
        );
      };
      found.set(element, search(page, undefined));
      if (found.get(element)!.length > 0) this.#unsupported.check(ancestry);
    }
    return found.get(element)!;
  }

  /** What `read` makes of an element's fragments. It is empty if the element has none. */
  measure(element: Element, read: (located: Located[], page: Contents) => number[]): number[] {
    this.layout.include(element);
    return this.layout.measure((page) => {
      const located = this.locate(page, element);
      return located.length === 0 ? [] : read(located, page);
    });
  }

  isRendered(element: Element): boolean {
    return this.measure(element, () => [1]).length > 0;
  }

  /** From a fragment's border box to the viewport. */
  matrixOf({ fragment, parent, offset }: Located): Matrix {
    const { style, kind } = fragment.box;
    const isFixed = parent === undefined && style.get('position') === 'fixed';
    const { left, top } = this.scrollOf(
      isFixed ? undefined : parent === undefined ? this.layout.realm.document : parent.fragment.box.element,
    );
    const placed = multiply(
      parent === undefined ? IDENTITY : this.matrixOf(parent),
      translation(offset.x - left, offset.y - top),
    );
    const own = kind === 'inline' ? IDENTITY : transformOf(style, fragment);
    return own === IDENTITY ? placed : multiply(placed, own);
  }

  /** In the viewport. */
  rectOf(located: Located): Rect {
    return transformedBounds(this.matrixOf(located), located.fragment);
  }

  clientRectsOf(element: Element): Rect[] {
    const numbers = this.measure(element, (all) =>
      all.map((located) => this.rectOf(located)).flatMap(({ x, y, width, height }) => [x, y, width, height]),
    );
    return Array.from({ length: numbers.length / 4 }, (_, at) => {
      const [x, y, width, height] = numbers.slice(4 * at);
      return { x, y, width, height };
    });
  }

  boundingRectOf(element: Element): Rect {
    const rects = this.clientRectsOf(element);
    const filled = rects.filter(({ width, height }) => width > 0 && height > 0);
    return filled.length > 1 ? boundsOf(filled) : (filled[0] ?? rects[0] ?? NO_RECT);
  }

  /** The padding boxes, in the viewport, of the containing blocks that clip a fragment, up to `last`. */
  clipsOf({ parent }: Located, last?: Node | null): Rect[] {
    if (parent === undefined || (parent.fragment.box.element ?? false) === last) return [];
    const { scrolls, style } = parent.fragment.box;
    const inner = paddingBoxOf(parent.fragment);
    const own =
      scrolls || style.overflow('x') === 'clip'
        ? [transformedBounds(multiply(this.matrixOf(parent), translation(inner.x, inner.y)), inner)]
        : [];
    return [...own, ...this.clipsOf(parent, last)];
  }
}
