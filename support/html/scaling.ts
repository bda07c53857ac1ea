// Puts premultiplied pictures on the screen, enlarged or reduced, over a background.
import type { Bitmap, Point, Size } from './bitmap.ts';

/** The grey behind a pixel of the screen. */
export type Background = (x: number, y: number) => number;

export const BACKGROUNDS: Record<string, Background> = {
  checks: (x, y) => ((x ^ y) & 8 ? 187 : 238),
  white: () => 255,
  black: () => 0,
};

/** A picture that is ready to be shown. */
export interface Layer extends Bitmap {
  /** The checks, unless another is given. */
  background?: Background;
  /** Whether each bright pixel must stay in sight when the picture is reduced. */
  isDifference?: boolean;
}

/** A rectangle of pixels. Its right and top sides lie just outside it. */
type Block = [left: number, right: number, bottom: number, top: number];
type Combine = (source: Bitmap, block: Block, target: Uint8ClampedArray, to: number) => void;

const average: Combine = ({ width, data }, [left, right, bottom, top], target, to) => {
  for (let channel = 0; channel < 4; channel++) {
    let sum = 0;
    for (let y = bottom; y < top; y++) for (let x = left; x < right; x++) sum += data[(y * width + x) * 4 + channel];
    target[to + channel] = sum / ((right - left) * (top - bottom));
  }
};

/** Among black pixels, a transparent one wins. */
const brightest: Combine = ({ width, data }, [left, right, bottom, top], target, to) => {
  let [best, bestRank] = [0, -Infinity];
  for (let y = bottom; y < top; y++) {
    for (let at = (y * width + left) * 4; at < (y * width + right) * 4; at += 4) {
      const rank = Math.max(data[at], data[at + 1], data[at + 2]) * 256 - data[at + 3];
      if (rank > bestRank) [best, bestRank] = [at, rank];
    }
  }
  target.set(data.subarray(best, best + 4), to);
};

function resample(source: Layer, width: number, height: number, blockOf: (x: number, y: number) => Block): Layer {
  const combine = source.isDifference ? brightest : average;
  const data = new Uint8ClampedArray(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) combine(source, blockOf(x, y), data, (y * width + x) * 4);
  }
  return { ...source, width, height, data };
}

export function scaledSize({ width, height }: Size, scale: number): Size {
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

/** A browser's own scaling would skip pixels, or fade them. Here each counts, and a difference grows to three by three. */
function reduce(layer: Layer, scale: number): Layer {
  const { width, height } = scaledSize(layer, scale);
  const column = (x: number): number => Math.floor((x * layer.width) / width);
  const row = (y: number): number => Math.floor((y * layer.height) / height);
  const small = resample(layer, width, height, (x, y) => [column(x), column(x + 1), row(y), row(y + 1)]);
  if (!layer.isDifference) return small;
  return resample(small, width, height, (x, y) => [
    Math.max(0, x - 1),
    Math.min(width, x + 2),
    Math.max(0, y - 1),
    Math.min(height, y + 2),
  ]);
}

/** Dragging a picture draws it again and again at one scale. */
const lastReduced = new WeakMap<Layer, { scale: number; reduced: Layer }>();

function reducedOnce(layer: Layer, scale: number): Layer {
  if (lastReduced.get(layer)?.scale !== scale) lastReduced.set(layer, { scale, reduced: reduce(layer, scale) });
  return lastReduced.get(layer)!.reduced;
}

/**
 * Fills a canvas with a picture whose bottom left corner is at `origin`, in the canvas's pixels from its bottom left.
 * The picture is put over its background as a browser composites a canvas, so a colour above its alpha adds light.
 * What lies outside the picture becomes transparent.
 */
export function drawScaled(canvas: HTMLCanvasElement, layer: Layer, scale: number, origin: Point): void {
  if (scale < 1) return drawScaled(canvas, reducedOnce(layer, scale), 1, origin);
  const { width, height } = canvas;
  const { data, background = BACKGROUNDS.checks } = layer;
  const image = new ImageData(width, height);
  const shown = image.data;
  const columns = Int32Array.from({ length: width }, (_, x) => Math.floor((x + 0.5 - origin.x) / scale));
  for (let y = 0; y < height; y++) {
    const row = Math.floor((y + 0.5 - origin.y) / scale);
    if (row < 0 || row >= layer.height) continue;
    for (let x = 0, to = (height - 1 - y) * width * 4; x < width; x++, to += 4) {
      if (columns[x] < 0 || columns[x] >= layer.width) continue;
      const at = (row * layer.width + columns[x]) * 4;
      const behind = data[at + 3] === 255 ? 0 : background(x, y) * (1 - data[at + 3] / 255);
      for (let channel = 0; channel < 3; channel++) shown[to + channel] = data[at + channel] + behind;
      shown[to + 3] = 255;
    }
  }
  canvas.getContext('2d')!.putImageData(image, 0, 0);
}
