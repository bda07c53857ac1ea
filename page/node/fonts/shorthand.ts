// Reads and writes CSS's `font` shorthand.
import {
  type CssValue,
  DEGREES,
  keywordOf,
  lengthUnits,
  parseValues,
  PIXELS,
  quantityOf,
  remembering,
  serializeNumber,
  splitAtCommas,
  type Units,
} from '../css/values.ts';

export interface Family {
  readonly name: string;
  readonly isGeneric: boolean;
}

export interface FontDescription {
  /** In pixels. */
  readonly size: number;
  readonly weight: number;
  /** A key of `STRETCHES`. */
  readonly stretch: string;
  /** In degrees. */
  readonly slant: number;
  /** A value of `font-variant-caps`. */
  readonly caps: string;
  readonly families: readonly Family[];
}

/** What relative sizes refer to. */
export interface FontContext {
  parentSize(): number;
  readonly viewport: { readonly width: number; readonly height: number };
}

export const ITALIC_SLANT = 14;

export const DEFAULT_FONT: FontDescription = {
  ...{ size: 10, weight: 400, stretch: 'normal', slant: 0, caps: 'normal' },
  families: [{ name: 'sans-serif', isGeneric: true }],
};

/** In percent. */
export const STRETCHES = new Map(
  Object.entries({
    ...{ 'ultra-condensed': 50, 'extra-condensed': 62.5, condensed: 75, 'semi-condensed': 87.5, normal: 100 },
    ...{ 'semi-expanded': 112.5, expanded: 125, 'extra-expanded': 150, 'ultra-expanded': 200 },
  }),
);

const WEIGHTS = new Map(Object.entries({ normal: 400, bold: 700, bolder: 700, lighter: 100 }));
const SIZES = new Map(
  Object.entries({
    ...{ 'xx-small': 9, 'x-small': 10, small: 13, medium: 16 },
    ...{ large: 18, 'x-large': 24, 'xx-large': 32, 'xxx-large': 48 },
  }),
);
const RELATIVE_SIZES = new Map(Object.entries({ larger: 1.2, smaller: 1 / 1.2 }));
const GENERIC_FAMILIES = ['serif', 'sans-serif', 'monospace', 'cursive', 'fantasy', 'system-ui', 'math'];
const SYSTEM_FONTS = ['caption', 'icon', 'menu', 'message-box', 'small-caption', 'status-bar'];
const RESERVED_NAMES = ['inherit', 'initial', 'unset', 'revert', 'revert-layer', 'default'];
const MAX_FONT_SIZE = 10000;

const valuesOf = remembering(parseValues);

/** Undefined if the text is not valid. */
export function parseFont(css: string, context: FontContext): FontDescription | undefined {
  const values = [...valuesOf(css)];
  if (values.length === 1 && SYSTEM_FONTS.includes(keywordOf(values[0]))) return parseFont('16px Arial', context);
  const style = takeStyle(values);
  const size = sizeOf(values.shift(), context);
  if (values[0]?.source === '/') {
    const [, lineHeight] = values.splice(0, 2);
    const units: Units = { ...lengthUnits(size, context.viewport), '': 1, '%': 1 };
    if (keywordOf(lineHeight) !== 'normal' && !(quantityOf(lineHeight, units) >= 0)) return undefined;
  }
  const families = splitAtCommas(values).map(familyOf);
  if (!(size >= 0) || !families.every((family) => family !== undefined)) return undefined;
  return { ...DEFAULT_FONT, ...style, size: Math.min(size, MAX_FONT_SIZE), families };
}

/** Takes what stands before the size off the front of `values`. Each property may come once, in any order. */
function takeStyle(values: CssValue[]): Partial<FontDescription> {
  const style: { slant?: number; caps?: string; weight?: number; stretch?: string } = {};
  for (let count = 0; count < 4; count++) {
    const keyword = keywordOf(values[0]);
    const weight = weightOf(values[0]);
    if (keyword === 'normal') values.shift();
    else if ((keyword === 'italic' || keyword === 'oblique') && style.slant === undefined) {
      values.shift();
      const hasAngle = keyword === 'oblique' && Math.abs(quantityOf(values[0], DEGREES)) <= 90;
      style.slant = hasAngle ? quantityOf(values.shift(), DEGREES) : ITALIC_SLANT;
    } else if (keyword === 'small-caps' && style.caps === undefined) style.caps = keywordOf(values.shift());
    else if (STRETCHES.has(keyword) && style.stretch === undefined) style.stretch = keywordOf(values.shift());
    else if (!Number.isNaN(weight) && style.weight === undefined) {
      values.shift();
      style.weight = weight;
    } else break;
  }
  return style;
}

/** NaN if it is no weight. */
export function weightOf(value: CssValue | undefined): number {
  const weight = WEIGHTS.get(keywordOf(value)) ?? quantityOf(value, { '': 1 });
  return weight >= 1 && weight <= 1000 ? weight : NaN;
}

function sizeOf(value: CssValue | undefined, context: FontContext): number {
  if (value?.type === 'number' && Object.hasOwn(PIXELS, value.unit)) return quantityOf(value, PIXELS);
  const keyword = keywordOf(value);
  const em = context.parentSize();
  if (keyword !== '') return SIZES.get(keyword) ?? em * (RELATIVE_SIZES.get(keyword) ?? NaN);
  return quantityOf(value, { ...lengthUnits(em, context.viewport), '%': em / 100 });
}

export function familyOf(words: CssValue[]): Family | undefined {
  if (words.length === 1 && words[0].type === 'string') return { name: words[0].text, isGeneric: false };
  if (words.length === 0 || words.some(({ type }) => type !== 'ident')) return undefined;
  const name = words.map(({ text }) => text).join(' ');
  if (RESERVED_NAMES.includes(name.toLowerCase())) return undefined;
  const isGeneric = GENERIC_FAMILIES.includes(name.toLowerCase());
  return { name: isGeneric ? name.toLowerCase() : name, isGeneric };
}

export function serializeFamily({ name, isGeneric }: Family): string {
  const isKeyword = [...GENERIC_FAMILIES, ...RESERVED_NAMES].includes(name.toLowerCase());
  const isIdentifier = /^-?[a-z_\u0080-\uffff][\w\u0080-\uffff-]*$/i.test(name);
  return isGeneric || (isIdentifier && !isKeyword) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`;
}

/** As the `font` attribute of Chromium's 2D context gives it. */
export function serializeFont({ slant, weight, caps, size, families }: FontDescription): string {
  return [
    ...(slant === ITALIC_SLANT ? ['italic'] : []),
    ...(weight === 400 ? [] : [weight === 700 ? 'bold' : Math.trunc(weight)]),
    ...(caps === 'small-caps' ? [caps] : []),
    `${serializeNumber(size)}px`,
    families.map(serializeFamily).join(', '),
  ].join(' ');
}
