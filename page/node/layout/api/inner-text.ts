// `innerText`: an element's text as it is rendered.
import { defineMembers } from '../../realm/expose.ts';
import { childrenOf, flatAncestry, isElement, isText } from '../cascade/flat-tree.ts';
import { transformed } from '../flows/inline-items.ts';
import type { PageLayout } from '../page-layout.ts';

/** A number is how many line breaks must be there. `SOFT_SPACE` vanishes beside another, or at the end of a line. */
const SOFT_SPACE = Symbol('space');
type Piece = string | number | typeof SOFT_SPACE;

function piecesIn(layout: PageLayout, parent: Element): Piece[] {
  const style = layout.styleOf(parent);
  const whiteSpace = style.get('white-space');
  const collapsible =
    whiteSpace === 'pre-line' ? /([ \t]+)/ : /^(normal|nowrap)$/.test(whiteSpace) ? /([ \t\r\n]+)/ : /(?!)/;
  return childrenOf(parent).flatMap((node): Piece[] => {
    if (isText(node) && style.get('visibility') === 'visible') {
      return transformed({ text: node.data, style })
        .split(collapsible)
        .map((text, at) => (at % 2 === 0 ? text : SOFT_SPACE));
    }
    if (!isElement(node)) return [];
    const { display } = layout.styleOf(node);
    if (display === 'none') return [];
    if (node.localName === 'br') return ['\n'];
    const inside = /^(canvas|video|textarea)$/.test(node.localName) ? [] : piecesIn(layout, node);
    if (display === 'table-cell') return node.nextElementSibling === null ? inside : [...inside, '\t'];
    const breaks = node.localName === 'p' ? 2 : /^(inline|contents)/.test(display) ? 0 : 1;
    return [breaks, ...inside, breaks];
  });
}

function renderedText(layout: PageLayout, element: Element): string {
  let text = '';
  let breaks = 0;
  let hasSpace = false;
  for (const piece of piecesIn(layout, element)) {
    if (piece === SOFT_SPACE) hasSpace = true;
    else if (typeof piece === 'number') breaks = Math.max(breaks, piece);
    else if (piece !== '') {
      if (text !== '' && breaks > 0) text += '\n'.repeat(breaks);
      else if (hasSpace && /[^\n\t]$/.test(text.slice(-1)) && !/^[\n\t]/.test(piece)) text += ' ';
      text += piece;
      [breaks, hasSpace] = [0, false];
    }
  }
  return text;
}

export function installInnerText(layout: PageLayout): void {
  defineMembers(layout.realm.global.HTMLElement.prototype, {
    get innerText(): string {
      // So the source of a shader in a script tag comes back as it was written.
      const isRendered =
        this.isConnected && flatAncestry(this).every((element) => layout.styleOf(element).display !== 'none');
      return isRendered ? renderedText(layout, this) : this.textContent;
    },
    set innerText(value: string | null) {
      const lines = (value === null ? '' : String(value)).split(/\r\n?|\n/);
      const nodes = lines.flatMap((line, at) => (at === 0 ? [line] : [this.ownerDocument.createElement('br'), line]));
      this.replaceChildren(...nodes.filter((node) => node !== ''));
    },
  });
}
