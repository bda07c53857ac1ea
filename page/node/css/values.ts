// Reads the CSS values that scripts hand to an API as strings, such as a font, a filter or a transform.
import { calc } from '@csstools/css-calc';
import {
  type ComponentValue,
  isFunctionNode,
  isTokenNode,
  isWhiteSpaceOrCommentNode,
  parseListOfComponentValues,
} from '@csstools/css-parser-algorithms';
import { isTokenDimension, isTokenNumeric, tokenize, TokenType } from '@csstools/css-tokenizer';

export interface CssValue {
  type: 'ident' | 'string' | 'url' | 'number' | 'function' | 'other';
  /** A name or a string without its escapes. For `other`, such as a comma, the same as `source`. */
  text: string;
  source: string;
  /** NaN unless the type is `number`. */
  number: number;
  /** In lower case. It is `%` for a percentage, and empty for a plain number. */
  unit: string;
  arguments: CssValue[];
}

/** How many of a quantity's base unit each of its units is. */
export type Units = Readonly<Record<string, number>>;

export const PIXELS: Units = { px: 1, in: 96, pc: 16, pt: 96 / 72, cm: 96 / 2.54, mm: 96 / 25.4, q: 96 / 101.6 };
export const DEGREES: Units = { deg: 1, grad: 0.9, rad: 180 / Math.PI, turn: 360 };
export const FACTORS: Units = { '': 1, '%': 0.01 };

const ROOT_FONT_SIZE = 16;
const TOKEN_TYPES: Partial<Record<TokenType, CssValue['type']>> = {
  [TokenType.Ident]: 'ident',
  [TokenType.String]: 'string',
  [TokenType.URL]: 'url',
};

/** All lengths. `ex` and `ch` are half an em, as CSS has them where no font says more. */
export function lengthUnits(em: number, { width, height }: { width: number; height: number }): Units {
  const [vw, vh] = [width / 100, height / 100];
  const [vmin, vmax] = [Math.min(vw, vh), Math.max(vw, vh)];
  return { ...PIXELS, em, rem: ROOT_FONT_SIZE, ex: em / 2, ch: em / 2, ic: em, vw, vh, vmin, vmax };
}

/** Without white space and comments. It is empty if the text is nested too deeply to read. */
export function parseNodes(css: string): ComponentValue[] {
  try {
    return parseListOfComponentValues(tokenize({ css })).filter((node) => !isWhiteSpaceOrCommentNode(node));
  } catch {
    return [];
  }
}

export function parseValues(css: string): CssValue[] {
  return parseNodes(css).map(valueOf);
}

function valueOf(node: ComponentValue): CssValue {
  const source = node.toString();
  const value: CssValue = { type: 'other', text: source, source, number: NaN, unit: '', arguments: [] };
  if (isFunctionNode(node)) {
    const inner = node.value.filter((child) => !isWhiteSpaceOrCommentNode(child)).map(valueOf);
    const text = node.getName().toLowerCase();
    if (text === 'url' && inner[0]?.type === 'string') return { ...value, type: 'url', text: inner[0].text };
    return { ...value, type: 'function', text, arguments: inner };
  }
  if (!isTokenNode(node)) return value;
  const token = node.value;
  if (isTokenNumeric(token)) {
    const unit = isTokenDimension(token) ? token[4].unit.toLowerCase() : token[0] === TokenType.Percentage ? '%' : '';
    return { ...value, type: 'number', number: token[4].value, unit };
  }
  const type = TOKEN_TYPES[token[0]];
  return type === undefined ? value : { ...value, type, text: (token[4] as { value: string }).value };
}

export function splitAtCommas(values: CssValue[]): CssValue[][] {
  const parts: CssValue[][] = [[]];
  for (const value of values) {
    if (value.source === ',') parts.push([]);
    else parts.at(-1)!.push(value);
  }
  return parts;
}

/** In lower case, and empty for a value that is no identifier. */
export function keywordOf(value: CssValue | undefined): string {
  return value?.type === 'ident' ? value.text.toLowerCase() : '';
}

/** A number, a dimension or a `calc()` in the base unit. NaN if it is something else. Zero needs no unit. */
export function quantityOf(value: CssValue | undefined, units: Units): number {
  if (value?.type === 'function') {
    const base = Object.keys(units)[0];
    const inBaseUnit = tokenize({ css: value.source }).map((token) => {
      const converted = isTokenNumeric(token) && token[0] !== TokenType.Number;
      return converted ? `${quantityOf(parseValues(token[1])[0], units)}${base}` : token[1];
    });
    const [result] = parseValues(calc(inBaseUnit.join('')));
    return result?.type === 'number' ? quantityOf(result, units) : NaN;
  }
  if (value?.type !== 'number') return NaN;
  if (Object.hasOwn(units, value.unit)) return value.number * units[value.unit];
  return value.number === 0 && value.unit === '' ? 0 : NaN;
}

/** With six significant digits, as browsers write numbers in CSS. */
export function serializeNumber(number: number): string {
  return String(Number(number.toPrecision(6)));
}

/** For a parser that an animation calls with the same few strings in every frame. */
export function remembering<Result>(parse: (css: string) => Result): (css: string) => Result {
  const results = new Map<string, Result>();
  return (css) => {
    if (!results.has(css)) {
      if (results.size === 1024) results.clear();
      results.set(css, parse(css));
    }
    return results.get(css) as Result;
  };
}
