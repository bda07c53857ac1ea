// The sizes and positions that scripts read from elements: CSSOM View, sections 6 and 7.
import { defineMembers } from '../../realm/expose.ts';
import { boundsOf, type Rect } from '../boxes/box.ts';
import { flatAncestry } from '../cascade/flat-tree.ts';
import { contains } from '../flows/absolute.ts';
import { type Geometry, type Located, paddingBoxOf } from './geometry.ts';

export function domRectOf({ layout }: Geometry, { x, y, width, height }: Rect): DOMRect {
  return new layout.realm.global.DOMRect(x, y, width, height);
}

/** The element whose client size and scroll position are those of the viewport. */
export function scrollingElementOf({ layout }: Geometry): Element | null {
  return layout.isQuirks ? layout.realm.document.body : layout.realm.document.documentElement;
}

function offsetParentOf(geometry: Geometry, element: Element): Element | null {
  const { layout } = geometry;
  const { body } = element.ownerDocument;
  if (element === body || !geometry.isRendered(element)) return null;
  const position = layout.styleOf(element).get('position');
  const isOffsetParent = (ancestor: Element): boolean => {
    if (position === 'fixed') return contains(layout.styleOf(ancestor), 'fixed');
    const isInTable = position === 'static' && /^(td|th|table)$/.test(ancestor.localName);
    return ancestor === body || isInTable || contains(layout.styleOf(ancestor), 'absolute');
  };
  return flatAncestry(element).slice(1).find(isOffsetParent) ?? null;
}

export function installElementSizes(geometry: Geometry): void {
  const { layout, viewport } = geometry;
  const { Element, HTMLElement } = layout.realm.global;
  const rounded = (element: Element, read: (located: Located[]) => number): number =>
    Math.round(geometry.measure(element, (located) => [read(located)])[0] ?? 0) + 0;

  function client(element: Element, key: keyof Rect): number {
    if ((key === 'width' || key === 'height') && element === scrollingElementOf(geometry)) return viewport[key];
    return rounded(element, ([{ fragment }]) => (fragment.box.kind === 'inline' ? 0 : paddingBoxOf(fragment)[key]));
  }

  function offsetSize(element: Element, key: 'width' | 'height'): number {
    return rounded(
      element,
      (all) =>
        (all.length === 1
          ? all[0].fragment
          : boundsOf(all.map(({ x, y, fragment: { width, height } }) => ({ x, y, width, height }))))[key],
    );
  }

  function offset(element: Element, key: 'x' | 'y'): number {
    const { body } = element.ownerDocument;
    const parent = offsetParentOf(geometry, element);
    const isFromPage = parent === null || (parent === body && layout.styleOf(body).get('position') === 'static');
    const [distance = 0] = geometry.measure(element, ([located], page) => {
      const origin = isFromPage ? undefined : geometry.locate(page, parent).at(0);
      return [
        located[key] -
          (origin === undefined ? 0 : origin[key] + (parent === body ? 0 : paddingBoxOf(origin.fragment)[key])),
      ];
    });
    return element === body ? 0 : Math.round(distance) + 0;
  }

  defineGetters(Element.prototype, {
    clientWidth: (element) => client(element, 'width'),
    clientHeight: (element) => client(element, 'height'),
    clientLeft: (element) => client(element, 'x'),
    clientTop: (element) => client(element, 'y'),
  });
  // happy-dom has these on the subclass.
  for (const name of ['clientWidth', 'clientHeight', 'clientLeft', 'clientTop'])
    Reflect.deleteProperty(HTMLElement.prototype, name);
  defineGetters(HTMLElement.prototype, {
    offsetWidth: (element) => offsetSize(element, 'width'),
    offsetHeight: (element) => offsetSize(element, 'height'),
    offsetLeft: (element) => offset(element, 'x'),
    offsetTop: (element) => offset(element, 'y'),
    offsetParent: (element) => offsetParentOf(geometry, element),
  });
  defineMembers(Element.prototype, {
    getBoundingClientRect(): DOMRect {
      return domRectOf(geometry, geometry.boundingRectOf(this));
    },
    getClientRects(): DOMRect[] {
      const rects = layout.realm.builtIns.Array.from(geometry.clientRectsOf(this), (rect) => domRectOf(geometry, rect));
      return Object.defineProperty(rects, 'item', { value: (index: number) => rects[index] ?? null });
    },
    checkVisibility(options?: CheckVisibilityOptions): boolean {
      if (!geometry.isRendered(this)) return false;
      if (
        (options?.visibilityProperty || options?.checkVisibilityCSS) &&
        layout.styleOf(this).get('visibility') !== 'visible'
      )
        return false;
      const isClear = (element: Element): boolean => layout.styleOf(element).number('opacity') === 0;
      return !((options?.opacityProperty || options?.checkOpacity) && flatAncestry(this).some(isClear));
    },
  });
}

export function defineGetters<Instance extends object>(
  prototype: Instance,
  getters: Record<string, (instance: Instance) => unknown>,
): void {
  for (const [name, read] of Object.entries(getters)) {
    const get = function (this: Instance): unknown {
      return read(this);
    };
    Object.defineProperty(prototype, name, { get, enumerable: true, configurable: true });
  }
}
