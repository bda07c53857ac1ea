// The ways to look at a framebuffer: each turns its buffers into colours, and has a legend.
import type { Picture, PixelValues, Texels } from '../../../rasterizer/trace.ts';
import type { Bitmap } from '../../../support/html/bitmap.ts';
import {
  bitmapOf,
  colorsOf,
  NON_FINITE,
  type Range,
  rangeIn,
  type Rgb,
  UNTOUCHED,
  withNonFinite,
} from '../../debug/value-picture.ts';
import { number } from '../../history/wording.ts';
import type { ViewState } from '../view-state.ts';
import type { StepSnapshot } from '../worker/engine.ts';

export interface View extends Pick<Colouring, 'ranges'> {
  image: Bitmap;
  legend: [color: Rgb, meaning: string][];
  /** Why there is nothing to see. */
  lack: string | null;
}

interface Colouring {
  colorAt(pixel: number): Rgb;
  legend?: View['legend'];
  /** Of a view of numbers: the values that are shown as black and as white, and the lowest and the highest that there are. */
  ranges?: { shown: Range; fitting(): Range };
}

const BLACK = [0, 0, 0];
const PASSED = [98, 212, 147];
const FAILED = [255, 96, 96];
/** From 0 layers up. */
const HEAT = [
  BLACK,
  [40, 62, 150],
  [32, 150, 160],
  [110, 200, 80],
  [245, 215, 60],
  [245, 140, 40],
  [225, 55, 50],
  [255, 255, 255],
];
const MOST_IN_LEGEND = 8;

const grey = (level: number): Rgb => [level, level, level];

/** Perspective crowds depths near 1, so the range of what was drawn is stretched over the greys. */
function depthColouring(depth: Float32Array): Colouring {
  const drawn = depth.filter((value) => value < 1);
  const near = drawn.reduce((a, b) => Math.min(a, b), 1);
  const far = drawn.reduce((a, b) => Math.max(a, b), 0);
  const shade = (value: number): Rgb => grey(far > near ? 255 - (195 * (value - near)) / (far - near) : 255);
  const ends = drawn.length === 0 ? [] : [...new Set([near, far])];
  return {
    colorAt: (pixel) => (depth[pixel] < 1 ? shade(depth[pixel]) : UNTOUCHED),
    legend: [...ends.map((value): [Rgb, string] => [shade(value), number(value)]), [UNTOUCHED, '1']],
  };
}

function stencilColouring(stencil: Uint8Array): Colouring {
  const shade = (value: number): Rgb =>
    value === 0 ? BLACK : [97, 173, 59].map((step) => 70 + ((value * step) % 186));
  const values = [...new Set(stencil)].sort((a, b) => a - b).slice(0, MOST_IN_LEGEND);
  return { colorAt: (pixel) => shade(stencil[pixel]), legend: values.map((value) => [shade(value), `${value}`]) };
}

function numberColouring(texels: Texels | PixelValues, range: Range | null, only?: number): Colouring {
  const fitting = (): Range => (only === undefined ? rangeIn(texels) : rangeIn(texels, only, only + 1));
  const shown = range ?? texels.range ?? fitting();
  const legend: View['legend'] = texels.values.every(Number.isFinite) ? [] : [[NON_FINITE, 'NaN or infinite']];
  if ('reached' in texels) legend.push([UNTOUCHED, 'did not run the line']);
  return { colorAt: colorsOf(texels, shown, only), legend, ranges: { shown, fitting } };
}

/** The draw buffer on view. */
export const colorOf = ({ colors }: Picture, buffer: number): Texels | undefined =>
  colors.at(buffer) ?? colors.find((one) => one !== null) ?? undefined;

function colouringOf(
  { overdraw, added }: StepSnapshot,
  picture: Picture,
  values: PixelValues | string | null,
  { view, buffer, range }: ViewState,
): Colouring | string {
  const color = colorOf(picture, buffer);
  const rgbAt = color === undefined ? (): Rgb => BLACK : colorsOf(color, color.range ?? rangeIn(color));
  if (typeof values === 'string') return values;
  switch (view) {
    case 'colour':
    case 'alpha':
      if (color === undefined) return 'No colour buffer is drawn to. Try the depth.';
      return numberColouring(color, range, view === 'alpha' ? 3 : undefined);
    case 'variable':
      return numberColouring(values!, range);
    case 'nans':
      return { colorAt: withNonFinite(rgbAt, values), legend: [[NON_FINITE, 'the shader had a NaN or an infinity']] };
    case 'depth':
      return picture.depth === null ? 'This framebuffer has no depth buffer.' : depthColouring(picture.depth);
    case 'stencil':
      return picture.stencil === null ? 'This framebuffer has no stencil buffer.' : stencilColouring(picture.stencil);
    case 'overdraw': {
      const layers = (pixel: number): number => Math.ceil((overdraw?.covered[pixel] ?? 0) / picture.target.samples);
      return {
        colorAt: (pixel) => HEAT[Math.min(layers(pixel), HEAT.length - 1)],
        legend: HEAT.map((heat, count) => [heat, count === HEAT.length - 1 ? `${count}+ layers` : `${count}`]),
      };
    }
    case 'draw':
      return {
        colorAt: (pixel) =>
          added === null || added.covered[pixel] === 0
            ? rgbAt(pixel).map((level) => level / 3)
            : added.passed[pixel] > 0
              ? PASSED
              : FAILED,
        legend: [
          [PASSED, 'passed'],
          [FAILED, 'dropped'],
        ],
      };
  }
}

function viewFrom(colouring: Colouring | string, { width, height }: Pick<Texels, 'width' | 'height'>): View {
  if (typeof colouring === 'string')
    return { image: bitmapOf(width, height, () => BLACK), legend: [], lack: colouring };
  const { colorAt, legend = [], ranges } = colouring;
  return { image: bitmapOf(width, height, colorAt), legend, ranges, lack: null };
}

export function viewOf(
  shown: StepSnapshot,
  picture: Picture,
  values: PixelValues | string | null,
  viewState: ViewState,
): View {
  return viewFrom(colouringOf(shown, picture, values, viewState), picture.target);
}

export function viewOfTexture(texels: Texels, { view, range }: ViewState): View {
  return viewFrom(numberColouring(texels, range, view === 'alpha' ? 3 : undefined), texels);
}
