// How pixels lie in the user's memory: `pixelStorei`, and the addressing that uploads and readbacks share.
import { GL } from '../../../core/formats/enums.ts';
import { alignUp } from '../../../core/layouts/layout.ts';
import { bytesOfElements } from '../../bindings/bytes.ts';
import { classOf, int, uint } from '../../bindings/idl.ts';
import { command, type Feature, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, checkNotNegative, invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import type { PixelLayout } from '../../context/initial-state.ts';
import { clientFormat, PIXEL_TYPES } from '../../images/client-formats.ts';
import { offsetBy, type Pixels, type Size } from '../../images/convert.ts';
import type { WebGLBuffer } from '../../objects/buffer.ts';
import { bufferAt, checkNotCaptureTarget } from '../buffers/buffers.ts';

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

type Direction = 'pack' | 'unpack';

/** What is moved. Only a 3D upload heeds the image height and the skipped images. */
interface Transfer {
  readonly format: number;
  readonly type: number;
  readonly size: Size;
  readonly dimensions: 2 | 3;
}

function pixelBuffer(context: Context, direction: Direction): WebGLBuffer | null {
  return bufferAt(context, direction === 'pack' ? GL.PIXEL_PACK_BUFFER : GL.PIXEL_UNPACK_BUFFER);
}

export function checkNoPixelBuffer(context: Context, direction: Direction): void {
  if (pixelBuffer(context, direction))
    throw invalidOperation(`a pixel ${direction} buffer is bound, so give an offset`);
}

export function pixelBufferBytes(context: Context, direction: Direction, offset: number): Uint8Array {
  const buffer = pixelBuffer(context, direction);
  if (buffer === null) throw invalidOperation(`no pixel ${direction} buffer is bound`);
  checkNotNegative('offset', offset);
  checkNotCaptureTarget(context, buffer);
  if (offset > buffer.size) throw invalidOperation('the offset lies outside the buffer');
  return (direction === 'pack' ? buffer.write(context.device) : buffer.read(context.device)).subarray(offset);
}

function bytesOfMemory(context: Context, direction: Direction, memory: PixelMemory, type: number): Uint8Array {
  const { arrays, bytes } = PIXEL_TYPES[type];
  if (typeof memory === 'number') {
    const rest = pixelBufferBytes(context, direction, memory);
    if (memory % bytes !== 0) throw invalidOperation(`the offset must be a multiple of ${bytes}`);
    return rest;
  }
  checkNoPixelBuffer(context, direction);
  if (!arrays.includes(classOf(memory.array)))
    throw invalidOperation(`the type needs a ${arrays.at(0) ?? 'pixel buffer'}`);
  if (direction === 'unpack' && memory.start > (memory.array as Uint8Array).length) {
    throw invalidOperation('the offset lies outside the array');
  }
  return bytesOfElements(memory.array, memory.start);
}

/** WebGL 2.0, "Pixel Store Parameter Constraints". */
export function checkPixelStoreBounds(what: string, end: number, limit: number): void {
  if (end > limit) throw invalidOperation(`the skipped and the moved pixels together exceed the ${what}`);
}

/** Finds a block of pixels in the user's memory (OpenGL ES 3.0, sections 3.7.2 and 3.8.3), and checks that it fits. */
export function locatePixels(context: Context, direction: Direction, memory: PixelMemory, transfer: Transfer): Pixels {
  const { width, height, depth } = transfer.size;
  const bytes = bytesOfMemory(context, direction, memory, transfer.type);
  const format = clientFormat(transfer.format, transfer.type);
  const { alignment, rowLength, imageHeight, skipPixels, skipRows, skipImages } = context[direction];
  const is3D = transfer.dimensions === 3;
  checkPixelStoreBounds('row length', skipPixels + width, rowLength || width);
  if (is3D) checkPixelStoreBounds('image height', skipRows + height, imageHeight || height);
  const rowPitch = alignUp((rowLength || width) * format.bytes, alignment);
  const all = { format, bytes, start: 0, rowPitch, slicePitch: rowPitch * (imageHeight || height) };
  const pixels = offsetBy(all, skipPixels, skipRows, is3D ? skipImages : 0);
  const needed = width * height * depth === 0 ? 0 : offsetBy(pixels, width, height - 1, depth - 1).start;
  if (needed > bytes.length) throw invalidOperation(`the pixels take ${needed} bytes, but there are ${bytes.length}`);
  return pixels;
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
