// Reading the colour buffer back.
import { GL } from '../../state/enums.ts';
import type { Context } from '../context.ts';
import { checkSize, invalidOperation, invalidValue } from '../errors.ts';
import { int, int64, nullable, uint, view, type Converter } from '../idl.ts';
import { command, type Call, type Module } from '../module.ts';
import { checkFormatAndType } from '../pixel-formats.ts';
import { locateRows, type PixelMemory } from './pixel-store.ts';

const PIXEL_BYTES = 4;

function readPixels(
  context: Context,
  x: number,
  y: number,
  width: number,
  height: number,
  format: number,
  type: number,
  destination: ArrayBufferView | number | null,
  start = 0,
): void {
  if (destination === null) throw invalidValue('the destination is null');
  checkSize(width, height);
  checkFormatAndType(context.version, format, type);
  if (format !== GL.RGBA || type !== GL.UNSIGNED_BYTE)
    throw invalidOperation('this buffer reads as RGBA and UNSIGNED_BYTE');
  const memory: PixelMemory = typeof destination === 'number' ? destination : { array: destination, start };
  const { bytes, pitch } = locateRows(context, 'pack', memory, { width, height, type, pixelBytes: PIXEL_BYTES });

  // Pixels outside the buffer are left as they were.
  const image = context.drawingBuffer.color;
  const left = Math.max(x, 0);
  const rowBytes = (Math.min(x + width, image.width) - left) * PIXEL_BYTES;
  if (rowBytes <= 0) return;
  const texels = context.device.read(image);
  const hasAlpha = image.format.channels.length === 4;
  for (let row = Math.max(y, 0); row < Math.min(y + height, image.height); row++) {
    const from = row * image.rowPitch + left * PIXEL_BYTES;
    const to = (row - y) * pitch + (left - x) * PIXEL_BYTES;
    bytes.set(texels.subarray(from, from + rowBytes), to);
    if (!hasAlpha) for (let alpha = to + 3; alpha < to + rowBytes; alpha += PIXEL_BYTES) bytes[alpha] = 255;
  }
}

function reading(destination: Converter<ArrayBufferView | number | null>, ...start: Converter<number>[]): Call {
  return command<[number, number, number, number, number, number, ArrayBufferView | number | null, ...number[]]>(
    [int, int, int, int, uint, uint, destination, ...start],
    readPixels,
  );
}

const intoArray = reading(nullable(view));
const intoArrayAt = reading(view, int64);
const intoBuffer = reading(int64);

export const readback: Module = {
  webgl1: {
    calls: { readPixels: intoArray },
    parameters: {
      [GL.IMPLEMENTATION_COLOR_READ_FORMAT]: () => GL.RGBA,
      [GL.IMPLEMENTATION_COLOR_READ_TYPE]: () => GL.UNSIGNED_BYTE,
    },
  },
  webgl2: {
    calls: {
      readPixels: (args) => (args.length > 7 ? intoArrayAt : typeof args[6] === 'number' ? intoBuffer : intoArray),
    },
  },
};
