// Reads the descriptors of an `@font-face` rule or a `FontFace`.
import { URL } from 'node:url';
import { type CssValue, DEGREES, keywordOf, parseValues, quantityOf, splitAtCommas } from '../../css/values.ts';
import type { Range, Settings } from '../files/font-file.ts';
import { familyOf, ITALIC_SLANT, STRETCHES, weightOf } from '../shorthand.ts';

export type Source = { url: string } | { local: string };

const FORMATS = /^(woff2?|truetype|opentype|collection)(-variations)?$/i;
const LAST_CODE_POINT = 0x10ffff;

/** Undefined if the text is not valid. Null stands for `auto` or `normal`, which leave the matter to the file. */
type Parser<Value> = (css: string) => Value | undefined;

function rangeOf(numbers: number[]): Range | undefined {
  const isValid = numbers.length >= 1 && numbers.length <= 2 && !numbers.some(Number.isNaN);
  return isValid ? [Math.min(...numbers), Math.max(...numbers)] : undefined;
}

function orKeyword<Value>(keyword: string, parse: (values: CssValue[]) => Value | undefined): Parser<Value | null> {
  return (css) => (css.trim().toLowerCase() === keyword ? null : parse(parseValues(css)));
}

function ratioOf(values: CssValue[]): number | undefined {
  const [{ unit = '', number = NaN } = {}] = values;
  return values.length === 1 && unit === '%' && number >= 0 ? number / 100 : undefined;
}

function slantsOf([style, ...angles]: CssValue[]): Range | undefined {
  const keyword = keywordOf(style);
  if (angles.length > 0) return keyword === 'oblique' ? rangeOf(angles.map((a) => quantityOf(a, DEGREES))) : undefined;
  if (keyword === 'normal') return [0, 0];
  return keyword === 'italic' || keyword === 'oblique' ? [ITALIC_SLANT, ITALIC_SLANT] : undefined;
}

function settingsOf(values: CssValue[]): Settings | undefined {
  const settings: Record<string, number> = {};
  for (const [tag, value, ...rest] of splitAtCommas(values)) {
    const number = value === undefined || keywordOf(value) === 'on' ? 1 : keywordOf(value) === 'off' ? 0 : value.number;
    if (tag?.type !== 'string' || !/^[ -~]{4}$/.test(tag.text) || Number.isNaN(number) || rest.length > 0) return;
    settings[tag.text] = number;
  }
  return settings;
}

function parseUnicodeRange(css: string): Range[] | undefined {
  const ranges = css.split(',').map((part): Range => {
    const [, first = '', last = first] = /^\s*u\+([\da-f?]{1,6})(?:-([\da-f]{1,6}))?\s*$/i.exec(part) ?? [];
    return [parseInt(first.replaceAll('?', '0'), 16), parseInt(last.replaceAll('?', 'f'), 16)];
  });
  return ranges.every(([first, last]) => first <= last && last <= LAST_CODE_POINT) ? ranges : undefined;
}

const oneOf =
  (pattern: RegExp): Parser<string> =>
  (css) =>
    pattern.exec(css.trim().toLowerCase())?.[0];

/** By their names in `FontFace`: the name in CSS, the initial text, and the parser. */
export const DESCRIPTORS = {
  style: ['font-style', 'normal', orKeyword('auto', slantsOf)],
  weight: ['font-weight', 'normal', orKeyword('auto', (values) => rangeOf(values.map(weightOf)))],
  stretch: [
    'font-stretch',
    'normal',
    orKeyword('auto', (values) => rangeOf(values.map((v) => STRETCHES.get(keywordOf(v)) ?? quantityOf(v, { '%': 1 })))),
  ],
  unicodeRange: ['unicode-range', 'U+0-10FFFF', parseUnicodeRange],
  variant: ['font-variant', 'normal', oneOf(/^(normal|small-caps)$/)],
  featureSettings: ['font-feature-settings', 'normal', orKeyword('normal', settingsOf)],
  variationSettings: ['font-variation-settings', 'normal', orKeyword('normal', settingsOf)],
  display: ['font-display', 'auto', oneOf(/^(auto|block|swap|fallback|optional)$/)],
  ascentOverride: ['ascent-override', 'normal', orKeyword('normal', ratioOf)],
  descentOverride: ['descent-override', 'normal', orKeyword('normal', ratioOf)],
  lineGapOverride: ['line-gap-override', 'normal', orKeyword('normal', ratioOf)],
  sizeAdjust: ['size-adjust', '100%', (css: string) => ratioOf(parseValues(css))],
} as const;

export type DescriptorName = keyof typeof DESCRIPTORS;
export type Descriptors = { [Name in DescriptorName]?: ReturnType<(typeof DESCRIPTORS)[Name][2]> };

export const DESCRIPTOR_NAMES = Object.keys(DESCRIPTORS) as DescriptorName[];

export function serializeUnicodeRange(ranges: Range[]): string {
  const hex = (codePoint: number): string => codePoint.toString(16).toUpperCase();
  return ranges.map(([first, last]) => `U+${hex(first)}${first === last ? '' : `-${hex(last)}`}`).join(', ');
}

/** The `src` descriptor, without the formats that no current browser reads. Undefined if no part of it is valid. */
export function parseSources(css: string, baseUrl: string): Source[] | undefined {
  const parts = splitAtCommas(parseValues(css)).filter(([first]) => first?.type === 'url' || first?.text === 'local');
  if (parts.length === 0) return undefined;
  return parts.flatMap(([source, ...hints]): Source[] => {
    if (source.type !== 'url') return [{ local: familyOf(source.arguments)?.name ?? '' }];
    const format = hints.find(({ text }) => text === 'format')?.arguments[0]?.text ?? 'truetype';
    if (!FORMATS.test(format) || !URL.canParse(source.text, baseUrl)) return [];
    const url = new URL(source.text, baseUrl);
    return url.pathname.endsWith('.eot') ? [] : [{ url: url.href }];
  });
}
