// The formats and types in which users give and get pixels, and the internal formats that each pair can fill.
import { GL } from '../state/enums.ts';
import { FORMATS, type PixelFormat } from '../state/formats.ts';
import { invalidEnum, invalidOperation, invalidValue } from './errors.ts';
import { notBuilt } from './not-built.ts';

type Name = keyof typeof GL;

/** The bytes of one value of each type, and the typed arrays that may hold it. */
export const PIXEL_TYPES: Record<number, { bytes: number; arrays: string[] }> = {
  [GL.UNSIGNED_BYTE]: { bytes: 1, arrays: ['Uint8Array', 'Uint8ClampedArray'] },
};

/** An internal format, its format, and the types that it takes. */
type Row = [internalFormat: Name, format: Name, ...types: Name[]];

/** OpenGL ES 3.0, table 3.3. */
const UNSIZED: Row[] = [
  ['RGBA', 'RGBA', 'UNSIGNED_BYTE', 'UNSIGNED_SHORT_4_4_4_4', 'UNSIGNED_SHORT_5_5_5_1'],
  ['RGB', 'RGB', 'UNSIGNED_BYTE', 'UNSIGNED_SHORT_5_6_5'],
  ['LUMINANCE_ALPHA', 'LUMINANCE_ALPHA', 'UNSIGNED_BYTE'],
  ['LUMINANCE', 'LUMINANCE', 'UNSIGNED_BYTE'],
  ['ALPHA', 'ALPHA', 'UNSIGNED_BYTE'],
];

/** The formats that exist with one to four channels, by the suffix of their names. */
const FAMILIES: Record<string, Name[]> = {
  '8': ['UNSIGNED_BYTE'],
  '8_SNORM': ['BYTE'],
  '16F': ['HALF_FLOAT', 'FLOAT'],
  '32F': ['FLOAT'],
  '8UI': ['UNSIGNED_BYTE'],
  '8I': ['BYTE'],
  '16UI': ['UNSIGNED_SHORT'],
  '16I': ['SHORT'],
  '32UI': ['UNSIGNED_INT'],
  '32I': ['INT'],
};

/** OpenGL ES 3.0, table 3.2. */
const SIZED: Row[] = [
  ...Object.entries(FAMILIES).flatMap(([suffix, types]) =>
    ['R', 'RG', 'RGB', 'RGBA'].map((channels): Row => {
      const format = (channels === 'R' ? 'RED' : channels) + (suffix.endsWith('I') ? '_INTEGER' : '');
      return [(channels + suffix) as Name, format as Name, ...types];
    }),
  ),
  ['SRGB8', 'RGB', 'UNSIGNED_BYTE'],
  ['SRGB8_ALPHA8', 'RGBA', 'UNSIGNED_BYTE'],
  ['RGB565', 'RGB', 'UNSIGNED_BYTE', 'UNSIGNED_SHORT_5_6_5'],
  ['RGBA4', 'RGBA', 'UNSIGNED_BYTE', 'UNSIGNED_SHORT_4_4_4_4'],
  ['RGB5_A1', 'RGBA', 'UNSIGNED_BYTE', 'UNSIGNED_SHORT_5_5_5_1', 'UNSIGNED_INT_2_10_10_10_REV'],
  ['RGB10_A2', 'RGBA', 'UNSIGNED_INT_2_10_10_10_REV'],
  ['RGB10_A2UI', 'RGBA_INTEGER', 'UNSIGNED_INT_2_10_10_10_REV'],
  ['R11F_G11F_B10F', 'RGB', 'UNSIGNED_INT_10F_11F_11F_REV', 'HALF_FLOAT', 'FLOAT'],
  ['RGB9_E5', 'RGB', 'UNSIGNED_INT_5_9_9_9_REV', 'HALF_FLOAT', 'FLOAT'],
  ['DEPTH_COMPONENT16', 'DEPTH_COMPONENT', 'UNSIGNED_SHORT', 'UNSIGNED_INT'],
  ['DEPTH_COMPONENT24', 'DEPTH_COMPONENT', 'UNSIGNED_INT'],
  ['DEPTH_COMPONENT32F', 'DEPTH_COMPONENT', 'FLOAT'],
  ['DEPTH24_STENCIL8', 'DEPTH_STENCIL', 'UNSIGNED_INT_24_8'],
  ['DEPTH32F_STENCIL8', 'DEPTH_STENCIL', 'FLOAT_32_UNSIGNED_INT_24_8_REV'],
];

const ROWS = { 1: UNSIZED, 2: [...UNSIZED, ...SIZED] };

function takesType([, , ...types]: Row, type: number): boolean {
  return types.some((name) => GL[name] === type);
}

export function checkFormatAndType(version: 1 | 2, format: number, type: number): void {
  if (!ROWS[version].some((row) => GL[row[1]] === format)) throw invalidEnum('pixel format', format);
  if (!ROWS[version].some((row) => takesType(row, type))) throw invalidEnum('pixel type', type);
}

function storageOf([internalFormat]: Row, type: number): PixelFormat {
  if (internalFormat === 'RGBA8' || (internalFormat === 'RGBA' && type === GL.UNSIGNED_BYTE)) return FORMATS.RGBA8;
  throw notBuilt(`The texture format ${internalFormat === 'RGBA' ? 'RGBA with a packed type' : internalFormat}`);
}

/** How an upload of `format` and `type` into `internalFormat` is stored. */
export function uploadFormat(version: 1 | 2, internalFormat: number, format: number, type: number): PixelFormat {
  checkFormatAndType(version, format, type);
  const row = ROWS[version].find(([name]) => GL[name] === internalFormat);
  if (!row) throw invalidValue(`0x${internalFormat.toString(16)} is not an internal format`);
  if (GL[row[1]] !== format || !takesType(row, type))
    throw invalidOperation(`the format and type do not fit ${row[0]}`);
  return storageOf(row, type);
}

export function sizedFormat(internalFormat: number): PixelFormat {
  const row = SIZED.find(([name]) => GL[name] === internalFormat);
  if (!row) throw invalidEnum('sized internal format', internalFormat);
  return storageOf(row, GL[row[2]]);
}
