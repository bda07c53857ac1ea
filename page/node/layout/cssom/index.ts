// Puts the CSS object model on elements and documents: `style`, `sheet`, `adoptedStyleSheets` and `getComputedStyle`.
import type { WindowRealm } from '../../document/window-realm.ts';
import { defineMembers } from '../../realm/expose.ts';
import type { Geometry } from '../api/geometry.ts';
import { type Declaration, declarationsText, parseDeclarations } from '../css/syntax.ts';
import { type Sheet, styleSheetsOf, type TreeRoot } from '../style-sheets.ts';
import { computedStore } from './computed-style.ts';
import { CSSStyleDeclaration, type Store, validDeclarations, writableStore } from './declarations.ts';
import {
  CSSFontFaceRule,
  CSSGroupingRule,
  CSSMediaRule,
  CSSRule,
  CSSStyleRule,
  CSSStyleSheet,
  CSSSupportsRule,
  listOf,
  SHEET,
} from './sheets.ts';

function attributeStore(realm: WindowRealm, element: Element): Store {
  let known = { text: '', declarations: [] as Declaration[] };
  return writableStore(
    () => {
      const text = element.getAttribute('style') ?? '';
      if (text !== known.text) known = { text, declarations: validDeclarations(realm, parseDeclarations(text)) };
      return known.declarations;
    },
    (declarations) => {
      known = { text: declarationsText(declarations), declarations };
      element.setAttribute('style', known.text);
    },
  );
}

function installStyles(geometry: Geometry): void {
  const { realm } = geometry.layout;
  const { global } = realm;
  const styles = new WeakMap<Element, CSSStyleDeclaration>();
  const styleOf = (element: Element): CSSStyleDeclaration => {
    if (!styles.has(element)) styles.set(element, realm.create(CSSStyleDeclaration, attributeStore(realm, element)));
    return styles.get(element)!;
  };
  for (const { prototype } of [global.HTMLElement, global.SVGElement]) {
    defineMembers<Element>(prototype, {
      get style(): CSSStyleDeclaration {
        return styleOf(this);
      },
      set style(text: unknown) {
        styleOf(this).cssText = text as string;
      },
    });
  }
  realm.define({
    getComputedStyle(element: Element, pseudoElement?: string | null): CSSStyleDeclaration {
      if (!(element instanceof global.Element)) throw realm.error('TypeError', 'getComputedStyle needs an Element.');
      const name = /^::?(.+)/.exec(String(pseudoElement))?.[1] ?? '';
      return realm.create(CSSStyleDeclaration, computedStore(geometry, element, name));
    },
  });
}

function installSheets(realm: WindowRealm): void {
  const { global } = realm;
  const sheets = styleSheetsOf(realm);
  const objects = new WeakMap<Sheet, CSSStyleSheet>();
  const adopted = new WeakMap<TreeRoot, CSSStyleSheet[]>();
  const objectOf = (sheet: Sheet): CSSStyleSheet => {
    if (!objects.has(sheet)) objects.set(sheet, realm.create(CSSStyleSheet, { [SHEET]: sheet }));
    return objects.get(sheet)!;
  };
  const sheetOf = (owner: Element): CSSStyleSheet | null => {
    const sheet = sheets.sheetOf(owner);
    return sheet === undefined ? null : objectOf(sheet);
  };

  /** Pages change the array in place too. */
  function adoptedBy(root: TreeRoot): CSSStyleSheet[] {
    if (!adopted.has(root)) {
      const list = new realm.builtIns.Array<CSSStyleSheet>();
      const set = (target: CSSStyleSheet[], key: string | symbol, value: unknown): boolean => {
        if (key !== 'length' && !(value instanceof CSSStyleSheet))
          throw realm.error('TypeError', 'Only a CSSStyleSheet can be adopted.');
        sheets.changed();
        return Reflect.set(target, key, value);
      };
      adopted.set(root, new Proxy(list, { set }));
      sheets.adopted.set(root, () => list.map((object) => object[SHEET]));
    }
    return adopted.get(root)!;
  }

  for (const { prototype } of [global.HTMLStyleElement, global.HTMLLinkElement]) {
    defineMembers<Element>(prototype, {
      get sheet(): CSSStyleSheet | null {
        return sheetOf(this);
      },
    });
  }
  defineMembers(global.HTMLStyleElement.prototype, {
    get disabled(): boolean {
      return sheetOf(this)?.disabled ?? false;
    },
    set disabled(value: boolean) {
      Object.assign(sheetOf(this) ?? {}, { disabled: value });
    },
  });
  for (const root of [global.Document.prototype, global.ShadowRoot.prototype]) {
    defineMembers<TreeRoot>(root, {
      get styleSheets(): CSSStyleSheet[] {
        return listOf(realm, sheets.sheetsOf(this).map(objectOf));
      },
      get adoptedStyleSheets(): CSSStyleSheet[] {
        return adoptedBy(this);
      },
      set adoptedStyleSheets(list: CSSStyleSheet[]) {
        adoptedBy(this).splice(0, Infinity, ...list);
      },
    });
  }
}

export function installObjectModel(geometry: Geometry): void {
  const { realm } = geometry.layout;
  realm.defineClasses({ CSSStyleSheet });
  realm.defineClasses(
    { CSSStyleDeclaration, CSSRule, CSSFontFaceRule, CSSGroupingRule, CSSSupportsRule, CSSMediaRule, CSSStyleRule },
    { sealed: true },
  );
  installStyles(geometry);
  installSheets(realm);
}
