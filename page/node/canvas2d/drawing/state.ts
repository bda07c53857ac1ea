// HTML's "drawing state". It never changes once made, so `save` and a waiting command just keep hold of it.
import { BLACK, type Color, TRANSPARENT } from '../../css/color.ts';
import { DEFAULT_FONT, type FontDescription } from '../../fonts/shorthand.ts';
import { type Affine, IDENTITY } from '../../geometry/affine.ts';
import type { FilterStep } from './filter.ts';
import type { Commands } from './outline.ts';
import type { Gradient, Pattern } from './shaders.ts';

/** One call of `clip`, on top of the earlier ones. */
export interface Clip {
  readonly outer: Clip | undefined;
  readonly depth: number;
  /** In the canvas's pixels. */
  readonly commands: Commands;
  readonly rule: CanvasFillRule;
}

/** A gradient or a pattern may change after it is set. `source` is the page's object. */
export type Style = Color | { readonly source: object; current(): Gradient | Pattern };

/** Each `globalCompositeOperation`, with Skia's name for it. */
export const BLEND_MODES = {
  'source-over': 'SrcOver',
  'source-in': 'SrcIn',
  'source-out': 'SrcOut',
  'source-atop': 'SrcATop',
  'destination-over': 'DstOver',
  'destination-in': 'DstIn',
  'destination-out': 'DstOut',
  'destination-atop': 'DstATop',
  lighter: 'Plus',
  copy: 'Src',
  xor: 'Xor',
  clear: 'Clear',
  multiply: 'Multiply',
  screen: 'Screen',
  overlay: 'Overlay',
  darken: 'Darken',
  lighten: 'Lighten',
  'color-dodge': 'ColorDodge',
  'color-burn': 'ColorBurn',
  'hard-light': 'HardLight',
  'soft-light': 'SoftLight',
  difference: 'Difference',
  exclusion: 'Exclusion',
  hue: 'Hue',
  saturation: 'Saturation',
  color: 'Color',
  luminosity: 'Luminosity',
} as const;

/** The attributes that take one of a few words. The first is the default. */
export const KEYWORDS = {
  globalCompositeOperation: Object.keys(BLEND_MODES) as (keyof typeof BLEND_MODES)[],
  lineCap: ['butt', 'round', 'square'],
  lineJoin: ['miter', 'round', 'bevel'],
  imageSmoothingQuality: ['low', 'medium', 'high'],
  textAlign: ['start', 'end', 'left', 'right', 'center'],
  textBaseline: ['alphabetic', 'top', 'hanging', 'middle', 'ideographic', 'bottom'],
  direction: ['inherit', 'ltr', 'rtl'],
  fontKerning: ['auto', 'normal', 'none'],
  textRendering: ['auto', 'optimizeSpeed', 'optimizeLegibility', 'geometricPrecision'],
} as const;

/** The attributes that take a finite number: the default, and which numbers are valid. */
export const NUMBERS = {
  globalAlpha: [1, (value) => value >= 0 && value <= 1],
  lineWidth: [1, (value) => value > 0],
  miterLimit: [10, (value) => value > 0],
  lineDashOffset: [0, () => true],
  shadowOffsetX: [0, () => true],
  shadowOffsetY: [0, () => true],
  shadowBlur: [0, (value) => value >= 0],
} satisfies Record<string, [number, (value: number) => boolean]>;

type Keywords = { readonly [Name in keyof typeof KEYWORDS]: (typeof KEYWORDS)[Name][number] };
type Numbers = Readonly<Record<keyof typeof NUMBERS, number>>;

export interface State extends Keywords, Numbers {
  readonly transform: Affine;
  readonly clip: Clip | undefined;
  readonly fillStyle: Style;
  readonly strokeStyle: Style;
  readonly shadowColor: Color;
  readonly lineDash: readonly number[];
  readonly imageSmoothingEnabled: boolean;
  readonly filter: { readonly text: string; readonly steps: readonly FilterStep[] };
  readonly font: FontDescription;
  /** CSS lengths, which may be relative to the font. */
  readonly letterSpacing: string;
  readonly wordSpacing: string;
  readonly lang: string;
}

function firstOfEach(table: Record<string, readonly unknown[]>): unknown {
  return Object.fromEntries(Object.entries(table).map(([name, [first]]) => [name, first]));
}

export const DEFAULT_STATE: State = {
  ...(firstOfEach({ ...KEYWORDS, ...NUMBERS }) as Keywords & Numbers),
  transform: IDENTITY,
  clip: undefined,
  fillStyle: BLACK,
  strokeStyle: BLACK,
  shadowColor: TRANSPARENT,
  lineDash: [],
  imageSmoothingEnabled: true,
  filter: { text: 'none', steps: [] },
  font: DEFAULT_FONT,
  letterSpacing: '0px',
  wordSpacing: '0px',
  lang: 'inherit',
};
