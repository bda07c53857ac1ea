// The ways to look at a framebuffer: each turns its buffers into colours, and has a legend.
import type { Picture } from '../../../rasterizer/trace.ts';
import type { Bitmap } from '../../../support/html/bitmap.ts';
import { number } from '../../wording.ts';
import type { StepSnapshot } from '../engine.ts';
import type { ViewState } from '../view-state.ts';

type Rgb = readonly number[];

export interface View {
  image: Bitmap;
  legend: [color: Rgb, meaning: string][];
  /** Why there is nothing to see. */
  lack: string | null;
}

interface Colouring {
  colorAt(pixel: number): Rgb;
  legend?: View['legend'];
}

const BLACK = [0, 0, 0];
const UNTOUCHED = [18, 24, 48];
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

function colouringOf(
  { overdraw, added }: StepSnapshot,
  picture: Picture,
  { view, buffer }: ViewState,
): Colouring | string {
  const color = picture.colors.at(buffer) ?? picture.colors.find((one) => one !== null);
  const rgbAt = (pixel: number): Rgb =>
    color ? [color[4 * pixel], color[4 * pixel + 1], color[4 * pixel + 2]] : BLACK;
  switch (view) {
    case 'colour':
    case 'alpha':
      if (color === undefined) return 'No colour buffer is drawn to. Try the depth.';
      return { colorAt: view === 'colour' ? rgbAt : (pixel) => grey(color[4 * pixel + 3]) };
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

export function viewOf(shown: StepSnapshot, picture: Picture, viewState: ViewState): View {
  const { width, height } = picture.target;
  const colouring = colouringOf(shown, picture, viewState);
  const data = new Uint8ClampedArray(4 * width * height);
  for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 255;
  const isLacking = typeof colouring === 'string';
  for (let pixel = 0; !isLacking && pixel < width * height; pixel++) {
    const color = colouring.colorAt(pixel);
    for (let i = 0; i < 3; i++) data[4 * pixel + i] = color[i];
  }
  const image = { width, height, data };
  return isLacking ? { image, legend: [], lack: colouring } : { image, legend: colouring.legend ?? [], lack: null };
}
