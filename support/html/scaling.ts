// Puts premultiplied pictures on the screen, enlarged or reduced, over a background.
import { paint, type Pixels, type Point } from '../report/page/pixels.ts';

/** The grey behind a pixel of the screen. */
export type Background = (x: number, y: number) => number;

export const BACKGROUNDS: Record<string, Background> = {
  checks: (x, y) => ((x ^ y) & 8 ? 187 : 238),
  white: () => 255,
  black: () => 0,
};

/** Behind the ignored pixels of a difference. */
export const STRIPES: Background = (x, y) => ((x + y) & 4 ? 40 : 88);

/** A picture that is ready to be shown. */
export interface Layer extends Pixels {
  background: Background;
  /** Whether each bright pixel must stay in sight when the picture is reduced. */
  isDifference?: boolean;
}

/** A rectangle of pixels. Its right and top sides lie just outside it. */
type Block = [left: number, right: number, bottom: number, top: number];
type Combine = (source: Pixels, block: Block, target: Uint8ClampedArray, to: number) => void;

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

/** A browser's own scaling would skip pixels, or fade them. Here each counts, and a difference grows to three by three. */
function reduce(layer: Layer, scale: number): Layer {
  const [width, height] = [layer.width, layer.height].map((side) => Math.max(1, Math.round(side * scale)));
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

/**
 * A rectangle of the picture from `corner`, enlarged by a whole factor. It is put over the background as a browser
 * composites a canvas, so a colour above its alpha adds light. What lies outside the picture stays transparent.
 */
export function enlarge(layer: Layer, scale: number, corner: Point, columns: number, rows: number): HTMLCanvasElement {
  const [width, height] = [columns * scale, rows * scale];
  const data = new Uint8ClampedArray(width * height * 4);
  for (let y = 0, to = 0; y < height; y++) {
    const row = corner.y + Math.floor(y / scale);
    for (let x = 0; x < width; x++, to += 4) {
      const column = corner.x + Math.floor(x / scale);
      if (column < 0 || column >= layer.width || row < 0 || row >= layer.height) continue;
      const at = (row * layer.width + column) * 4;
      const behind = layer.background(x, y) * (1 - layer.data[at + 3] / 255);
      for (let channel = 0; channel < 3; channel++) data[to + channel] = layer.data[at + channel] + behind;
      data[to + 3] = 255;
    }
  }
  return paint({ label: layer.label, width, height, data }, false);
}

/** The scale at which a picture fills the room: a whole factor, unless it has to be reduced. */
export function scaleToFit(size: Pick<Pixels, 'width' | 'height'>, roomWidth: number, roomHeight: number): number {
  const scale = Math.min(roomWidth / size.width, roomHeight / size.height);
  return scale < 1 ? scale : Math.floor(scale);
}

export function canvasOf(layer: Layer, scale: number): HTMLCanvasElement {
  const fitted = scale < 1 ? reduce(layer, scale) : layer;
  return enlarge(fitted, Math.max(1, scale), { x: 0, y: 0 }, fitted.width, fitted.height);
}
