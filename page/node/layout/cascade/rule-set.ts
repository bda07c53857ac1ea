// The style rules of one tree, filed by what an element must have to match them.
import { type Selector as Part, SelectorType } from 'css-what';
import { matches, type MatchContext, nestSelectors, parseSelectors, type Selector } from '../css/selectors.ts';
import { type Declaration, type Rule, splitList } from '../css/syntax.ts';
import type { RulePlace } from '../style-sheets.ts';

class Layer {
  readonly inner = new Map<string, Layer>();
  /** A higher one wins. Rules outside a layer come after the layers inside it. */
  rank = 0;

  at(path: string[]): Layer {
    if (path.length === 0) return this;
    if (!this.inner.has(path[0])) this.inner.set(path[0], new Layer());
    return this.inner.get(path[0])!.at(path.slice(1));
  }

  /** Returns the next free rank. */
  rankFrom(first: number): number {
    this.rank = [...this.inner.values()].reduce((next, layer) => layer.rankFrom(next), first);
    return this.rank + 1;
  }
}

export interface Entry {
  readonly selector: Selector;
  readonly declarations: Declaration[];
  readonly layer: { readonly rank: number };
  readonly order: number;
  readonly unknownCondition: string | undefined;
}

/** A custom property that `@property` has declared. */
export interface Registration {
  readonly initial: string | undefined;
  readonly isInherited: boolean;
}

const PARSED = new WeakMap<Rule, { text: string; selectors: Selector[] }>();

function selectorsOf(outer: Rule[]): Selector[] {
  const nest = (text: string, { prelude }: Rule): string => nestSelectors(splitList(prelude), text);
  const text = outer.slice(1).reduce(nest, outer[0].prelude);
  const rule = outer.at(-1)!;
  if (PARSED.get(rule)?.text !== text) PARSED.set(rule, { text, selectors: parseSelectors(text) });
  return PARSED.get(rule)!.selectors;
}

export function keysOf(element: Element): string[] {
  const keys = ['*', element.localName.toLowerCase()];
  const id = element.getAttribute('id');
  if (id !== null) keys.push(`#${id.toLowerCase()}`);
  for (const name of element.getAttribute('class')?.toLowerCase().split(/\s+/) ?? []) keys.push(`.${name}`);
  return keys;
}

export class RuleSet {
  readonly registrations = new Map<string, Registration>();
  /** The classes and attributes of an element that can restyle its ancestors, and those that can restyle its siblings. */
  readonly seenByHas = new Set<string>();
  readonly seenBySiblings = new Set<string>();
  readonly #entries = new Map<string, Map<string, Entry[]>>();

  constructor(walk: (visit: (rule: Rule, place: RulePlace) => void) => void) {
    const layers = new Layer();
    let order = 0;
    walk(({ atName, prelude, hasBlock, declarations }, { outer, layer: path, unknownCondition }) => {
      const layer = layers.at(path);
      if (atName === 'layer' && !hasBlock) for (const name of prelude.split(',')) layer.at(name.trim().split('.'));
      if (atName === 'property') this.#register(prelude, declarations);
      if (outer.length === 0 || declarations.length === 0 || atName === 'starting-style') return;
      for (const selector of selectorsOf(outer))
        this.#add({ selector, declarations, layer, order: order++, unknownCondition });
    });
    layers.rankFrom(0);
  }

  matching(element: Element, keys: string[], pseudoElement: string, context: MatchContext): Entry[] {
    const byKey = this.#entries.get(pseudoElement);
    if (byKey === undefined) return [];
    return keys.flatMap(
      (key) => byKey.get(key)?.filter(({ selector }) => matches(element, selector.parts, context)) ?? [],
    );
  }

  #add(entry: Entry): void {
    const { pseudoElement, key, parts } = entry.selector;
    this.#noteReach(parts, undefined);
    if (!this.#entries.has(pseudoElement)) this.#entries.set(pseudoElement, new Map());
    const byKey = this.#entries.get(pseudoElement)!;
    if (!byKey.has(key)) byKey.set(key, []);
    byKey.get(key)!.push(entry);
  }

  #noteReach(parts: Part[], outer: Set<string> | undefined): void {
    const lastStep = parts.findLastIndex(({ type }) => type === SelectorType.Adjacent || type === SelectorType.Sibling);
    parts.forEach((part, at) => {
      const seen = outer ?? (at < lastStep ? this.seenBySiblings : undefined);
      if (part.type === SelectorType.Attribute) {
        seen?.add(
          part.name === 'class' && part.ignoreCase === 'quirks'
            ? `.${part.value.toLowerCase()}`
            : `[${part.name.toLowerCase()}]`,
        );
      } else if (part.type === SelectorType.Pseudo) {
        // States such as `:disabled` and `:checked` follow the attribute of the same name.
        (part.name === 'has' ? this.seenByHas : seen)?.add(`[${part.name}]`);
        for (const inner of Array.isArray(part.data) ? part.data : [])
          this.#noteReach(inner, part.name === 'has' ? this.seenByHas : seen);
      }
    });
  }

  #register(name: string, declarations: Declaration[]): void {
    const valueOf = (descriptor: string): string | undefined =>
      declarations.findLast((other) => other.name === descriptor)?.value;
    this.registrations.set(name, { initial: valueOf('initial-value'), isInherited: valueOf('inherits') === 'true' });
  }
}
