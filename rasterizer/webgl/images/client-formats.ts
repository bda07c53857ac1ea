// How a pixel of each format and type lies in the user's memory (OpenGL ES 3.0, section 3.7.2).
import { GL } from '../../core/formats/enums.ts';
import { FORMATS, type Channel, type Encoding, type PixelFormat } from '../../core/formats/formats.ts';
import { HALF_FLOAT_OES, SRGB_ALPHA_EXT } from './enums.ts';

interface PixelType {
  /** Of one value: a channel, or the whole pixel for a packed type. */
  readonly bytes: number;
  /** The typed arrays that may hold it. */
  readonly arrays: readonly string[];
  readonly encoding: Encoding;
  readonly packed?: Partial<PixelFormat>;
}

function plain(bytes: number, encoding: Encoding, ...arrays: string[]): PixelType {
  return { bytes, encoding, arrays };
}

function packed(bytes: number, encoding: Encoding, layout: Partial<PixelFormat>): PixelType {
  return { bytes, encoding, arrays: [`Uint${bytes * 8}Array`], packed: layout };
}

/** The 16-bit types have red in their highest bits. */
function packedHighBitsFirst(...widths: number[]): PixelType {
  let offset = 16;
  return packed(2, 'unorm', { channels: widths.map((bits) => ({ offset: (offset -= bits), bits })) });
}

function storedLike({ bytes, encoding, channels, depth, stencil }: PixelFormat): PixelType {
  return packed(bytes, encoding, { channels, depth, stencil });
}

export const PIXEL_TYPES: Readonly<Record<number, PixelType>> = {
  [GL.UNSIGNED_BYTE]: plain(1, 'unorm', 'Uint8Array', 'Uint8ClampedArray'),
  [GL.BYTE]: plain(1, 'snorm', 'Int8Array'),
  [GL.UNSIGNED_SHORT]: plain(2, 'unorm', 'Uint16Array'),
  [GL.SHORT]: plain(2, 'snorm', 'Int16Array'),
  [GL.UNSIGNED_INT]: plain(4, 'unorm', 'Uint32Array'),
  [GL.INT]: plain(4, 'snorm', 'Int32Array'),
  [GL.HALF_FLOAT]: plain(2, 'float', 'Uint16Array', 'Float16Array'),
  [HALF_FLOAT_OES]: plain(2, 'float', 'Uint16Array', 'Float16Array'),
  [GL.FLOAT]: plain(4, 'float', 'Float32Array'),
  [GL.UNSIGNED_SHORT_5_6_5]: packedHighBitsFirst(5, 6, 5),
  [GL.UNSIGNED_SHORT_4_4_4_4]: packedHighBitsFirst(4, 4, 4, 4),
  [GL.UNSIGNED_SHORT_5_5_5_1]: packedHighBitsFirst(5, 5, 5, 1),
  [GL.UNSIGNED_INT_2_10_10_10_REV]: storedLike(FORMATS.RGB10_A2),
  [GL.UNSIGNED_INT_10F_11F_11F_REV]: storedLike(FORMATS.R11F_G11F_B10F),
  [GL.UNSIGNED_INT_5_9_9_9_REV]: storedLike(FORMATS.RGB9_E5),
  [GL.UNSIGNED_INT_24_8]: packed(4, 'unorm', { depth: { offset: 8, bits: 24 }, stencil: { offset: 0, bits: 8 } }),
  // WebGL takes these only from a pixel buffer.
  [GL.FLOAT_32_UNSIGNED_INT_24_8_REV]: { ...storedLike(FORMATS.DEPTH32F_STENCIL8), arrays: [] },
};

/** The channels of each colour format, in order. L is luminance. */
export const COMPONENTS: Readonly<Record<number, string>> = {
  [GL.RED]: 'R',
  [GL.RED_INTEGER]: 'R',
  [GL.RG]: 'RG',
  [GL.RG_INTEGER]: 'RG',
  [GL.RGB]: 'RGB',
  [GL.RGB_INTEGER]: 'RGB',
  [GL.SRGB]: 'RGB',
  [GL.RGBA]: 'RGBA',
  [GL.RGBA_INTEGER]: 'RGBA',
  [SRGB_ALPHA_EXT]: 'RGBA',
  [GL.LUMINANCE]: 'L',
  [GL.LUMINANCE_ALPHA]: 'LA',
  [GL.ALPHA]: 'A',
};

const INTEGER_FORMATS: number[] = [GL.RED_INTEGER, GL.RG_INTEGER, GL.RGB_INTEGER, GL.RGBA_INTEGER];

const clientFormats = new Map<number, PixelFormat>();

/** The layout of a pixel. The format and the type must belong together. */
export function clientFormat(format: number, type: number): PixelFormat {
  const code = (format << 16) | type;
  if (!clientFormats.has(code)) clientFormats.set(code, describePixel(format, type));
  return clientFormats.get(code)!;
}

function describePixel(format: number, type: number): PixelFormat {
  const { bytes, encoding: normalized, packed: layout } = PIXEL_TYPES[type];
  const integer = normalized === 'snorm' ? 'int' : 'uint';
  const pixel = { name: 'client', encoding: INTEGER_FORMATS.includes(format) ? integer : normalized } as const;
  if (layout) return { ...pixel, bytes, channels: [], ...layout };
  const bits = 8 * bytes;
  if (format === GL.DEPTH_COMPONENT) return { ...pixel, bytes, channels: [], depth: { offset: 0, bits } };
  const channels = Array.from(COMPONENTS[format], (_, index): Channel => ({ offset: index * bits, bits }));
  return { ...pixel, bytes: bytes * channels.length, channels };
}

/** For red, green, blue and alpha, the channel of a source that each takes; -1 for none. */
export type Swizzle = readonly number[];

/** How a texture of `format` takes its colour from pixels that have `given` components. Luminance is red. */
export function swizzleFor(format: number, given = COMPONENTS[format]): Swizzle {
  if (format === GL.ALPHA) return [-1, -1, -1, given.indexOf('A')];
  if (format === GL.LUMINANCE || format === GL.LUMINANCE_ALPHA) return [0, 0, 0, given.indexOf('A')];
  return [0, 1, 2, 3];
}
