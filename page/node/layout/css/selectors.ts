// Matches selectors against elements. The DOM's own `matches` knows neither specificity nor nesting, and cannot look
// at an element from inside a shadow tree, so it is asked only about states such as `:checked`.
import {
  type AttributeSelector,
  isTraversal,
  parse,
  type PseudoSelector,
  type Selector as Part,
  SelectorType,
  stringify,
} from 'css-what';

export interface Selector {
  /** Without the pseudo-element. */
  readonly parts: Part[];
  readonly specificity: number;
  /** Such as `before` or `slotted`, or empty. */
  readonly pseudoElement: string;
  readonly argument: string;
  /** An `#id`, a `.class` or a tag that the element must have, or else `*`. */
  readonly key: string;
}

export interface MatchContext {
  /** The host of the shadow tree that the rule is in. */
  readonly host: Element | undefined;
  readonly isQuirks: boolean;
}

const [ID, CLASS, TAG] = [1 << 20, 1 << 10, 1];
const NEVER =
  /^(hover|active|visited|target|fullscreen|modal|popover-open|autofill|user-(in)?valid|host-context|state|-webkit-.*)$/;
const ASKED =
  /^(nth-(last-)?(child|of-type)|(first|last|only)-of-type|has|focus(-within|-visible)?|checked|disabled|enabled|(any-)?link|lang|dir|defined|required|optional|(in)?valid|read-(only|write)|placeholder-shown|indeterminate|default|open|(in|out-of)-range)$/;
const OWN = /^(is|where|not|host|root|scope|empty|(first|last|only)-child)$/;

function specificityOf(parts: Part[]): number {
  return parts.reduce((sum, part) => {
    if (part.type === SelectorType.Attribute)
      return sum + (part.name === 'id' && part.ignoreCase === 'quirks' ? ID : CLASS);
    if (part.type === SelectorType.Tag || part.type === SelectorType.PseudoElement) return sum + TAG;
    if (part.type !== SelectorType.Pseudo || part.name === 'where') return sum;
    const inner = Array.isArray(part.data) ? Math.max(0, ...part.data.map(specificityOf)) : 0;
    return sum + inner + (/^(is|not|has)$/.test(part.name) ? 0 : CLASS);
  }, 0);
}

function keyOf(parts: Part[]): string {
  const compound = parts.slice(parts.findLastIndex(isTraversal) + 1);
  for (const part of compound.toReversed()) {
    if (part.type === SelectorType.Tag) return part.name.toLowerCase();
    if (part.type === SelectorType.Attribute && part.ignoreCase === 'quirks')
      return (part.name === 'id' ? '#' : '.') + part.value.toLowerCase();
  }
  return '*';
}

function isKnown(part: Part): boolean {
  if (part.type === SelectorType.PseudoElement) return !/^-(moz|ms|o)-/.test(part.name);
  return part.type !== SelectorType.Pseudo || [OWN, ASKED, NEVER].some((names) => names.test(part.name));
}

/** One invalid selector makes the whole list invalid, and the result empty. */
export function parseSelectors(text: string): Selector[] {
  let list: Part[][];
  try {
    list = parse(text);
  } catch {
    return [];
  }
  if (!list.every((parts) => parts.every(isKnown) && !isTraversal(parts[0]))) return [];
  return list.map((all) => {
    const pseudo = all.find((part) => part.type === SelectorType.PseudoElement);
    const parts = pseudo === undefined ? all : all.slice(0, all.indexOf(pseudo));
    // Only a state can follow a pseudo-element, and none of ours is ever in one.
    const pseudoElement = pseudo === undefined ? '' : pseudo === all.at(-1) ? pseudo.name : 'in a state';
    const argument = pseudo?.data ?? '';
    return {
      parts,
      specificity: specificityOf(all),
      pseudoElement,
      argument,
      key: argument === '' ? keyOf(parts) : '*',
    };
  });
}

/** The selectors of a nested rule, with those of the outer rule in the place of `&`. */
export function nestSelectors(selectors: string[], outer: string): string {
  const placed = selectors.map((selector) => (selector.includes('&') ? selector : `& ${selector}`));
  return placed.join(',').replace(/\\.|"[^"]*"|'[^']*'|&/g, (found) => (found === '&' ? `:is(${outer})` : found));
}

export function matches(element: Element, parts: Part[], context: MatchContext, end = parts.length): boolean {
  let at = end - 1;
  for (; at >= 0 && !isTraversal(parts[at]); at--) {
    if (!matchesPart(element, parts[at], context)) return false;
  }
  if (element === context.host) return at < 0 && end > 0;
  if (at < 0) return true;
  const { type } = parts[at];
  const goesUp = type === SelectorType.Child || type === SelectorType.Descendant;
  const step = (from: Element): Element | null | undefined =>
    from === context.host ? null : goesUp ? (from.parentElement ?? context.host) : from.previousElementSibling;
  for (let other = step(element); other !== null && other !== undefined; other = step(other)) {
    if (matches(other, parts, context, at)) return true;
    if (type === SelectorType.Child || type === SelectorType.Adjacent) break;
  }
  return false;
}

function matchesPart(element: Element, part: Part, context: MatchContext): boolean {
  if (part.type === SelectorType.Pseudo) return matchesPseudoClass(element, part, context);
  // Seen from its shadow tree, a host has no tag and no attributes.
  if (element === context.host) return false;
  if (part.type === SelectorType.Attribute) return matchesAttribute(element, part, context);
  if (part.type === SelectorType.Tag) return element.localName.toLowerCase() === part.name.toLowerCase();
  return part.type === SelectorType.Universal;
}

function matchesAttribute(element: Element, part: AttributeSelector, { isQuirks }: MatchContext): boolean {
  const written = element.getAttribute(part.name);
  if (written === null) return false;
  const ignoresCase = part.ignoreCase === 'quirks' ? isQuirks : (part.ignoreCase ?? part.name === 'type');
  const [actual, wanted] = ignoresCase ? [written.toLowerCase(), part.value.toLowerCase()] : [written, part.value];
  switch (part.action as string) {
    case 'exists':
      return true;
    case 'equals':
      return actual === wanted;
    case 'element':
      return actual.includes(wanted) && actual.split(/\s+/).includes(wanted);
    case 'hyphen':
      return `${actual}-`.startsWith(`${wanted}-`);
    case 'start':
      return wanted !== '' && actual.startsWith(wanted);
    case 'end':
      return wanted !== '' && actual.endsWith(wanted);
    default:
      return wanted !== '' && actual.includes(wanted);
  }
}

function matchesPseudoClass(element: Element, part: PseudoSelector, context: MatchContext): boolean {
  const { name, data } = part;
  const matchesAny = (within: MatchContext): boolean =>
    Array.isArray(data) && data.some((parts) => matches(element, parts, within));
  if (name === 'is' || name === 'where') return matchesAny(context);
  if (element === context.host)
    return name === 'host' && (data === null || matchesAny({ ...context, host: undefined }));
  switch (name) {
    case 'not':
      return !matchesAny(context);
    case 'root':
    case 'scope':
      return element === element.ownerDocument.documentElement;
    case 'empty':
      return element.firstElementChild === null && element.textContent === '';
    case 'first-child':
      return element.previousElementSibling === null;
    case 'last-child':
      return element.nextElementSibling === null;
    case 'only-child':
      return element.previousElementSibling === null && element.nextElementSibling === null;
  }
  try {
    return ASKED.test(name) && element.matches(stringify([[part]]));
  } catch {
    return false;
  }
}
