// How pixels lie in the user's memory: `pixelStorei`, and the addressing that uploads and readbacks share.
import { GL } from '../../state/enums.ts';
import { alignUp } from '../../state/layout.ts';
import { bytesOfElements } from '../bytes.ts';
import type { Context } from '../context.ts';
import { checkEnum, checkNotNegative, invalidEnum, invalidOperation, invalidValue } from '../errors.ts';
import { classOf, int, uint } from '../idl.ts';
import type { PixelLayout } from '../initial-state.ts';
import { command, type Feature, type Module } from '../module.ts';
import { PIXEL_TYPES } from '../pixel-formats.ts';
import { bufferAt } from './buffers.ts';

type LayoutFields = Record<number, ['pack' | 'unpack', keyof PixelLayout]>;

const WEBGL1_FIELDS: LayoutFields = {
  [GL.PACK_ALIGNMENT]: ['pack', 'alignment'],
  [GL.UNPACK_ALIGNMENT]: ['unpack', 'alignment'],
};
const WEBGL2_FIELDS: LayoutFields = {
  ...WEBGL1_FIELDS,
  [GL.PACK_ROW_LENGTH]: ['pack', 'rowLength'],
  [GL.PACK_SKIP_PIXELS]: ['pack', 'skipPixels'],
  [GL.PACK_SKIP_ROWS]: ['pack', 'skipRows'],
  [GL.UNPACK_ROW_LENGTH]: ['unpack', 'rowLength'],
  [GL.UNPACK_IMAGE_HEIGHT]: ['unpack', 'imageHeight'],
  [GL.UNPACK_SKIP_PIXELS]: ['unpack', 'skipPixels'],
  [GL.UNPACK_SKIP_ROWS]: ['unpack', 'skipRows'],
  [GL.UNPACK_SKIP_IMAGES]: ['unpack', 'skipImages'],
};

/** An array and the element to start at, or a byte offset into the bound pixel buffer. */
export type PixelMemory = { array: ArrayBufferView; start: number } | number;

/** `bytes` begins with the first pixel of the first row. */
export interface PixelRows {
  readonly bytes: Uint8Array;
  readonly pitch: number;
}

export function pixelBuffer(context: Context, direction: 'pack' | 'unpack'): ReturnType<typeof bufferAt> {
  return bufferAt(context, direction === 'pack' ? GL.PIXEL_PACK_BUFFER : GL.PIXEL_UNPACK_BUFFER);
}

function bytesOfMemory(context: Context, direction: 'pack' | 'unpack', memory: PixelMemory, type: number): Uint8Array {
  const buffer = pixelBuffer(context, direction);
  const { arrays, bytes } = PIXEL_TYPES[type];
  if (typeof memory !== 'number') {
    if (buffer !== null)
      throw invalidOperation(`a pixel ${direction} buffer is bound, so give an offset, not an array`);
    if (!arrays.includes(classOf(memory.array))) throw invalidOperation(`the type needs a ${arrays[0]}`);
    return bytesOfElements(memory.array, memory.start);
  }
  if (buffer === null) throw invalidOperation(`no pixel ${direction} buffer is bound`);
  checkNotNegative('offset', memory);
  if (memory % bytes !== 0) throw invalidOperation(`the offset must be a multiple of ${bytes}`);
  return (direction === 'pack' ? buffer.write(context.device) : buffer.read(context.device)).subarray(memory);
}

/** Finds the rows of a rectangle of pixels (OpenGL ES 3.0, section 3.7.2), and checks that they fit. */
export function locateRows(
  context: Context,
  direction: 'pack' | 'unpack',
  memory: PixelMemory,
  { width, height, type, pixelBytes }: { width: number; height: number; type: number; pixelBytes: number },
): PixelRows {
  const bytes = bytesOfMemory(context, direction, memory, type);
  const { alignment, rowLength, skipPixels, skipRows } = context[direction];
  const rowPixels = rowLength === 0 ? width : rowLength;
  if (skipPixels + width > rowPixels) throw invalidOperation('the skipped pixels and the width exceed the row length');
  const pitch = alignUp(rowPixels * pixelBytes, alignment);
  const start = skipRows * pitch + skipPixels * pixelBytes;
  const needed = width === 0 || height === 0 ? 0 : start + (height - 1) * pitch + width * pixelBytes;
  if (needed > bytes.length) throw invalidOperation(`the pixels take ${needed} bytes, but there are ${bytes.length}`);
  return { bytes: bytes.subarray(start), pitch };
}

function feature(fields: LayoutFields): Feature {
  const pixelStorei = command([uint, int], (context, name, value) => {
    const { conversions } = context;
    if (name === GL.UNPACK_FLIP_Y_WEBGL) conversions.flipY = value !== 0;
    else if (name === GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL) conversions.premultiplyAlpha = value !== 0;
    else if (name === GL.UNPACK_COLORSPACE_CONVERSION_WEBGL) {
      checkEnum('colour space conversion', value, [GL.BROWSER_DEFAULT_WEBGL, GL.NONE]);
      conversions.colorSpace = value;
    } else {
      if (!(name in fields)) throw invalidEnum('pixel store parameter', name);
      const [direction, field] = fields[name];
      checkNotNegative('value', value);
      if (field === 'alignment' && ![1, 2, 4, 8].includes(value)) throw invalidValue('an alignment is 1, 2, 4 or 8');
      context[direction][field] = value;
    }
  });
  return {
    calls: { pixelStorei },
    parameters: {
      [GL.UNPACK_FLIP_Y_WEBGL]: ({ conversions }) => conversions.flipY,
      [GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL]: ({ conversions }) => conversions.premultiplyAlpha,
      [GL.UNPACK_COLORSPACE_CONVERSION_WEBGL]: ({ conversions }) => conversions.colorSpace,
      ...Object.fromEntries(
        Object.entries(fields).map(([name, [direction, field]]) => [
          name,
          (context: Context) => context[direction][field],
        ]),
      ),
    },
  };
}

export const pixelStore: Module = { webgl1: feature(WEBGL1_FIELDS), webgl2: feature(WEBGL2_FIELDS) };
