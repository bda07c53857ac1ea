// EXACT_depth_stencil_readback: the stored depth and stencil values, which `readPixels` cannot reach.
import { getter, type Extension } from '../bindings/module.ts';
import type { Context } from '../context/context.ts';
import { invalidOperation } from '../context/errors.ts';

/** Both give one value a pixel, in rows from the bottom, or null when the context has no such buffer or is lost. */
export interface EXACT_depth_stencil_readback {
  readDepth(): Uint32Array | null;
  readStencil(): Uint8Array | null;
}

function read<Values extends Uint32Array | Uint8Array>(
  { device, drawingBuffer }: Context,
  aspect: 'depth' | 'stencil',
  List: new (length: number) => Values,
): Values {
  const image = drawingBuffer[aspect]?.image;
  const channel = image?.format[aspect];
  if (!image || !channel) throw invalidOperation(`the context has no ${aspect} buffer`);
  const { width, height, rowPitch } = image;
  const bytes = device.read(image);
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const mask = (1 << channel.bits) - 1;
  const values = new List(width * height);
  for (let y = 0; y < height; y++) {
    const row = (y * rowPitch) / 4;
    for (let x = 0; x < width; x++) values[y * width + x] = (words[row + x] >>> channel.offset) & mask;
  }
  return values;
}

export const depthStencilReadback: Extension = {
  name: 'EXACT_depth_stencil_readback',
  versions: [1, 2],
  calls: {
    readDepth: getter([], (context) => read(context, 'depth', Uint32Array)),
    readStencil: getter([], (context) => read(context, 'stencil', Uint8Array)),
  },
};
