// Style sheets and rules as scripts see them. CSS-in-JS libraries add their rules this way.
import type { WindowRealm } from '../../document/window-realm.ts';
import type { Realm } from '../../realm/realm.ts';
import { parseSelectors } from '../css/selectors.ts';
import { declarationsText, parseRules, type Rule } from '../css/syntax.ts';
import { type Sheet, styleSheetsOf } from '../style-sheets.ts';
import { CSSStyleDeclaration, validDeclarations, writableStore } from './declarations.ts';

/** The key under which a `CSSStyleSheet` has its `Sheet`. */
export const SHEET = Symbol('sheet');

const RULE_TYPES: Record<string, number> = {
  '': 1,
  import: 3,
  media: 4,
  'font-face': 5,
  page: 6,
  keyframes: 7,
  supports: 12,
};

const changed = (realm: Realm): void => styleSheetsOf(realm as WindowRealm).changed();

export function listOf<Item>(realm: Realm, items: Item[]): Item[] {
  const list = realm.builtIns.Array.from(items);
  return Object.defineProperty(list, 'item', { value: (index: number) => list[index] ?? null });
}

function ruleText({ atName, prelude, hasBlock, declarations, rules }: Rule): string {
  const head = (atName === '' ? prelude : `@${atName} ${prelude}`).trim();
  return hasBlock
    ? `${head} { ${[declarationsText(declarations), ...rules.map(ruleText), '}'].join(' ').trim()}`
    : `${head};`;
}

/** The rules of a sheet or of another rule. The objects for them are made only if a script asks. */
class RuleList {
  #objects: CSSRule[] | undefined;

  constructor(
    private readonly realm: Realm,
    private readonly rules: Rule[],
    private readonly sheet: CSSStyleSheet,
    private readonly parent: CSSRule | null,
  ) {}

  get objects(): CSSRule[] {
    return (this.#objects ??= listOf(
      this.realm,
      this.rules.map((rule) => this.#objectFor(rule)),
    ));
  }

  insert(text: string, index = 0): number {
    const parsed = parseRules(String(text));
    const isInvalid =
      parsed.length !== 1 ||
      (parsed[0].atName === '' && this.parent === null && parseSelectors(parsed[0].prelude).length === 0);
    if (isInvalid) throw this.realm.error('SyntaxError', `Failed to parse the rule '${text}'.`);
    this.#checkIndex(index, this.rules.length);
    this.splice(index, 0, parsed);
    return index;
  }

  delete(index: number): void {
    this.#checkIndex(index, this.rules.length - 1);
    this.splice(index, 1, []);
  }

  splice(index: number, count: number, rules: Rule[]): void {
    this.rules.splice(index, count, ...rules);
    this.#objects?.splice(index, count, ...rules.map((rule) => this.#objectFor(rule)));
    changed(this.realm);
  }

  #checkIndex(index: number, last: number): void {
    if (index >>> 0 > last) throw this.realm.error('IndexSizeError', `The index ${index} is not from 0 to ${last}.`);
  }

  #objectFor(rule: Rule): CSSRule {
    const classes: Record<string, typeof CSSRule> = {
      '': CSSStyleRule,
      media: CSSMediaRule,
      supports: CSSSupportsRule,
      'font-face': CSSFontFaceRule,
    };
    const Class = Object.hasOwn(classes, rule.atName)
      ? classes[rule.atName]
      : rule.hasBlock
        ? CSSGroupingRule
        : CSSRule;
    return this.realm.create(Class, rule, this.sheet, this.parent);
  }
}

/** What the subclasses of `CSSRule` share. */
const PARTS = new WeakMap<CSSRule, { realm: Realm; rule: Rule; inner: RuleList; style?: CSSStyleDeclaration }>();

function styleOf(object: CSSRule): CSSStyleDeclaration {
  const parts = PARTS.get(object)!;
  const { realm, rule } = parts;
  const store = writableStore(
    () => validDeclarations(realm, rule.declarations),
    (declarations) => {
      rule.declarations = declarations;
      changed(realm);
    },
  );
  return (parts.style ??= realm.create(CSSStyleDeclaration, store));
}

export class CSSRule {
  static readonly STYLE_RULE = RULE_TYPES[''];
  static readonly IMPORT_RULE = RULE_TYPES.import;
  static readonly MEDIA_RULE = RULE_TYPES.media;
  static readonly FONT_FACE_RULE = RULE_TYPES['font-face'];
  static readonly KEYFRAMES_RULE = RULE_TYPES.keyframes;
  static readonly SUPPORTS_RULE = RULE_TYPES.supports;

  constructor(
    realm: Realm,
    rule: Rule,
    readonly parentStyleSheet: CSSStyleSheet,
    readonly parentRule: CSSRule | null,
  ) {
    PARTS.set(this, { realm, rule, inner: new RuleList(realm, rule.rules, parentStyleSheet, this) });
  }

  get type(): number {
    return RULE_TYPES[PARTS.get(this)!.rule.atName] ?? 0;
  }

  get cssText(): string {
    return ruleText(PARTS.get(this)!.rule);
  }
}

export class CSSFontFaceRule extends CSSRule {
  get style(): CSSStyleDeclaration {
    return styleOf(this);
  }
}

export class CSSGroupingRule extends CSSRule {
  get cssRules(): CSSRule[] {
    return PARTS.get(this)!.inner.objects;
  }

  insertRule(text: string, index?: number): number {
    return PARTS.get(this)!.inner.insert(text, index);
  }

  deleteRule(index: number): void {
    PARTS.get(this)!.inner.delete(index);
  }
}

export class CSSSupportsRule extends CSSGroupingRule {
  get conditionText(): string {
    return PARTS.get(this)!.rule.prelude;
  }
}

export class CSSMediaRule extends CSSGroupingRule {
  get conditionText(): string {
    return PARTS.get(this)!.rule.prelude;
  }

  get media(): { mediaText: string } {
    return { mediaText: this.conditionText };
  }
}

export class CSSStyleRule extends CSSGroupingRule {
  get selectorText(): string {
    return PARTS.get(this)!.rule.prelude;
  }

  set selectorText(text: string) {
    const { realm, rule } = PARTS.get(this)!;
    rule.prelude = String(text);
    changed(realm);
  }

  get style(): CSSStyleDeclaration {
    return styleOf(this);
  }
}

export class CSSStyleSheet {
  readonly [SHEET]: Sheet;
  readonly #realm: Realm;
  readonly #rules: RuleList;

  constructor(realm: Realm, options?: CSSStyleSheetInit & { [SHEET]?: Sheet }) {
    this[SHEET] = options?.[SHEET] ?? { rules: [], href: null, owner: null, isDisabled: options?.disabled === true };
    this.#realm = realm;
    this.#rules = new RuleList(realm, this[SHEET].rules, this, null);
  }

  get type(): string {
    return 'text/css';
  }

  get href(): string | null {
    return this[SHEET].href;
  }

  get ownerNode(): Element | null {
    return this[SHEET].owner;
  }

  get disabled(): boolean {
    return this[SHEET].isDisabled;
  }

  set disabled(value: boolean) {
    this[SHEET].isDisabled = Boolean(value);
    changed(this.#realm);
  }

  get cssRules(): CSSRule[] {
    return this.#rules.objects;
  }

  get rules(): CSSRule[] {
    return this.#rules.objects;
  }

  insertRule(text: string, index?: number): number {
    return this.#rules.insert(text, index);
  }

  deleteRule(index: number): void {
    this.#rules.delete(index);
  }

  addRule(selectors: string, declarations: string, index = this[SHEET].rules.length): number {
    this.#rules.insert(`${selectors} { ${declarations} }`, index);
    return -1;
  }

  removeRule(index = 0): void {
    this.#rules.delete(index);
  }

  replaceSync(text: string): void {
    if (this.ownerNode !== null)
      throw this.#realm.error('NotAllowedError', 'Only a constructed style sheet can be replaced.');
    this.#rules.splice(
      0,
      Infinity,
      parseRules(String(text)).filter(({ atName }) => atName !== 'import'),
    );
  }

  replace(text: string): Promise<CSSStyleSheet> {
    return new this.#realm.builtIns.Promise((resolve) => {
      this.replaceSync(text);
      resolve(this);
    });
  }
}
