// Pixel layouts, and the conversions that WebGL applies before an upload: flipping, premultiplying, and images.
import { bytesOf } from '../../../scene/recording/values.ts';
import { Unsupported } from '../../reference.ts';
import type { Native } from '../native.ts';

/** Which of an RGBA pixel's channels each format holds. The integer formats add `_INTEGER` to these names. */
const CHANNELS: Record<string, number[]> = {
  ALPHA: [3],
  LUMINANCE: [0],
  LUMINANCE_ALPHA: [0, 3],
  RED: [0],
  RG: [0, 1],
  RGB: [0, 1, 2],
  RGBA: [0, 1, 2, 3],
  DEPTH_COMPONENT: [0],
  DEPTH_STENCIL: [0],
};

/** The array that each type comes in, and for a packed type its elements a pixel. */
const TYPES: Record<string, [array: { name: string; BYTES_PER_ELEMENT: number }, packed?: number]> = {
  BYTE: [Int8Array],
  UNSIGNED_BYTE: [Uint8Array],
  SHORT: [Int16Array],
  UNSIGNED_SHORT: [Uint16Array],
  INT: [Int32Array],
  UNSIGNED_INT: [Uint32Array],
  HALF_FLOAT: [Uint16Array],
  FLOAT: [Float32Array],
  UNSIGNED_SHORT_5_6_5: [Uint16Array, 1],
  UNSIGNED_SHORT_4_4_4_4: [Uint16Array, 1],
  UNSIGNED_SHORT_5_5_5_1: [Uint16Array, 1],
  UNSIGNED_INT_2_10_10_10_REV: [Uint32Array, 1],
  UNSIGNED_INT_10F_11F_11F_REV: [Uint32Array, 1],
  UNSIGNED_INT_5_9_9_9_REV: [Uint32Array, 1],
  UNSIGNED_INT_24_8: [Uint32Array, 1],
  FLOAT_32_UNSIGNED_INT_24_8_REV: [Uint32Array, 2],
};

export interface PixelFormat {
  type: string;
  channels: number[];
  /** The name of the array class that holds it. */
  array: string;
  pixelBytes: number;
}

/** Null for enums that this version of WebGL does not have. */
export function pixelFormatOf(gl: Native, format: number, type: number): PixelFormat | null {
  const formatName = Object.keys(CHANNELS).find((name) => gl[name] === format || gl[`${name}_INTEGER`] === format);
  const typeName = Object.keys(TYPES).find((name) => gl[name] === type);
  if (formatName === undefined || typeName === undefined) return null;
  const channels = CHANNELS[formatName];
  const [array, elements = channels.length] = TYPES[typeName];
  return { type: typeName, channels, array: array.name, pixelBytes: array.BYTES_PER_ELEMENT * elements };
}

export function fitsType(view: ArrayBufferView, { array }: PixelFormat): boolean {
  return (view as Uint8Array)[Symbol.toStringTag].replace('Clamped', '') === array;
}

export const storeParameter = (gl: Native, name: string): number => (name in gl ? gl.getParameter(gl[name]) : 0);

export interface Layout {
  /** In bytes, as are the others. */
  start: number;
  rowStride: number;
  end: number;
}

/** Where a block of pixels lies in client memory (OpenGL ES 3.0, section 3.7.2). */
export function layoutOf(gl: Native, store: 'PACK' | 'UNPACK', pixelBytes: number, size: number[]): Layout {
  const [width, height, depth] = size;
  const parameter = (name: string): number => storeParameter(gl, `${store}_${name}`);
  const orElse = (value: number, fallback: number): number => (value > 0 ? value : fallback);
  const alignment = parameter('ALIGNMENT');
  const rowStride = Math.ceil((orElse(parameter('ROW_LENGTH'), width) * pixelBytes) / alignment) * alignment;
  const imageStride = depth === undefined ? 0 : rowStride * orElse(parameter('IMAGE_HEIGHT'), height);
  const start =
    parameter('SKIP_IMAGES') * imageStride + parameter('SKIP_ROWS') * rowStride + parameter('SKIP_PIXELS') * pixelBytes;
  if (size.some((side) => side <= 0)) return { start, rowStride, end: 0 };
  const end = start + ((depth ?? 1) - 1) * imageStride + (height - 1) * rowStride + width * pixelBytes;
  return { start, rowStride, end };
}

export interface Conversion {
  flipY: boolean;
  premultiply: boolean;
}

function premultiply(bytes: Uint8Array, { type, channels }: PixelFormat): void {
  const count = channels.length;
  if (count === 1 || channels.at(-1) !== 3) return;
  if (type !== 'UNSIGNED_BYTE' && type !== 'FLOAT') throw new Unsupported(`it cannot premultiply ${type} pixels`);
  const values = type === 'FLOAT' ? new Float32Array(bytes.buffer) : bytes;
  for (let pixel = 0; pixel < values.length; pixel += count) {
    for (let at = pixel; at < pixel + count - 1; at++) {
      const product = values[at] * values[pixel + count - 1];
      values[at] = type === 'FLOAT' ? product : Math.round(product / 255);
    }
  }
}

/** A tightly packed copy of a 2D block of pixels, flipped and premultiplied as asked. */
export function convertRows(
  source: Uint8Array,
  { start, rowStride }: Omit<Layout, 'end'>,
  [width, height]: number[],
  format: PixelFormat,
  conversion: Conversion,
): Uint8Array {
  const rowBytes = width * format.pixelBytes;
  const packed = new Uint8Array(rowBytes * height);
  for (let row = 0; row < height; row++) {
    const from = start + (conversion.flipY ? height - 1 - row : row) * rowStride;
    packed.set(source.subarray(from, from + rowBytes), row * rowBytes);
  }
  if (conversion.premultiply) premultiply(packed, format);
  return packed;
}

/** All of an RGBA8 image in another format, tightly packed. */
export function convertImage(gl: Native, image: ImageData, format: PixelFormat, conversion: Conversion): Uint8Array {
  const { width, height } = image;
  const { type, channels } = format;
  if (type !== 'UNSIGNED_BYTE' && type !== 'FLOAT') throw new Unsupported(`it cannot convert an image to ${type}`);
  const Type = type === 'FLOAT' ? Float32Array : Uint8Array;
  const source = type === 'FLOAT' ? Float32Array.from(image.data, (byte) => byte / 255) : image.data;
  const rgba = pixelFormatOf(gl, gl.RGBA, gl[type])!;
  const layout = { start: 0, rowStride: width * rgba.pixelBytes };
  const converted = new Type(convertRows(bytesOf(source), layout, [width, height], rgba, conversion).buffer as any);
  const count = channels.length;
  const selected = new Type(width * height * count);
  for (let at = 0; at < selected.length; at++)
    selected[at] = converted[Math.floor(at / count) * 4 + channels[at % count]];
  return bytesOf(selected);
}
