// Finds the declaration that wins for each property of an element, in the order of CSS Cascade 5.
import type { Size } from '../css/quantities.ts';
import { matches, parseSelectors } from '../css/selectors.ts';
import { expand, hasVariable, longhandsOf } from '../css/shorthands.ts';
import { type Declaration, parseDeclarations, parseRules } from '../css/syntax.ts';
import type { StyleSheets, TreeRoot } from '../style-sheets.ts';
import { DEFAULT_SHEET, presentationalHints, QUIRKS_SHEET } from './default-sheet.ts';
import { flatParentOf, hostOf, shadowRootOf } from './flat-tree.ts';
import { type Entry, keysOf, type Registration, RuleSet } from './rule-set.ts';
import { type Specified, Style, type StyleContext } from './style.ts';

export type TextMeasures = Pick<StyleContext, 'metricsOf' | 'widthOf'>;

/** By quirks mode. The same text can mean something else in each. */
const DEFAULT_RULES = new Map<boolean, RuleSet>();
const EXPANDED = [new WeakMap<Declaration, [string, Specified][]>(), new WeakMap<Declaration, [string, Specified][]>()];

const byLayer = (a: Entry, b: Entry): number => a.layer.rank - b.layer.rank;
const bySelector = (a: Entry, b: Entry): number => a.selector.specificity - b.selector.specificity || a.order - b.order;

export class Cascade {
  readonly #document: Document;
  readonly #sheets: StyleSheets;
  readonly #context: StyleContext;
  readonly #ruleSets = new Map<TreeRoot, RuleSet>();
  readonly #styles = new WeakMap<Element, Style>();

  /** It serves until a style sheet changes. */
  constructor(
    document: Document,
    sheets: StyleSheets,
    viewport: Size,
    measures: TextMeasures,
    readonly isQuirks: boolean,
  ) {
    const registrationOf = (name: string): Registration | undefined => this.#rulesOf(document).registrations.get(name);
    this.#document = document;
    this.#sheets = sheets;
    this.#context = { viewport, registrationOf, ...measures };
  }

  /** Whether the rules of any tree pass the test. */
  hasRules(test: (rules: RuleSet) => boolean): boolean {
    return [...this.#ruleSets.values()].some(test);
  }

  styleOf(element: Element): Style {
    if (!this.#styles.has(element)) {
      const parent = flatParentOf(element) ?? element.parentElement;
      this.#styles.set(element, this.#cascade(element, '', parent === null ? undefined : this.styleOf(parent))!);
    }
    return this.#styles.get(element)!;
  }

  hasStyle(element: Element): boolean {
    return this.#styles.has(element);
  }

  /** Undefined if no rule is for it. */
  pseudoStyleOf(element: Element, pseudoElement: string): Style | undefined {
    return this.#cascade(element, pseudoElement, this.styleOf(element));
  }

  /** Returns false if it had no style, in which case its descendants have none either. */
  forget(element: Element): boolean {
    return this.#styles.delete(element);
  }

  #rulesOf(root: TreeRoot): RuleSet {
    if (!this.#ruleSets.has(root)) this.#ruleSets.set(root, new RuleSet((visit) => this.#sheets.walk(root, visit)));
    return this.#ruleSets.get(root)!;
  }

  #defaultRules(): RuleSet {
    if (!DEFAULT_RULES.has(this.isQuirks)) {
      const rules = parseRules(DEFAULT_SHEET + (this.isQuirks ? QUIRKS_SHEET : ''));
      const place = { baseUrl: '', layer: [], outer: [] };
      DEFAULT_RULES.set(this.isQuirks, new RuleSet((visit) => this.#sheets.walkRules(rules, place, visit)));
    }
    return DEFAULT_RULES.get(this.isQuirks)!;
  }

  /** The page's rules that match, in one list for each tree, from the innermost tree outwards. */
  #matching(element: Element, keys: string[], pseudoElement: string): Entry[][] {
    const { isQuirks } = this;
    const inTree = (root: Node, subject: Element, pseudo: string): Entry[] => {
      const host = hostOf(root);
      const rules = this.#rulesOf(host === undefined ? this.#document : (root as ShadowRoot));
      return rules.matching(subject, subject === element ? keys : ['*'], pseudo, { host, isQuirks });
    };
    const root = element.getRootNode();
    const [shadowRoot, host, parent] = [shadowRootOf(element), hostOf(root), flatParentOf(element)];
    const lists = [shadowRoot === undefined ? [] : inTree(shadowRoot, element, pseudoElement)];
    if (pseudoElement === '' && parent?.localName === 'slot' && parent !== element.parentNode) {
      const isSlotted = ({ selector }: Entry): boolean =>
        parseSelectors(selector.argument).some(({ parts }) => matches(element, parts, { host, isQuirks }));
      lists.push(inTree(parent.getRootNode(), parent, 'slotted').filter(isSlotted));
    }
    lists.push(inTree(root, element, pseudoElement));
    if (pseudoElement === '' && host !== undefined && element.hasAttribute('part')) {
      const parts = element.getAttribute('part')!.split(/\s+/);
      lists.push(inTree(host.getRootNode(), host, 'part').filter(({ selector }) => parts.includes(selector.argument)));
    }
    return lists;
  }

  #cascade(element: Element, pseudoElement: string, parent: Style | undefined): Style | undefined {
    const keys = keysOf(element);
    const trees = this.#matching(element, keys, pseudoElement);
    const isPseudo = pseudoElement !== '';
    if (isPseudo && trees.every((entries) => entries.length === 0)) return undefined;

    const specified = new Map<string, Specified>();
    const style = new Style(this.#context, parent, specified);
    let defaults = specified;
    const apply = (declarations: Declaration[], isImportant: boolean, unknownCondition?: string): void => {
      for (const declaration of declarations) {
        if (declaration.isImportant !== isImportant) continue;
        for (const [name, value] of this.#expanded(declaration)) {
          if (unknownCondition !== undefined) style.undecided.set(name, unknownCondition);
          else if (value !== 'revert-layer')
            specified.set(name, value === 'revert' ? (defaults.get(name) ?? 'unset') : value);
        }
      }
    };
    const applyAll = (entries: Entry[], isImportant: boolean): void => {
      entries.sort((a, b) => (isImportant ? byLayer(b, a) : byLayer(a, b)) || bySelector(a, b));
      for (const { declarations, unknownCondition } of entries) apply(declarations, isImportant, unknownCondition);
    };
    const attribute = isPseudo ? null : element.getAttribute('style');
    const inline = attribute === null ? [] : parseDeclarations(attribute);

    applyAll(
      this.#defaultRules().matching(element, keys, pseudoElement, { host: undefined, isQuirks: this.isQuirks }),
      false,
    );
    defaults = new Map(specified);
    if (!isPseudo) apply(presentationalHints(element), false);
    for (const entries of trees) applyAll(entries, false);
    apply(inline, false);
    for (const entries of trees.toReversed()) applyAll(entries, true);
    apply(inline, true);
    for (const name of ['margin-top', 'margin-bottom']) {
      if (defaults.has(name) && defaults.get(name) === specified.get(name)) style.defaultMargins.push(name);
    }
    return style;
  }

  #expanded(declaration: Declaration): [longhand: string, Specified][] {
    const known = EXPANDED[Number(this.isQuirks)];
    if (!known.has(declaration)) {
      const { name, value } = declaration;
      const longhands = longhandsOf(name);
      // An empty variable is not a missing one.
      const values = hasVariable(value) ? longhands.map(() => declaration) : expand(name, value || ' ', this.isQuirks);
      known.set(declaration, values?.map((specified, at) => [longhands[at], specified]) ?? []);
    }
    return known.get(declaration)!;
  }
}
