// An element's computed values. Each is worked out when it is first asked for, from the declaration that won.
import { serializeNumber } from '../../css/values.ts';
import { PROPERTIES } from '../css/properties.ts';
import { DEFAULT_FONT_SIZE, type Quantity, quantityOf, type Size, type UnitContext } from '../css/quantities.ts';
import { expand, hasVariable, longhandsOf } from '../css/shorthands.ts';
import { type Declaration, parseTerms, type Term, textOf } from '../css/syntax.ts';
import type { Registration } from './rule-set.ts';

/** A longhand's value, or the declaration that gives it once its variables are known. */
export type Specified = string | Declaration;

export interface FontMetrics {
  readonly ascent: number;
  readonly descent: number;
  readonly lineGap: number;
  readonly xHeight: number;
}

export interface StyleContext {
  readonly viewport: Size;
  registrationOf(name: string): Registration | undefined;
  metricsOf(font: string): FontMetrics;
  widthOf(font: string, text: string): number;
}

const FONT_SIZES: Record<string, number> = {
  'xx-small': 9,
  'x-small': 10,
  small: 13,
  medium: 16,
  large: 18,
  'x-large': 24,
  'xx-large': 32,
  'xxx-large': 48,
};
const BORDER_WIDTHS: Record<string, number> = { thin: 1, medium: 3, thick: 5 };
const MONOSPACE_SCALE = 13 / 16;
/** Variables that each use the last several times grow without bound. */
const LONGEST_VALUE = 100_000;

export class Style implements UnitContext {
  /** Declarations that might apply, under conditions that we cannot judge, by their longhands. */
  readonly undecided = new Map<string, string>();
  /** The vertical margins that are still the browser's own. Quirks mode drops some of them. */
  readonly defaultMargins: string[] = [];
  readonly #context: StyleContext;
  readonly #specified: Map<string, Specified>;
  readonly #values = new Map<string, string | undefined>();
  readonly #computed = new Map<string, string>();
  readonly #quantities = new Map<string, Quantity | undefined>();
  #fontSize: { pixels: number; followsDefault: boolean } | undefined;
  #font: string | undefined;
  #display: string | undefined;

  constructor(
    context: StyleContext,
    readonly parent: Style | undefined,
    specified = new Map<string, Specified>(),
  ) {
    this.#context = context;
    this.#specified = specified;
  }

  get viewport(): Size {
    return this.#context.viewport;
  }

  /** A box that has no element, such as the one around text between blocks. */
  anonymous(display: string): Style {
    return new Style(this.#context, this, new Map([['display', display]]));
  }

  isSpecified(name: string): boolean {
    return this.#specified.has(name);
  }

  /** With variables replaced, but units as they were written. It is empty if there is none. */
  get(name: string): string {
    const known = this.#computed.get(name);
    if (known !== undefined) return known;
    const owner = this.#ownerOf(name);
    const initial = PROPERTIES.get(name)?.initial ?? this.#context.registrationOf(name)?.initial ?? '';
    const value = (owner === undefined ? undefined : owner.#own(name)) ?? initial;
    this.#computed.set(name, value);
    return value;
  }

  /** Undefined for a keyword. An inherited `em` is that of the element that declared it. */
  quantity(name: string): Quantity | undefined {
    if (!this.#quantities.has(name)) {
      const value = this.get(name);
      const isKeyword = /^[a-z][a-z-]*$/.test(value);
      this.#quantities.set(
        name,
        isKeyword ? undefined : value === '0px' ? ZERO : quantityOf(parseTerms(value)[0], this.#ownerOf(name) ?? this),
      );
    }
    return this.#quantities.get(name);
  }

  /** In pixels. It is undefined for a keyword, and for a percentage of nothing. */
  length(name: string, base: number | undefined): number | undefined {
    const quantity = this.quantity(name);
    return quantity === undefined || (quantity.hasPercentage && base === undefined)
      ? undefined
      : snap(quantity.at(base ?? 0));
  }

  number(name: string): number {
    return this.quantity(name)?.at(1) ?? 0;
  }

  borderWidth(side: string): number {
    if (/^(none|hidden)$/.test(this.get(`border-${side}-style`))) return 0;
    const width = BORDER_WIDTHS[this.get(`border-${side}-width`)] ?? this.number(`border-${side}-width`);
    return width > 0 ? Math.max(1, Math.floor(width)) : 0;
  }

  get isOutOfFlow(): boolean {
    const position = this.get('position');
    return position === 'absolute' || position === 'fixed';
  }

  /** The root, floats, boxes out of flow and the items of a flex or grid container are always blocks. */
  get display(): string {
    if (this.#display !== undefined) return this.#display;
    const display = this.get('display');
    let container = this.parent;
    while (container?.display === 'contents') container = container.parent;
    const isBlock =
      container === undefined ||
      /flex|grid/.test(container.display) ||
      this.isOutOfFlow ||
      this.get('float') !== 'none';
    return (this.#display = isBlock ? display.replace(/^(inline|table-.*)$/, 'block').replace('inline-', '') : display);
  }

  /** Beside an axis that scrolls, the other cannot be visible. */
  overflow(axis: 'x' | 'y'): string {
    const own = this.get(`overflow-${axis}`);
    if (/visible|clip/.test(this.get(axis === 'x' ? 'overflow-y' : 'overflow-x'))) return own;
    return own === 'visible' ? 'auto' : own === 'clip' ? 'hidden' : own;
  }

  get fontSize(): number {
    const { pixels, followsDefault } = this.#sizeOfFont();
    return followsDefault && this.get('font-family') === 'monospace' ? pixels * MONOSPACE_SCALE : pixels;
  }

  get fontWeight(): number {
    const value = this.#own('font-weight');
    const outer = this.parent?.fontWeight ?? 400;
    if (value === undefined || value === 'inherit') return outer;
    if (value === 'bolder') return outer < 350 ? 400 : outer < 550 ? 700 : 900;
    if (value === 'lighter') return outer < 550 ? 100 : outer < 750 ? 400 : 700;
    return value === 'bold' ? 700 : this.number('font-weight') || 400;
  }

  /** As a 2D canvas takes it. */
  get font(): string {
    const caps = this.get('font-variant') === 'small-caps' ? 'small-caps ' : '';
    const slant = this.get('font-style') === 'normal' ? '' : 'italic ';
    return (this.#font ??= `${slant}${caps}${this.fontWeight} ${serializeNumber(this.fontSize)}px ${this.get('font-family')}`);
  }

  /** Undefined for `normal`. */
  get lineHeight(): number | undefined {
    const quantity = this.quantity('line-height');
    if (quantity === undefined) return undefined;
    return snap(
      quantity.kind === 'number' ? quantity.at(0) * this.fontSize : quantity.at(this.#ownerOf('line-height')!.fontSize),
    );
  }

  fontUnit(unit: string): number {
    if (unit.startsWith('r')) return this.parent?.fontUnit(unit) ?? this.fontUnit(unit.slice(1));
    if (unit === 'em') return this.fontSize;
    if (unit === 'ch') return this.#context.widthOf(this.font, '0');
    const { ascent, descent, lineGap, xHeight } = this.#context.metricsOf(this.font);
    if (unit === 'ex') return xHeight;
    return (/lh/.test(this.get('line-height')) ? undefined : this.lineHeight) ?? ascent + descent + lineGap;
  }

  /** A size that stems from `medium` is smaller in the monospace font. */
  #sizeOfFont(): { pixels: number; followsDefault: boolean } {
    if (this.#fontSize !== undefined) return this.#fontSize;
    const { parent, viewport } = this;
    const outer = parent === undefined ? { pixels: DEFAULT_FONT_SIZE, followsDefault: true } : parent.#sizeOfFont();
    const value = this.#own('font-size');
    if (value === undefined || value === 'inherit') return (this.#fontSize = outer);
    if (value in FONT_SIZES) return (this.#fontSize = { pixels: FONT_SIZES[value], followsDefault: true });
    const fontUnit = (unit: string): number =>
      unit === 'em' ? outer.pixels : (parent ?? new Style(this.#context, undefined)).fontUnit(unit);
    const stepped = value === 'smaller' ? outer.pixels / 1.2 : outer.pixels * 1.2;
    const pixels = quantityOf(parseTerms(value)[0], { viewport, fontUnit })?.at(outer.pixels) ?? stepped;
    return (this.#fontSize = { pixels, followsDefault: outer.followsDefault && /(\dem|%|er)$/.test(value) });
  }

  /** The style that declares the value, or undefined if it is the initial one. */
  #ownerOf(name: string): Style | undefined {
    const own = this.#own(name);
    if (own !== undefined && own !== 'inherit') return this;
    const isInherited =
      PROPERTIES.get(name)?.isInherited ??
      (name.startsWith('--') && this.#context.registrationOf(name)?.isInherited !== false);
    return this.parent !== undefined && (own === 'inherit' || isInherited) ? this.parent.#ownerOf(name) : undefined;
  }

  #own(name: string): string | undefined {
    const specified = this.#specified.get(name);
    if (specified === undefined) return undefined;
    if (this.#values.has(name)) return this.#values.get(name);
    // A variable that refers to itself has no value.
    this.#values.set(name, name.startsWith('--') ? '' : undefined);
    let value = typeof specified === 'string' ? specified : this.#substituted(name, specified);
    if (value === 'initial') value = PROPERTIES.get(name)?.initial ?? this.#context.registrationOf(name)?.initial ?? '';
    if (value === 'unset' || value?.startsWith('revert')) value = undefined;
    this.#values.set(name, value);
    return value;
  }

  #substituted(longhand: string, { name, value }: Declaration): string | undefined {
    const text = this.#withVariables(parseTerms(value));
    if (name.startsWith('--')) return text ?? '';
    return text === undefined ? undefined : expand(name, text)?.[longhandsOf(name).indexOf(longhand)];
  }

  #withVariables(terms: Term[]): string | undefined {
    const replaced: Term[] = [];
    for (const term of terms) {
      const text = this.#termWithVariables(term);
      if (text === undefined || text.length > LONGEST_VALUE) return undefined;
      replaced.push({ ...term, text });
    }
    return textOf(replaced);
  }

  #termWithVariables({ type, name, text, terms }: Term): string | undefined {
    if (terms.length === 0 || !hasVariable(text)) return text;
    if (name === 'var')
      return this.get(terms[0].text) || (terms.length > 1 ? this.#withVariables(terms.slice(2)) : undefined);
    const inner = this.#withVariables(terms);
    return inner === undefined
      ? undefined
      : `${name}${type === 'function' ? '(' : ''}${inner}${name === '[' ? ']' : ')'}`;
  }
}

const ZERO: Quantity = { kind: 'length', hasPercentage: false, at: () => 0 };

/** Chromium lays out in whole 64ths of a pixel, and cuts off the rest of a 32-bit float. */
export function snap(pixels: number): number {
  return Math.trunc(Math.fround(Math.max(-(2 ** 25), Math.min(pixels, 2 ** 25))) * 64) / 64 + 0;
}
