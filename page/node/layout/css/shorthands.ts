// Turns a declaration into the longhands that it sets. Logical properties are read as for left-to-right text.
import { parseColor } from '../../css/color.ts';
import { checkedValue, GLOBAL_KEYWORDS, OTHER_PROPERTIES, PROPERTIES, SIDES } from './properties.ts';
import { parseTerms, splitTerms, type Term, textOf } from './syntax.ts';

/** Gives the terms of each longhand in turn. One that is left out gets its initial value. */
type Split = (terms: Term[]) => (Term[] | undefined)[] | undefined;

const SHORTHANDS = new Map<string, { longhands: string[]; split: Split }>();

function define(name: string, longhands: string[], split: Split): void {
  SHORTHANDS.set(name, { longhands, split });
}

const fits = (name: string, term: Term | undefined): boolean =>
  term !== undefined && checkedValue(name, [term], false) !== undefined;
const same: Split = (terms) => [terms];
const pair: Split = (terms) => (terms.length > 2 ? undefined : [[terms[0]], [terms.at(-1)!]]);
const four: Split = ([top, right = top, bottom = top, left = right, extra]) =>
  extra === undefined ? [[top], [right], [bottom], [left]] : undefined;

/** Each term goes to the first free longhand that takes it. */
function inAnyOrder(longhands: string[], terms: Term[]): (Term[] | undefined)[] | undefined {
  const found: (Term[] | undefined)[] = longhands.map(() => undefined);
  for (const term of terms) {
    const takes = (name: string): boolean => (name.endsWith('color') ? term.type !== 'number' : fits(name, term));
    const index = longhands.findIndex((name, at) => found[at] === undefined && takes(name));
    if (index < 0) return undefined;
    found[index] = [term];
  }
  return found;
}

const SIDE_GROUPS: Record<string, readonly string[]> = {
  '': SIDES,
  '-block': ['top', 'bottom'],
  '-inline': ['left', 'right'],
  '-block-start': ['top'],
  '-block-end': ['bottom'],
  '-inline-start': ['left'],
  '-inline-end': ['right'],
};
const BORDER_PARTS = ['width', 'style', 'color'];

function defineBorder(name: string, sides: readonly string[]): void {
  const longhands = sides.flatMap((side) => BORDER_PARTS.map((part) => `border-${side}-${part}`));
  define(name, longhands, (terms) => {
    const parts = inAnyOrder(longhands.slice(0, 3), terms);
    return parts === undefined ? undefined : sides.flatMap(() => parts);
  });
}

for (const [suffix, sides] of Object.entries(SIDE_GROUPS)) {
  const split = sides.length === 4 ? four : sides.length === 2 ? pair : same;
  define(`inset${suffix}`, [...sides], split);
  for (const name of ['margin', 'padding'])
    define(
      name + suffix,
      sides.map((side) => `${name}-${side}`),
      split,
    );
  for (const part of BORDER_PARTS)
    define(
      `border${suffix}-${part}`,
      sides.map((side) => `border-${side}-${part}`),
      split,
    );
  defineBorder(`border${suffix}`, sides);
}
for (const side of SIDES) defineBorder(`border-${side}`, [side]);
for (const bound of ['', 'min-', 'max-']) {
  define(`${bound}inline-size`, [`${bound}width`], same);
  define(`${bound}block-size`, [`${bound}height`], same);
}
for (const part of ['content', 'items', 'self']) define(`place-${part}`, [`align-${part}`, `justify-${part}`], pair);
for (const name of ['gap', 'grid-gap']) define(name, ['row-gap', 'column-gap'], pair);
for (const name of ['row-gap', 'column-gap']) define(`grid-${name}`, [name], same);
define('overflow', ['overflow-x', 'overflow-y'], pair);
define('flex-flow', ['flex-direction', 'flex-wrap'], (terms) => inAnyOrder(['flex-direction', 'flex-wrap'], terms));
define(
  'all',
  [...PROPERTIES.keys()].filter((name) => name !== 'direction'),
  () => undefined,
);

define('background', ['background-color', 'background-image'], (terms) => {
  const images = terms.filter(({ type, name }) => type === 'url' || /^url$|gradient$|image-set$/.test(name));
  const colors = terms.filter(
    (term) =>
      term.type !== 'number' &&
      !images.includes(term) &&
      (term.name === 'currentcolor' || parseColor(term.text) !== undefined),
  );
  return [colors, images].map((found) => (found.length > 0 ? found : undefined));
});

const FLEX = ['flex-grow', 'flex-shrink', 'flex-basis'];
define('flex', FLEX, (terms) => {
  if (textOf(terms) === 'none') return ['0', '0', 'auto'].map(parseTerms);
  const isFactor = (term: Term): boolean => term.unit !== '%' && fits('flex-grow', term);
  const factors = terms.filter(isFactor).slice(0, 2);
  const basis = terms.filter((term) => !factors.includes(term));
  const [grow, shrink] = [...factors, ...parseTerms('1 1')];
  return [[grow], [shrink], basis.length > 0 ? basis : parseTerms('0%')];
});

define('font', ['font-style', 'font-weight', 'font-size', 'line-height', 'font-family'], (terms) => {
  const at = terms.findIndex((term) => fits('font-size', term));
  if (at < 0) return undefined;
  const before = terms.slice(0, at);
  const style = before.filter(({ name }) => name === 'italic' || name === 'oblique');
  const weight = before.filter((term) => term.name !== 'normal' && fits('font-weight', term));
  const hasLineHeight = terms[at + 1]?.text === '/';
  const [styleTerms, weightTerms] = [style, weight].map((found) => (found.length > 0 ? found : undefined));
  return [
    styleTerms,
    weightTerms,
    [terms[at]],
    hasLineHeight ? terms.slice(at + 2, at + 3) : undefined,
    terms.slice(at + (hasLineHeight ? 3 : 1)),
  ];
});

/** A line that is left out repeats a name, and is otherwise `auto`. */
const ifNamed = (line?: Term[]): Term[] | undefined =>
  line?.length === 1 && line[0].type === 'ident' ? line : undefined;
for (const axis of ['row', 'column']) {
  define(`grid-${axis}`, [`grid-${axis}-start`, `grid-${axis}-end`], (terms) => {
    const [start, end = ifNamed(start)] = splitTerms(terms, '/');
    return [start, end];
  });
}
define('grid-area', ['grid-row-start', 'grid-column-start', 'grid-row-end', 'grid-column-end'], (terms) => {
  const [row, column = ifNamed(row), rowEnd = ifNamed(row), columnEnd = ifNamed(column)] = splitTerms(terms, '/');
  return [row, column, rowEnd, columnEnd];
});

const TEMPLATE = ['grid-template-rows', 'grid-template-columns', 'grid-template-areas'];
const template: Split = (terms) => {
  const [rows, columns] = splitTerms(terms, '/');
  const areas = rows.filter(({ type }) => type === 'string');
  if (areas.length === 0) return [rows, columns];
  const hasSize = (next?: Term): boolean => next !== undefined && next.type !== 'string' && next.type !== 'block';
  const sizes = rows.flatMap((term, at) =>
    term.type !== 'string' ? [term] : hasSize(rows[at + 1]) ? [] : parseTerms('auto'),
  );
  return [sizes, columns, areas];
};
define('grid-template', TEMPLATE, template);
define('grid', [...TEMPLATE, 'grid-auto-flow', 'grid-auto-rows', 'grid-auto-columns'], (terms) => {
  const halves = splitTerms(terms, '/');
  const flowing = halves.findIndex((half) => half.some(({ name }) => name === 'auto-flow'));
  if (flowing < 0) return template(terms);
  const sizes = halves[flowing].filter(({ name }) => name !== 'auto-flow' && name !== 'dense');
  const flow = parseTerms(
    `${flowing === 0 ? 'row' : 'column'} ${terms.some(({ name }) => name === 'dense') ? 'dense' : ''}`,
  );
  const auto = sizes.length > 0 ? sizes : undefined;
  return flowing === 0
    ? [undefined, halves[1], undefined, flow, auto]
    : [halves[0], undefined, undefined, flow, undefined, auto];
});

define('word-wrap', ['overflow-wrap'], same);
const TEXT_STROKE = ['-webkit-text-stroke-width', '-webkit-text-stroke-color'];
define('-webkit-text-stroke', TEXT_STROKE, (terms) => inAnyOrder(TEXT_STROKE, terms));

const PREFIXED =
  /^-webkit-(?=flex|align-|justify-content|order|box-s|transform|transition|animation|perspective|filter|user-select|appearance|backface|mask|border-radius|clip-path|text-size)/;

export function unprefixed(name: string): string {
  return name.replace(PREFIXED, '');
}

export function propertyNames(): string[] {
  return [...PROPERTIES.keys(), ...SHORTHANDS.keys(), ...OTHER_PROPERTIES];
}

export function isProperty(name: string): boolean {
  return (
    name.startsWith('--') || [PROPERTIES, SHORTHANDS, OTHER_PROPERTIES].some((names) => names.has(unprefixed(name)))
  );
}

export function longhandsOf(name: string): string[] {
  return SHORTHANDS.get(unprefixed(name))?.longhands ?? [unprefixed(name)];
}

export function hasVariable(value: string): boolean {
  return /\bvar\(/i.test(value);
}

/** The value of each of `longhandsOf(name)`, or undefined if the declaration is invalid. It has no `var()`. */
export function expand(name: string, value: string, isQuirks = false): string[] | undefined {
  const longhands = longhandsOf(name);
  if (GLOBAL_KEYWORDS.test(value)) return longhands.map(() => value.toLowerCase());
  if (!PROPERTIES.has(longhands[0])) return isProperty(name) ? [value] : undefined;
  const terms = parseTerms(value);
  const parts = terms.length === 0 ? undefined : (SHORTHANDS.get(unprefixed(name))?.split ?? same)(terms);
  if (parts === undefined) return undefined;
  const allowsPlainLengths = isQuirks && !/^(inset|flex|.*gap|.*(inline|block))/.test(name);
  const values = longhands.map((longhand, at) =>
    parts[at] === undefined ? PROPERTIES.get(longhand)!.initial : checkedValue(longhand, parts[at], allowsPlainLengths),
  );
  return values.every((checked) => checked !== undefined) ? values : undefined;
}

export function isValid(name: string, value: string, isQuirks = false): boolean {
  return hasVariable(value) ? isProperty(name) : expand(name, value, isQuirks) !== undefined;
}

/** The shortest value of a shorthand that gives its longhands these values. It is empty if one of them is. */
export function contract(name: string, values: string[]): string {
  if (values.includes('')) return '';
  const split = SHORTHANDS.get(name)?.split;
  if (name.startsWith('border') && split !== four && split !== pair) return values.slice(0, 3).join(' ');
  if (name === 'font') {
    const [style, weight, size, lineHeight, family] = values;
    const words = [style, weight, size, `/ ${lineHeight}`, family];
    return words.filter((word) => !/^(\/ )?(normal|400)$/.test(word)).join(' ');
  }
  if (split !== four && split !== pair) return values.join(name.startsWith('grid') ? ' / ' : ' ');
  const kept = [...values];
  while (kept.length > 1 && kept.at(-1) === kept[Math.max(0, kept.length - 3)]) kept.pop();
  return kept.join(' ');
}
