// The styles and boxes of one document. They are made when a script asks for them, and after a change only those that
// it can reach are made again.
import type { WindowRealm } from '../document/window-realm.ts';
import { facesOf } from '../fonts/faces/page-faces.ts';
import { BoxTree } from './boxes/box-tree.ts';
import { type Box, type Contents, isBox } from './boxes/box.ts';
import { Cascade } from './cascade/cascade.ts';
import { flatAncestry, flatParentOf, hostOf, isElement, isText, shadowRootOf } from './cascade/flat-tree.ts';
import type { Style } from './cascade/style.ts';
import { nodesOf } from './changes.ts';
import { LayoutEngine } from './flows/engine.ts';
import { asOneWord } from './flows/inline-items.ts';
import { type StyleSheets, styleSheetsOf } from './style-sheets.ts';
import { createTextMeasures } from './text-measures.ts';

const NO_CONTENTS: Contents = { height: 0, children: [], waiting: [] };
const LIMITED_QUIRKS = /^-\/\/W3C\/\/DTD (XHTML 1\.0|HTML 4\.01) (Frameset|Transitional)\/\//i;

interface State {
  readonly version: number;
  readonly cascade: Cascade;
  readonly boxes: BoxTree;
  readonly withoutText: LayoutEngine;
  withText?: { engine: LayoutEngine; fonts: string };
  /** The results, until the next change. */
  pages: { withoutText?: Contents; withText?: Contents };
  /** The elements whose boxes are known to be in the tree, until the next change of style. */
  included: Set<Element>;
}

export class PageLayout {
  readonly realm: WindowRealm;
  readonly sheets: StyleSheets;
  readonly #measures: ReturnType<typeof createTextMeasures>;
  #state: State | undefined;

  constructor(realm: WindowRealm) {
    this.realm = realm;
    this.sheets = styleSheetsOf(realm);
    this.#measures = createTextMeasures(realm);
    this.sheets.changes.listen((records) => {
      for (const record of records) if (this.#state !== undefined) this.#note(record, this.#state);
    });
  }

  /** Only jsdom tells the mode. In another DOM, a test that left out the doctype is taken to mean no quirks. */
  get isQuirks(): boolean {
    return this.realm.document.compatMode === 'BackCompat';
  }

  styleOf(element: Element, pseudoElement = ''): Style {
    const { cascade } = this.#current();
    if (pseudoElement === '') return cascade.styleOf(element);
    return cascade.pseudoStyleOf(element, pseudoElement) ?? cascade.styleOf(element).anonymous('inline');
  }

  /** Makes sure that the page has the box of this element, or with none, of every element. */
  include(element?: Element): void {
    const state = this.#current();
    if (element === undefined) {
      if (state.boxes.wantAll()) state.pages = {};
    } else if (!state.included.has(element) && element.isConnected) {
      for (const ancestor of flatAncestry(element))
        if (state.boxes.want(ancestor)) this.#forgetBoxesAround(ancestor, state);
      state.included.add(element);
    }
  }

  /** The page as it is laid out now, without fonts unless `withText` is set. */
  page(withText: boolean): Contents {
    const state = this.#current();
    if (!withText) return (state.pages.withoutText ??= this.#layOut(state, state.withoutText));
    const fonts = facesOf(this.realm)
      .all.map(({ status }) => status)
      .join();
    if (state.withText?.fonts !== fonts) {
      this.#measures.forget();
      state.withText = { engine: new LayoutEngine(state.withoutText, this.#measures), fonts };
      state.pages.withText = undefined;
    }
    return (state.pages.withText ??= this.#layOut(state, state.withText.engine));
  }

  /** What `read` finds in the page. Text is measured only if one of the numbers depends on it. */
  measure(read: (page: Contents) => number[]): number[] {
    const numbers = read(this.page(false));
    return numbers.some(Number.isNaN) ? read(this.page(true)).map((number) => number || 0) : numbers;
  }

  /** For a change that no `MutationObserver` sees, such as an image that has loaded. */
  changed(element: Element): void {
    if (this.#state !== undefined) this.#restyle(element, this.#state);
    this.sheets.changes.report();
  }

  #current(): State {
    const { sheets, realm } = this;
    sheets.changes.flush();
    if (this.#state?.version === sheets.version) return this.#state;
    const { isQuirks } = this;
    const cascade = new Cascade(realm.document, sheets, realm.environment.viewport, this.#measures, isQuirks);
    const hasLineHeightQuirk = isQuirks || LIMITED_QUIRKS.test(realm.document.doctype?.publicId ?? '');
    const withoutText = new LayoutEngine({ isQuirks, hasLineHeightQuirk }, undefined);
    return (this.#state = {
      version: sheets.version,
      cascade,
      boxes: new BoxTree(cascade),
      withoutText,
      pages: {},
      included: new Set(),
    });
  }

  #layOut({ boxes }: State, engine: LayoutEngine): Contents {
    const { document, environment } = this.realm;
    const root: Box | undefined =
      document.documentElement === null ? undefined : boxes.boxesOf(document.documentElement).find(isBox);
    return root === undefined ? NO_CONTENTS : engine.layOutPage(root, environment.viewport);
  }

  #note(record: MutationRecord, state: State): void {
    const holder = record.type === 'characterData' ? record.target.parentNode : record.target;
    if (holder === null) return;
    const element = isElement(holder) ? holder : hostOf(holder);
    if (element === undefined) this.#state = undefined;
    else if (this.#isUnseen(element, record, state)) return;
    else if (record.type === 'attributes') this.#noteAttribute(element, record.attributeName!, record.oldValue, state);
    else this.#noteChildren(element, record, state);
  }

  /** Whether the change is deep inside something that has never been styled. */
  #isUnseen(element: Element, { type }: MutationRecord, { cascade }: State): boolean {
    const parent = flatParentOf(element);
    if (type === 'childList' || parent === null || cascade.hasStyle(element) || cascade.hasStyle(parent)) return false;
    return !cascade.hasRules(({ seenByHas }) => seenByHas.size > 0);
  }

  #noteAttribute(element: Element, name: string, before: string | null, state: State): void {
    const now = element.getAttribute(name);
    // Many pages give their canvas the same size again in every frame.
    if (now === before) return;
    const [old, fresh] = [before, now].map((value) =>
      name === 'class' ? (value ?? '').toLowerCase().split(/\s+/) : [],
    );
    const classes = [...old, ...fresh].filter((word) => old.includes(word) !== fresh.includes(word));
    const keys = [`[${name.toLowerCase()}]`, ...classes.map((word) => `.${word}`)];
    const reaches = (kind: 'seenByHas' | 'seenBySiblings'): boolean =>
      state.cascade.hasRules((rules) => keys.some((key) => rules[kind].has(key)));
    if (reaches('seenByHas')) return this.#restyle(this.realm.document.documentElement, state);
    const isAboutSlots = name === 'slot' || element.localName === 'slot';
    const parent = element.parentElement ?? hostOf(element.getRootNode());
    this.#restyle((isAboutSlots || reaches('seenBySiblings') ? parent : undefined) ?? element, state);
  }

  #noteChildren(
    element: Element,
    { type, target, oldValue, addedNodes, removedNodes }: MutationRecord,
    state: State,
  ): void {
    const [added, removed] = [addedNodes, removedNodes].map(nodesOf);
    const elements = [...added, ...removed].filter(isElement);
    const textOf = (nodes: Node[]): string => nodes.map((node) => (isText(node) ? node.data : '')).join('');
    const [before, now] = type === 'characterData' ? [oldValue!, target.nodeValue!] : [removed, added].map(textOf);
    if (elements.length === 0 && asOneWord(before) === asOneWord(now)) {
      // A counter has a new number. Without fonts, the page looks the same.
      const { withoutText } = state.pages;
      this.#forgetBoxesAround(element, state);
      state.pages = { withoutText };
      return;
    }
    for (const other of elements) this.#forgetWithin(other, state);
    // Selectors see an element's place among its siblings, and whether its parent is empty.
    const looksAhead = state.cascade.hasRules(({ seenByHas }) => seenByHas.size > 0);
    this.#restyle(looksAhead ? this.realm.document.documentElement : element, state);
  }

  #restyle(element: Element | null, state: State): void {
    if (element === null) return;
    state.included.clear();
    this.#forgetWithin(element, state);
    this.#forgetBoxesAround(element, state);
  }

  #forgetBoxesAround(element: Element, state: State): void {
    state.pages = {};
    const root = shadowRootOf(element);
    // The children of a host are in the boxes of its slots.
    for (const start of [element, ...(root?.querySelectorAll('slot') ?? [])]) {
      for (const ancestor of flatAncestry(start)) state.boxes.forget(ancestor);
    }
  }

  #forgetWithin(element: Element, state: State): void {
    state.boxes.forget(element);
    if (!state.cascade.forget(element)) return;
    const host = element.localName === 'slot' ? hostOf(element.getRootNode()) : undefined;
    for (const parent of [element, shadowRootOf(element), host]) {
      for (let child = parent?.firstElementChild ?? null; child !== null; child = child.nextElementSibling)
        this.#forgetWithin(child, state);
    }
  }
}
