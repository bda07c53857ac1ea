// `elementFromPoint`: the elements under a point, in the order in which a browser would paint them (CSS 2, appendix E).
import { defineMembers } from '../../realm/expose.ts';
import type { Rect } from '../boxes/box.ts';
import { flatAncestry, hostOf } from '../cascade/flat-tree.ts';
import { contains } from '../flows/absolute.ts';
import { type Geometry, type Located, locatedChildren } from './geometry.ts';
import { apply, inverse } from './transforms.ts';

/** For each stacking context around an element and for the element itself: its level, and the element that has it. */
type PaintKey = [level: number, Element][];

const [BLOCK_LEVEL, INLINE_LEVEL] = [-0.2, -0.1];

function paintKeyOf({ layout }: Geometry, element: Element): PaintKey {
  const key: PaintKey = [];
  let positioned: Element | undefined;
  for (const ancestor of flatAncestry(element).reverse().slice(1)) {
    const style = layout.styleOf(ancestor);
    const isPositioned = style.get('position') !== 'static';
    const hasIndex = style.get('z-index') !== 'auto' && (isPositioned || /flex|grid/.test(style.parent!.display));
    if (
      hasIndex ||
      contains(style, 'fixed') ||
      style.number('opacity') < 1 ||
      /fixed|sticky/.test(style.get('position'))
    ) {
      key.push([hasIndex ? style.number('z-index') : 0, ancestor]);
      positioned = undefined;
    } else if (isPositioned) positioned = ancestor;
  }
  if (positioned !== undefined) key.push([0, positioned]);
  if (key.at(-1)?.[1] !== element)
    key.push([layout.styleOf(element).display.startsWith('inline') ? INLINE_LEVEL : BLOCK_LEVEL, element]);
  return key;
}

function comparePaint(a: PaintKey, b: PaintKey): number {
  const at = a.findIndex(([, element], index) => element !== b[index]?.[1]);
  if (at < 0 || at >= b.length) return a.length - b.length;
  const [[levelA, elementA], [levelB, elementB]] = [a[at], b[at]];
  return (
    levelA - levelB ||
    ((elementA.compareDocumentPosition(elementB) & elementA.DOCUMENT_POSITION_FOLLOWING) === 0 ? 1 : -1)
  );
}

function elementsAt(geometry: Geometry, root: Node, x: number, y: number): Element[] {
  const isIn = (rect: Rect, left = x, top = y): boolean =>
    left >= rect.x && top >= rect.y && left < rect.x + rect.width && top < rect.y + rect.height;
  if (!isIn({ x: 0, y: 0, ...geometry.viewport })) return [];
  const { documentElement } = geometry.layout.realm.document;
  geometry.layout.include();
  const hits = new Set<Element>();
  const visit = (located: Located): void => {
    const { box, width, height } = located.fragment;
    const [left, top] = apply(inverse(geometry.matrixOf(located)), x, y);
    const isSolid = box.style.get('pointer-events') !== 'none' && box.style.get('visibility') === 'visible';
    if (
      box.element !== undefined &&
      isSolid &&
      isIn({ x: 0, y: 0, width, height }, left, top) &&
      geometry.clipsOf(located).every((clip) => isIn(clip))
    ) {
      hits.add(box.element);
    }
    locatedChildren(located.fragment, located).forEach(visit);
  };
  locatedChildren(geometry.layout.page(true), undefined).forEach(visit);
  hits.delete(documentElement);
  const sorted = [...hits].sort((a, b) => comparePaint(paintKeyOf(geometry, b), paintKeyOf(geometry, a)));
  const seenFromRoot = (element: Element): Element => {
    const host = element.getRootNode() === root ? undefined : hostOf(element.getRootNode());
    return host === undefined ? element : seenFromRoot(host);
  };
  return [...new Set([...sorted.map(seenFromRoot), documentElement])];
}

export function installHitTesting(geometry: Geometry): void {
  const { global, builtIns } = geometry.layout.realm;
  for (const root of [global.Document.prototype, global.ShadowRoot.prototype]) {
    defineMembers(root, {
      elementFromPoint(x: number, y: number): Element | null {
        return elementsAt(geometry, this, Number(x), Number(y))[0] ?? null;
      },
      elementsFromPoint(x: number, y: number): Element[] {
        return builtIns.Array.from(elementsAt(geometry, this, Number(x), Number(y)));
      },
    });
  }
}
