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

/** Where a block of pixels starts along one axis, and where it ends, just outside it. */
interface Span {
  start: number;
  end: number;
}
type Combine = (source: Bitmap, columns: Span, rows: Span, target: Uint8ClampedArray, to: number) => void;

const average: Combine = ({ width, data }, columns, rows, target, to) => {
  let red = 0;
  let green = 0;
  let blue = 0;
  let alpha = 0;
  for (let y = rows.start; y < rows.end; y++) {
    for (let at = (y * width + columns.start) * 4; at < (y * width + columns.end) * 4; at += 4) {
      red += data[at];
      green += data[at + 1];
      blue += data[at + 2];
      alpha += data[at + 3];
    }
  }
  const count = (columns.end - columns.start) * (rows.end - rows.start);
  target[to] = red / count;
  target[to + 1] = green / count;
  target[to + 2] = blue / count;
  target[to + 3] = alpha / count;
};

/** Among black pixels, a transparent one wins. */
const brightest: Combine = ({ width, data }, columns, rows, target, to) => {
  let [best, bestRank] = [0, -Infinity];
  for (let y = rows.start; y < rows.end; y++) {
    for (let at = (y * width + columns.start) * 4; at < (y * width + columns.end) * 4; at += 4) {
      const rank = Math.max(data[at], data[at + 1], data[at + 2]) * 256 - data[at + 3];
      if (rank > bestRank) [best, bestRank] = [at, rank];
    }
  }
  target.set(data.subarray(best, best + 4), to);
};

/** Each pixel of the result combines the block of the source where its span of columns meets its span of rows. */
function resample(source: Layer, columns: Span[], rows: Span[]): Layer {
  const combine = source.isDifference ? brightest : average;
  const [width, height] = [columns.length, rows.length];
  const data = new Uint8ClampedArray(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) combine(source, columns[x], rows[y], data, (y * width + x) * 4);
  }
  return { ...source, width, height, data };
}

function equalParts(side: number, length: number): Span[] {
  const border = (part: number): number => Math.floor((part * side) / length);
  return Array.from({ length }, (_, part) => ({ start: border(part), end: border(part + 1) }));
}

function withNeighbours(length: number): Span[] {
  return Array.from({ length }, (_, at) => ({ start: Math.max(0, at - 1), end: Math.min(length, at + 2) }));
}

export function scaledSize({ width, height }: Size, scale: number): Size {
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

/** A browser's own scaling would skip pixels, or fade them. Here each counts, and a difference grows to three by three. */
function reduce(layer: Layer, scale: number): Layer {
  const { width, height } = scaledSize(layer, scale);
  const small = resample(layer, equalParts(layer.width, width), equalParts(layer.height, height));
  return layer.isDifference ? resample(small, withNeighbours(width), withNeighbours(height)) : small;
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
  const [pixels, shownPixels] = [new Uint32Array(data.buffer, data.byteOffset), new Uint32Array(shown.buffer)];
  const columns = Int32Array.from({ length: width }, (_, x) => Math.floor((x + 0.5 - origin.x) / scale));
  for (let y = 0; y < height; y++) {
    const row = Math.floor((y + 0.5 - origin.y) / scale);
    if (row < 0 || row >= layer.height) continue;
    for (let x = 0, to = (height - 1 - y) * width; x < width; x++, to++) {
      if (columns[x] < 0 || columns[x] >= layer.width) continue;
      const from = row * layer.width + columns[x];
      shownPixels[to] = pixels[from];
      const alpha = data[4 * from + 3];
      if (alpha === 255) continue;
      const behind = background(x, y) * (1 - alpha / 255);
      for (let channel = 0; channel < 3; channel++) shown[4 * to + channel] += behind;
      shown[4 * to + 3] = 255;
    }
  }
  canvas.getContext('2d')!.putImageData(image, 0, 0);
}
