// The filter functions of CSS Filter Effects, such as `blur(2px) sepia(1)`.
import type { ImageFilter } from 'canvaskit-wasm';
import type { Color } from '../../css/color.ts';
import { type CssValue, DEGREES, FACTORS, keywordOf, parseValues, quantityOf, type Units } from '../../css/values.ts';
import { sinCosOfDegrees } from '../../geometry/angles.ts';
import { type Own, skia } from '../../skia/load.ts';

export type FilterStep =
  | { kind: 'blur'; deviation: number }
  | { kind: 'shadow'; x: number; y: number; deviation: number; color: Color }
  /** Four rows of five, for red, green, blue and alpha. */
  | { kind: 'colors'; matrix: number[] }
  | { kind: 'url' };

const UNCHANGED = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const GRAY = [0.2126, 0.7152, 0.0722, 0.2126, 0.7152, 0.0722, 0.2126, 0.7152, 0.0722];
const LUMINANCE = [0.213, 0.715, 0.072, 0.213, 0.715, 0.072, 0.213, 0.715, 0.072];
const SEPIA = [0.393, 0.769, 0.189, 0.349, 0.686, 0.168, 0.272, 0.534, 0.131];
const HUE_SINE = [-0.213, -0.715, 0.928, 0.143, 0.14, -0.283, -0.787, 0.715, 0.072];

const mix = (from: number[], to: number[], share: number): number[] =>
  from.map((cell, index) => cell + (to[index] - cell) * share);

function colorMatrix(rgb: number[], offset = 0, opacity = 1): number[] {
  return [...[0, 3, 6].flatMap((row) => [...rgb.slice(row, row + 3), 0, offset]), 0, 0, 0, opacity, 0];
}

const linear = (slope: number, offset: number): number[] =>
  colorMatrix(
    UNCHANGED.map((cell) => cell * slope),
    offset,
  );

const COLOR_FUNCTIONS: Record<string, (amount: number) => number[]> = {
  brightness: (amount) => linear(amount, 0),
  contrast: (amount) => linear(amount, (1 - amount) / 2),
  grayscale: (amount) => colorMatrix(mix(UNCHANGED, GRAY, Math.min(amount, 1))),
  invert: (amount) => linear(1 - 2 * Math.min(amount, 1), Math.min(amount, 1)),
  opacity: (amount) => colorMatrix(UNCHANGED, 0, Math.min(amount, 1)),
  saturate: (amount) => colorMatrix(mix(LUMINANCE, UNCHANGED, amount)),
  sepia: (amount) => colorMatrix(mix(UNCHANGED, SEPIA, Math.min(amount, 1))),
};

type ColorParser = (css: string) => Color | undefined;

/** Undefined if the text is not valid. */
export function parseFilter(css: string, lengths: Units, parseColor: ColorParser): FilterStep[] | undefined {
  const values = parseValues(css);
  if (values.length === 1 && keywordOf(values[0]) === 'none') return [];
  const steps = values.map((value) => stepOf(value, lengths, parseColor));
  return steps.length > 0 && steps.every((step) => step !== undefined) ? steps : undefined;
}

function stepOf(
  { type, text: name, arguments: values }: CssValue,
  lengths: Units,
  parseColor: ColorParser,
): FilterStep | undefined {
  if (type === 'url') return { kind: 'url' };
  if (type !== 'function') return undefined;
  if (name === 'drop-shadow') return shadowOf(values, lengths, parseColor);
  const amountIn = (units: Units, absent: number): number =>
    values.length === 0 ? absent : values.length === 1 ? quantityOf(values[0], units) : NaN;
  if (name === 'blur') return amountIn(lengths, 0) >= 0 ? { kind: 'blur', deviation: amountIn(lengths, 0) } : undefined;
  if (name === 'hue-rotate' && Number.isFinite(amountIn(DEGREES, 0))) {
    const [sin, cos] = sinCosOfDegrees(amountIn(DEGREES, 0));
    const rgb = mix(LUMINANCE, UNCHANGED, cos).map((cell, index) => cell + sin * HUE_SINE[index]);
    return { kind: 'colors', matrix: colorMatrix(rgb) };
  }
  const amount = amountIn(FACTORS, 1);
  if (!Object.hasOwn(COLOR_FUNCTIONS, name) || !(amount >= 0)) return undefined;
  return { kind: 'colors', matrix: COLOR_FUNCTIONS[name](amount) };
}

function shadowOf(values: CssValue[], lengths: Units, parseColor: ColorParser): FilterStep | undefined {
  const colorValue = [values[0], values.at(-1)].find((value) => Number.isNaN(quantityOf(value, lengths)));
  const color = parseColor(colorValue?.source ?? 'currentcolor');
  const numbers = values.filter((value) => value !== colorValue).map((value) => quantityOf(value, lengths));
  const [x, y, deviation = 0] = numbers;
  const isValid = color !== undefined && numbers.length <= 3 && Number.isFinite(x + y) && deviation >= 0;
  return isValid ? { kind: 'shadow', x, y, deviation, color } : undefined;
}

export function skiaFilterOf(steps: readonly FilterStep[], own: Own): ImageFilter | null {
  const { ImageFilter, ColorFilter, TileMode } = skia();
  return steps.reduce<ImageFilter | null>((input, step) => {
    if (step.kind === 'url') return input;
    if (step.kind === 'blur') return own(ImageFilter.MakeBlur(step.deviation, step.deviation, TileMode.Decal, input));
    if (step.kind === 'shadow') {
      const { x, y, deviation, color } = step;
      return own(ImageFilter.MakeDropShadow(x, y, deviation, deviation, Float32Array.from(color.rgba), input));
    }
    const colors = own(ColorFilter.MakeMatrix(step.matrix));
    return colors === null ? input : own(ImageFilter.MakeColorFilter(colors, input));
  }, null);
}
