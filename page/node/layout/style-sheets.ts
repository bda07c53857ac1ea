// The style sheets of a document and its shadow trees, and the rules in them that apply.
import { URL } from 'node:url';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import type { WindowRealm } from '../document/window-realm.ts';
import { LoadError } from '../loading/site.ts';
import type { Realm } from '../realm/realm.ts';
import { isElement } from './cascade/flat-tree.ts';
import { Changes, nodesOf } from './changes.ts';
import { matchesMedia, supports } from './css/conditions.ts';
import { parseRules, parseTerms, type Rule, textOf } from './css/syntax.ts';

export type TreeRoot = Document | ShadowRoot;

export interface Sheet {
  rules: Rule[];
  /** Null unless it is a file. */
  readonly href: string | null;
  readonly owner: Element | null;
  isDisabled: boolean;
}

/** Where a rule stands among the rules that hold it. */
export interface RulePlace {
  readonly baseUrl: string;
  /** The names of its cascade layers, outermost first. */
  readonly layer: string[];
  /** The style rules that it is nested in, outermost first. */
  readonly outer: Rule[];
  /** An at-rule around it whose condition we cannot judge. */
  readonly unknownCondition?: string;
}

export interface FontFaceRule {
  descriptors: Record<string, string>;
  baseUrl: string;
}

export function hasRelation(link: Element, relation: string): boolean {
  return (link.getAttribute('rel') ?? '').toLowerCase().split(/\s+/).includes(relation);
}

/** The `<style>` and `<link>` elements in or at a node, in order. */
export function sheetOwnersIn(node: ParentNode, found: Element[] = []): Element[] {
  const { localName } = node as Element;
  if (localName === 'style' || localName === 'link') found.push(node as Element);
  for (let child = node.firstElementChild; child !== null; child = child.nextElementSibling)
    sheetOwnersIn(child, found);
  return found;
}

function touchesSheets({ type, target, addedNodes, removedNodes }: MutationRecord): boolean {
  const { localName } = (type === 'characterData' ? (target.parentNode ?? target) : target) as Element;
  if (localName === 'style' || localName === 'link') return true;
  return (
    type === 'childList' &&
    [addedNodes, removedNodes].flatMap(nodesOf).some((node) => isElement(node) && sheetOwnersIn(node).length > 0)
  );
}

export class StyleSheets {
  /** Goes up whenever the rules may have changed. Flush `changes` before reading it. */
  version = 0;
  readonly changes: Changes;
  readonly adopted = new WeakMap<TreeRoot, () => Sheet[]>();
  readonly #realm: WindowRealm;
  readonly #owned = new WeakMap<Element, { source: string; sheet: Sheet | undefined }>();
  readonly #imported = new WeakMap<Rule, Sheet | undefined>();
  #unnamedLayers = 0;
  #fontFaces: { version: number; rules: FontFaceRule[] } | undefined;

  constructor(realm: WindowRealm) {
    this.#realm = realm;
    this.changes = new Changes(realm);
    this.changes.listen((records) => {
      if (records.some(touchesSheets)) this.version++;
    });
  }

  /** For a change through the object model. */
  changed(): void {
    this.version++;
    this.changes.report();
  }

  fontFaceRules(): FontFaceRule[] {
    this.changes.flush();
    if (this.#fontFaces?.version === this.version) return this.#fontFaces.rules;
    const rules: FontFaceRule[] = [];
    this.walk(this.#realm.document, ({ atName, declarations }, { baseUrl }) => {
      if (atName === 'font-face')
        rules.push({ descriptors: Object.fromEntries(declarations.map(({ name, value }) => [name, value])), baseUrl });
    });
    this.#fontFaces = { version: this.version, rules };
    return rules;
  }

  /** A linked file is read on the first call. */
  sheetOf(owner: Element): Sheet | undefined {
    const isLink = owner.localName === 'link';
    const source = (isLink ? owner.getAttribute('href')?.trim() : owner.textContent) ?? '';
    if (!owner.isConnected || !/^(text\/css)?$/i.test(owner.getAttribute('type') ?? '')) return undefined;
    if (isLink && (source === '' || !hasRelation(owner, 'stylesheet') || owner.hasAttribute('disabled')))
      return undefined;
    if (this.#owned.get(owner)?.source !== source) {
      const sheet = isLink
        ? this.#read(source, this.#realm.baseUrl(), owner)
        : { rules: parseRules(source), href: null, owner, isDisabled: false };
      this.#owned.set(owner, { source, sheet });
    }
    return this.#owned.get(owner)!.sheet;
  }

  /** Without the adopted ones. */
  sheetsOf(root: TreeRoot): Sheet[] {
    return sheetOwnersIn(root).flatMap((owner) => this.sheetOf(owner) ?? []);
  }

  /** Visits each rule whose conditions hold, in order, with imported sheets in their places. */
  walk(root: TreeRoot, visit: (rule: Rule, place: RulePlace) => void): void {
    for (const { rules, href, owner, isDisabled } of [...this.sheetsOf(root), ...(this.adopted.get(root)?.() ?? [])]) {
      if (isDisabled || !this.#matches(owner?.getAttribute('media') ?? '')) continue;
      if (owner !== null && hasRelation(owner, 'alternate')) continue;
      this.walkRules(rules, { baseUrl: href ?? this.#realm.baseUrl(), layer: [], outer: [] }, visit);
    }
  }

  walkRules(
    rules: Rule[],
    place: RulePlace,
    visit: (rule: Rule, place: RulePlace) => void,
    importers = [place.baseUrl],
  ): void {
    let mayImport = place.outer.length === 0;
    for (const rule of rules) {
      const { atName, prelude } = rule;
      mayImport &&= !rule.hasBlock;
      if ((atName === 'media' && !this.#matches(prelude)) || (atName === 'supports' && !supports(prelude))) continue;
      if (atName === 'import' && mayImport) this.#walkImport(rule, place, visit, importers);
      let inner = place;
      if (atName === '') inner = { ...place, outer: [...place.outer, rule] };
      if (atName === 'layer' && rule.hasBlock) inner = this.#inLayer(place, prelude);
      if (atName === 'container' || atName === 'scope') inner = { ...place, unknownCondition: `@${atName}` };
      visit(rule, inner);
      if (/^(|media|supports|layer|container|scope)$/.test(atName)) this.walkRules(rule.rules, inner, visit, importers);
    }
  }

  #walkImport(rule: Rule, place: RulePlace, visit: (rule: Rule, place: RulePlace) => void, importers: string[]): void {
    const [target, ...terms] = parseTerms(rule.prelude);
    if (target === undefined) return;
    const layer = terms[0]?.name === 'layer' ? terms.shift() : undefined;
    const condition = terms[0]?.name === 'supports' ? terms.shift() : undefined;
    if (condition !== undefined && !supports(`(${textOf(condition.terms)})`)) return;
    if (!this.#matches(textOf(terms))) return;
    if (!this.#imported.has(rule))
      this.#imported.set(rule, this.#read((target.terms[0] ?? target).name, place.baseUrl, null));
    const sheet = this.#imported.get(rule);
    if (sheet === undefined || importers.includes(sheet.href!)) return;
    const inner = layer === undefined ? place : this.#inLayer(place, layer.terms.map(({ text }) => text).join(''));
    this.walkRules(sheet.rules, { ...inner, baseUrl: sheet.href! }, visit, [...importers, sheet.href!]);
  }

  #inLayer(place: RulePlace, name: string): RulePlace {
    return { ...place, layer: [...place.layer, ...(name === '' ? [` ${this.#unnamedLayers++}`] : name.split('.'))] };
  }

  #matches(media: string): boolean {
    return matchesMedia(media, this.#realm.environment.viewport);
  }

  #read(reference: string, baseUrl: string, owner: Element | null): Sheet | undefined {
    if (!URL.canParse(reference, baseUrl)) return undefined;
    const { href } = new URL(reference, baseUrl);
    try {
      const { bytes } = this.#realm.environment.site.read(href);
      return { rules: parseRules(legacyHookDecode(bytes, 'utf-8')), href, owner, isDisabled: false };
    } catch (error) {
      if (error instanceof LoadError) return undefined;
      throw error;
    }
  }
}

const SHEETS = new WeakMap<Realm, StyleSheets>();

export function styleSheetsOf(realm: WindowRealm): StyleSheets {
  if (!SHEETS.has(realm)) SHEETS.set(realm, new StyleSheets(realm));
  return SHEETS.get(realm)!;
}

/** The document's `@font-face` rules as they are now. Descriptors have their CSS names, such as `font-family`. */
export function fontFaceRules(realm: WindowRealm): FontFaceRule[] {
  return styleSheetsOf(realm).fontFaceRules();
}
