// The picture of a canvas as a PNG file. It needs Node.
import type { ColorSpace } from '../../core/numbers/color-spaces.ts';
import type { Context } from '../context/context.ts';
import { drawingBufferPixels } from '../context/drawing-buffer.ts';
import { markedAsDisplayP3 } from './png-color-space.ts';
import { writePng } from './png-writer.ts';

export interface Picture {
  width: number;
  height: number;
  /** RGBA, top row first, not premultiplied. */
  data: Uint8ClampedArray;
}

/** In the drawing buffer's colour space. A canvas with no context, or a lost one, is transparent. */
export function pictureOf(size: { width: number; height: number }, context: Context | undefined): Picture {
  context?.finishDrawing();
  const shown = context?.lost === false && size.width * size.height > 0 ? context : undefined;
  const { width, height } = shown?.drawingBuffer ?? size;
  const data = new Uint8ClampedArray(4 * width * height);
  if (shown === undefined) return { width, height, data };
  const pixels = drawingBufferPixels(shown.device, shown.drawingBuffer);
  const rowBytes = 4 * width;
  for (let y = 0; y < height; y++)
    data.set(pixels.subarray(y * rowBytes, (y + 1) * rowBytes), (height - 1 - y) * rowBytes);
  if (shown.settings.attributes.premultipliedAlpha) {
    for (let at = 0; at < data.length; at += 4) {
      const alpha = data[at + 3];
      if (alpha === 255) continue;
      for (let channel = at; channel < at + 3; channel++)
        data[channel] = alpha === 0 ? 0 : (data[channel] * 255) / alpha;
    }
  }
  return { width, height, data };
}

export function encodePng(picture: Picture, colorSpace: ColorSpace): Buffer {
  const png = writePng({ ...picture, data: Buffer.from(picture.data.buffer) });
  return colorSpace === 'srgb' ? png : Buffer.from(markedAsDisplayP3(png).buffer);
}
