// Puts pixels on a 2D canvas. That takes straight alpha and multiplies by it again, which gives back each premultiplied
// colour that is no larger than its alpha.
import { unpremultiplied } from '../../images/alpha.ts';
import type { Bitmap } from '../../images/bitmap.ts';
import type { Agent } from '../agent.ts';
import type { AnyCanvas } from './registry.ts';

export type Context2D = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

export type Size = Pick<Bitmap, 'width' | 'height'>;

/** It rounds to 0 in a byte, and a colour divided by it still fits in a half float. */
const ALMOST_TRANSPARENT = 2 ** -12;

export function imageDataOf({ global }: Agent, bitmap: Bitmap): ImageData {
  const { width, height, data, colorSpace } = unpremultiplied(bitmap);
  const bytes = new Uint8ClampedArray(data.buffer as ArrayBuffer, data.byteOffset, data.length);
  return new global.ImageData(bytes, width, height, { colorSpace });
}

/** As where a shader leaves alpha at 0. A browser adds such a colour to what is behind the canvas. */
function hasColorAboveAlpha({ data, premultiplied }: Bitmap): boolean {
  if (!premultiplied) return false;
  for (let at = 0; at < data.length; at += 4) {
    const alpha = data[at + 3];
    if (alpha < 255 && Math.max(data[at], data[at + 1], data[at + 2]) > alpha) return true;
  }
  return false;
}

/** A canvas of half floats does not clamp its colours, and nor does copying it. */
function halfFloatCopy({ global }: Agent, { width, height, data, colorSpace }: Bitmap): OffscreenCanvas {
  const image = new global.ImageData(width, height, { colorSpace, pixelFormat: 'rgba-float16' });
  const halves = image.data;
  for (let at = 0; at < data.length; at += 4) {
    const alpha = (halves[at + 3] = data[at + 3] / 255 || ALMOST_TRANSPARENT);
    for (let channel = at; channel < at + 3; channel++) halves[channel] = data[channel] / 255 / alpha;
  }
  const canvas = new global.OffscreenCanvas(width, height);
  canvas.getContext('2d', { colorSpace, colorType: 'float16', willReadFrequently: true })!.putImageData(image, 0, 0);
  return canvas;
}

/** Gives a canvas that has no context the bitmap's colour space and picture. */
export function filled<Canvas extends AnyCanvas>(
  agent: Agent,
  canvas: Canvas,
  bitmap: Bitmap,
  size: Size = bitmap,
): Canvas {
  Object.assign(canvas, { width: size.width, height: size.height });
  const options = { colorSpace: bitmap.colorSpace, willReadFrequently: true };
  putBitmap(agent, (canvas as OffscreenCanvas).getContext('2d', options)!, bitmap);
  return canvas;
}

export const offscreenCopy = (agent: Agent, bitmap: Bitmap, size?: Size): OffscreenCanvas =>
  filled(agent, new agent.global.OffscreenCanvas(0, 0), bitmap, size);

/** A bitmap of another size than the canvas, as `drawingBufferStorage` can make one, is stretched over it. */
export function putBitmap(agent: Agent, context: Context2D, bitmap: Bitmap): void {
  const { width, height } = context.canvas;
  if (bitmap.width !== width || bitmap.height !== height) {
    context.globalCompositeOperation = 'copy';
    context.drawImage(offscreenCopy(agent, bitmap), 0, 0, width, height);
  } else if ('pixelFormat' in agent.global.ImageData.prototype && hasColorAboveAlpha(bitmap)) {
    context.globalCompositeOperation = 'copy';
    context.drawImage(halfFloatCopy(agent, bitmap), 0, 0);
  } else {
    context.putImageData(imageDataOf(agent, bitmap), 0, 0);
  }
}
