// Media queries and `@supports`, answered as by a desktop Chromium with a mouse and a light theme.
import { initialUnits, quantityOf, type Size } from './quantities.ts';
import { parseSelectors } from './selectors.ts';
import { isValid } from './shorthands.ts';
import { parseTerms, splitTerms, type Term, textOf } from './syntax.ts';

/** Undefined stands for "unknown", which `not` leaves as it is. */
type Truth = boolean | undefined;

const KEYWORD_FEATURES: Record<string, string> = {
  hover: 'hover',
  'any-hover': 'hover',
  pointer: 'fine',
  'any-pointer': 'fine',
  'color-gamut': 'srgb',
  'display-mode': 'browser',
  'dynamic-range': 'standard',
  'forced-colors': 'none',
  'prefers-color-scheme': 'light',
  'prefers-contrast': 'no-preference',
  'prefers-reduced-motion': 'no-preference',
  'prefers-reduced-transparency': 'no-preference',
  scripting: 'enabled',
  update: 'fast',
};
const DOTS_A_PIXEL: Record<string, number> = { dppx: 1, x: 1, dpi: 1 / 96, dpcm: 2.54 / 96 };

function evaluate(terms: Term[], test: (term: Term) => Truth): Truth {
  const operand = (term: Term): Truth => {
    const [first] = term.terms;
    const isGroup =
      term.name === '(' &&
      first !== undefined &&
      (first.name === 'not' || first.type === 'block' || first.name === 'selector');
    return isGroup ? evaluate(term.terms, test) : test(term);
  };
  if (terms[0]?.name === 'not') {
    const truth = terms.length === 2 ? operand(terms[1]) : undefined;
    return truth === undefined ? undefined : !truth;
  }
  const operator = terms[1]?.name ?? 'and';
  const isWellFormed = terms.length % 2 === 1 && terms.every((term, at) => at % 2 === 0 || term.name === operator);
  if (!isWellFormed || (operator !== 'and' && operator !== 'or')) return undefined;
  const truths = terms.filter((_, at) => at % 2 === 0).map(operand);
  const deciding = operator === 'or';
  return truths.includes(deciding) ? deciding : truths.includes(undefined) ? undefined : !deciding;
}

function featureOf(name: string, { width, height }: Size): number | string | undefined {
  const features: Record<string, number | string> = {
    ...KEYWORD_FEATURES,
    ...{ width, height, 'aspect-ratio': width / height, orientation: height >= width ? 'portrait' : 'landscape' },
    ...{ resolution: 1, 'pixel-ratio': 1, color: 8, monochrome: 0, grid: 0, 'transform-3d': 1 },
  };
  const key = name.replace(/^device-/, '');
  return Object.hasOwn(features, key) ? features[key] : undefined;
}

function valueOf(terms: Term[], viewport: Size): number | string | undefined {
  const [first, slash, second] = terms;
  if (first === undefined) return undefined;
  if (first.type === 'ident') return first.name;
  if (slash?.name === '/' && second !== undefined) return first.value / second.value;
  if (Object.hasOwn(DOTS_A_PIXEL, first.unit)) return first.value * DOTS_A_PIXEL[first.unit];
  return quantityOf(first, initialUnits(viewport))?.at(0);
}

function compare(left: unknown, operator: string, right: unknown): Truth {
  if (left === undefined || typeof left !== typeof right) return undefined;
  if (left === right) return operator.includes('=');
  return operator.includes((left as number) < (right as number) ? '<' : '>');
}

function testFeature({ name: bracket, terms }: Term, viewport: Size): Truth {
  if (bracket !== '(' || terms.length === 0) return undefined;
  if (terms.length === 1 || terms[1].name === ':') {
    const [, bound, name] = /^(?:-webkit-)?(min-|max-)?(.*)$/s.exec(terms[0].name)!;
    const actual = featureOf(name, viewport);
    if (terms.length === 1) return actual === undefined ? undefined : ![0, 'none', 'no-preference'].includes(actual);
    return compare(actual, bound === 'min-' ? '>=' : bound === 'max-' ? '<=' : '=', valueOf(terms.slice(2), viewport));
  }
  // A range, such as `(400px <= width < 50em)`.
  const pieces = terms
    .map(({ text }) => text)
    .join(' ')
    .split(/([<>](?: =)?|=)/);
  const values = pieces.map((piece) => featureOf(piece.trim(), viewport) ?? valueOf(parseTerms(piece), viewport));
  const first = compare(values[0], pieces[1] ?? '', values[2]);
  return pieces.length === 5 && first === true ? compare(values[2], pieces[3], values[4]) : first;
}

export function matchesMedia(queries: string, viewport: Size): boolean {
  if (queries.trim() === '') return true;
  return splitTerms(parseTerms(queries), ',').some((terms) => {
    const test = (term: Term): Truth =>
      term.type === 'ident' ? term.name === 'all' || term.name === 'screen' : testFeature(term, viewport);
    const isNegated = terms[0]?.name === 'not';
    return evaluate(isNegated || terms[0]?.name === 'only' ? terms.slice(1) : terms, test) === !isNegated;
  });
}

export function supports(condition: string): boolean {
  const test = ({ name, terms, text }: Term): boolean => {
    if (name === 'selector') return parseSelectors(text.slice('selector('.length, -1)).length > 0;
    return name === '(' && terms[1]?.name === ':' && isValid(terms[0].name, textOf(terms.slice(2)));
  };
  return evaluate(parseTerms(condition), test) === true;
}
