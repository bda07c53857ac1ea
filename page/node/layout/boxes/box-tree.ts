// Makes the boxes of elements, with the anonymous boxes that CSS puts around text and around stray parts of a table.
import type { Cascade } from '../cascade/cascade.ts';
import { flatChildrenOf, isElement, isText } from '../cascade/flat-tree.ts';
import type { Style } from '../cascade/style.ts';
import { parseTerms } from '../css/syntax.ts';
import { type Box, isBox, type Text } from './box.ts';

type Child = Box | Text;

const REPLACED = /^(canvas|img|video|audio|iframe|embed|object|svg|input|select|textarea|progress|meter)$/;
/** Each one costs a layout, so past this many all are made. */
const MOST_WANTED_SINGLY = 16;
const COLLAPSIBLE = /^[ \t\r\n\f]*$/;

export function isInFlow({ style }: Box): boolean {
  return !style.isOutOfFlow && style.get('float') === 'none';
}

function isBlockLevel(child: Child): boolean {
  return isBox(child) && isInFlow(child) && !child.style.display.startsWith('inline');
}

/** An inline box around a block lays out much as a block would. */
function holdsBlock(child: Child): boolean {
  return isBlockLevel(child) || (isBox(child) && child.kind === 'block' && child.style.display === 'inline');
}

function isBlank(child: Child): boolean {
  return !isBox(child) && COLLAPSIBLE.test(child.text);
}

/** Puts each run of the children that `belongs` picks into one box. A run of nothing but white space is dropped. */
function wrapRuns(children: Child[], belongs: (child: Child) => boolean, wrap: (run: Child[]) => Box): Child[] {
  const result: Child[] = [];
  let run: Child[] = [];
  for (const child of [...children, undefined]) {
    if (child !== undefined && belongs(child)) {
      run.push(child);
      continue;
    }
    result.push(
      ...(run.every((other) => isBlank(other) || (isBox(other) && !isInFlow(other))) ? run.filter(isBox) : [wrap(run)]),
    );
    if (child !== undefined) result.push(child);
    run = [];
  }
  return result;
}

function boxAround(element: Element | undefined, style: Style, children: Child[], scrolls = false): Box {
  const { display } = style;
  const box = (kind: Box['kind'], inside: Child[]): Box => ({ kind, element, style, children: inside, scrolls });
  const anonymous = (as: string) => (run: Child[]) => boxAround(undefined, style.anonymous(as), run);
  const displayOf = (child: Child): string => (isBox(child) ? child.style.display : '');
  if (/flex|grid/.test(display)) {
    return box(
      display.endsWith('flex') ? 'flex' : 'grid',
      wrapRuns(children, (child) => !isBox(child), anonymous('block')),
    );
  }
  if (/table$|-group$/.test(display)) {
    return box(
      'table',
      wrapRuns(
        children,
        (child) => !/^table-(row|.*group|caption|column)$/.test(displayOf(child)),
        anonymous('table-row'),
      ),
    );
  }
  if (display === 'table-row') {
    return box(
      'table',
      wrapRuns(children, (child) => displayOf(child) !== 'table-cell', anonymous('table-cell')),
    );
  }
  if (!children.some(holdsBlock)) return box(display === 'inline' ? 'inline' : 'lines', children);
  const blocks = wrapRuns(children, (child) => !holdsBlock(child), anonymous('block'));
  return box(
    'block',
    wrapRuns(blocks, (child) => displayOf(child).startsWith('table-'), anonymous('table')),
  );
}

export class BoxTree {
  readonly #cascade: Cascade;
  #made = new WeakMap<Element, Child[]>();
  /** A box out of flow moves no other, so it is left out until it is asked for. Overlays and menus then cost nothing. */
  readonly #wanted = new WeakSet<Element>();
  #wantedCount = 0;

  constructor(cascade: Cascade) {
    this.#cascade = cascade;
  }

  /** One box, or none, or those of the children if the element has `display: contents`. */
  boxesOf(element: Element): Child[] {
    if (!this.#made.has(element)) this.#made.set(element, this.#make(element));
    return this.#made.get(element)!;
  }

  forget(element: Element): void {
    this.#made.delete(element);
  }

  /** Returns true if that adds a box to the tree, in which case the caller must forget the boxes around it. */
  want(element: Element): boolean {
    if (!this.#isLeftOut(element)) return false;
    this.#wanted.add(element);
    if (++this.#wantedCount === MOST_WANTED_SINGLY) this.#made = new WeakMap();
    return true;
  }

  /** Returns true if that is new. */
  wantAll(): boolean {
    if (this.#wantedCount >= MOST_WANTED_SINGLY) return false;
    this.#wantedCount = MOST_WANTED_SINGLY;
    this.#made = new WeakMap();
    return true;
  }

  #isLeftOut(element: Element): boolean {
    return (
      this.#wantedCount < MOST_WANTED_SINGLY && !this.#wanted.has(element) && this.#cascade.styleOf(element).isOutOfFlow
    );
  }

  #make(element: Element): Child[] {
    const style = this.#cascade.styleOf(element);
    const { localName } = element;
    if (style.display === 'none' || (style.display !== 'contents' && this.#isLeftOut(element))) return [];
    const scrolls = this.#scrolls(element, style);
    if (localName === 'br' || REPLACED.test(localName)) {
      const children = localName === 'svg' ? this.#foreignObjectsIn(element) : [];
      return [{ kind: localName === 'br' ? 'break' : 'replaced', element, style, children, scrolls }];
    }
    const isClosed = localName === 'details' && !element.hasAttribute('open');
    const children = [
      ...this.#generated(element, 'before'),
      ...flatChildrenOf(element).flatMap((node): Child[] => {
        if (isElement(node)) return this.boxesOf(node);
        return isText(node) && !isClosed ? [{ text: node.data, style }] : [];
      }),
      ...this.#generated(element, 'after'),
    ];
    return style.display === 'contents' ? children : [boxAround(element, style, children, scrolls)];
  }

  /** Of all that is in an <svg>, only these hold boxes. */
  #foreignObjectsIn(parent: Element): Child[] {
    return [...parent.children].flatMap((child) => {
      if (/^foreignObject$/i.test(child.localName)) return this.boxesOf(child).filter(isBox);
      const isGroup = /^(g|a|switch|svg)$/.test(child.localName) && this.#cascade.styleOf(child).display !== 'none';
      return isGroup ? this.#foreignObjectsIn(child) : [];
    });
  }

  #scrolls(element: Element, style: Style): boolean {
    if (style.parent === undefined || /visible|clip/.test(style.overflow('x'))) return false;
    const rootOverflows = [style.parent.overflow('x'), style.parent.overflow('y')];
    return element !== element.ownerDocument.body || rootOverflows.some((overflow) => overflow !== 'visible');
  }

  #generated(element: Element, pseudoElement: string): Child[] {
    const style = this.#cascade.pseudoStyleOf(element, pseudoElement);
    if (style === undefined || /^(none|normal)$/.test(style.get('content')) || style.display === 'none') return [];
    const pieces = parseTerms(style.get('content')).map(({ type, name, terms }) => {
      if (type === 'function' && name === 'attr') return element.getAttribute(terms[0]?.name) ?? '';
      return type === 'string' ? name : '';
    });
    return [boxAround(undefined, style, [{ text: pieces.join(''), style }], !/visible|clip/.test(style.overflow('x')))];
  }
}
