// Giving a texture its images: `texImage2D`, `texSubImage2D` and `texStorage2D`.
import type { Rectangle } from '../../state/draw.ts';
import { GL } from '../../state/enums.ts';
import { MAX_IMAGE_SIZE, MAX_TEXTURE_LEVELS } from '../../state/limits.ts';
import type { Image } from '../../state/resources.ts';
import type { Context } from '../context.ts';
import { checkEnum, checkSize, invalidOperation, invalidValue } from '../errors.ts';
import { int, int64, nullable, uint, view, type Converter } from '../idl.ts';
import { command, type Call, type Module, type Overloads } from '../module.ts';
import { notBuilt } from '../not-built.ts';
import { isPowerOfTwo, mipmapCount, mipmapSide, type WebGLTexture } from '../objects/texture.ts';
import { checkFormatAndType, sizedFormat, uploadFormat } from '../pixel-formats.ts';
import { locateRows, pixelBuffer, type PixelRows } from './pixel-store.ts';
import { boundTexture } from './textures.ts';

/** An array, a byte offset into the pixel unpack buffer, or nothing. */
type Source = ArrayBufferView | number | null;

const PIXEL_BYTES = 4;

function textureOfImage(context: Context, target: number, level: number): WebGLTexture {
  if (target >= GL.TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL.TEXTURE_CUBE_MAP_NEGATIVE_Z) {
    throw notBuilt('Uploading to a cube map');
  }
  checkEnum('image target', target, [GL.TEXTURE_2D]);
  const texture = boundTexture(context, target);
  if (level < 0 || level >= MAX_TEXTURE_LEVELS) throw invalidValue(`levels go from 0 to ${MAX_TEXTURE_LEVELS - 1}`);
  return texture;
}

function checkLevelSize(level: number, width: number, height: number): void {
  checkSize(width, height);
  const limit = MAX_IMAGE_SIZE >> level;
  if (width > limit || height > limit) throw invalidValue(`the sides of level ${level} are at most ${limit}`);
}

function checkMutable(texture: WebGLTexture): void {
  if (texture.immutableLevels > 0) throw invalidOperation('the texture is immutable');
}

function sourceRows(
  context: Context,
  source: Source,
  start: number,
  width: number,
  height: number,
  type: number,
): PixelRows | null {
  if (source === null) {
    if (pixelBuffer(context, 'unpack') !== null)
      throw invalidOperation('a pixel unpack buffer is bound, so give an offset');
    return null;
  }
  const { flipY, premultiplyAlpha } = context.conversions;
  if (typeof source === 'number' && (flipY || premultiplyAlpha)) {
    throw invalidOperation('pixels from a buffer cannot be flipped or premultiplied');
  }
  const memory = typeof source === 'number' ? source : { array: source, start };
  return locateRows(context, 'unpack', memory, { width, height, type, pixelBytes: PIXEL_BYTES });
}

function premultiply(texels: Uint8Array, start: number, end: number): void {
  for (let texel = start; texel < end; texel += PIXEL_BYTES) {
    const alpha = texels[texel + 3];
    for (let channel = texel; channel < texel + 3; channel++)
      texels[channel] = Math.round((texels[channel] * alpha) / 255);
  }
}

function unpack(context: Context, { bytes, pitch }: PixelRows, image: Image, { x, y, width, height }: Rectangle): void {
  const { flipY, premultiplyAlpha } = context.conversions;
  const texels = context.device.write(image);
  const rowBytes = width * PIXEL_BYTES;
  for (let row = 0; row < height; row++) {
    const from = (flipY ? height - 1 - row : row) * pitch;
    const to = (y + row) * image.rowPitch + x * PIXEL_BYTES;
    texels.set(bytes.subarray(from, from + rowBytes), to);
    if (premultiplyAlpha) premultiply(texels, to, to + rowBytes);
  }
}

function texImage2D(
  context: Context,
  target: number,
  level: number,
  internalFormat: number,
  width: number,
  height: number,
  border: number,
  format: number,
  type: number,
  source: Source,
  start = 0,
): void {
  const texture = textureOfImage(context, target, level);
  checkLevelSize(level, width, height);
  if (border !== 0) throw invalidValue('the border must be 0');
  if (context.version === 1 && level > 0 && !(isPowerOfTwo(width) && isPowerOfTwo(height))) {
    throw invalidValue('in WebGL 1, the sides of a mipmap are powers of two');
  }
  const storage = uploadFormat(context.version, internalFormat, format, type);
  checkMutable(texture);
  const rows = sourceRows(context, source, start, width, height, type);
  const image = width > 0 && height > 0 ? context.device.createImage(storage, width, height) : null;
  texture.setLevel(context.device, level, { internalFormat, width, height, image });
  if (image && rows) unpack(context, rows, image, { x: 0, y: 0, width, height });
}

function texSubImage2D(
  context: Context,
  target: number,
  level: number,
  x: number,
  y: number,
  width: number,
  height: number,
  format: number,
  type: number,
  source: Source,
  start = 0,
): void {
  const defined = textureOfImage(context, target, level).levels[level];
  checkSize(width, height);
  checkFormatAndType(context.version, format, type);
  if (!defined) throw invalidOperation(`level ${level} has no image yet`);
  if (x < 0 || y < 0 || x + width > defined.width || y + height > defined.height) {
    throw invalidValue('the rectangle reaches outside the level');
  }
  uploadFormat(context.version, defined.internalFormat, format, type);
  const rows = sourceRows(context, source, start, width, height, type);
  if (rows === null) throw invalidValue('the pixels are null');
  if (defined.image) unpack(context, rows, defined.image, { x, y, width, height });
}

function texStorage2D(
  context: Context,
  target: number,
  count: number,
  internalFormat: number,
  width: number,
  height: number,
): void {
  if (target === GL.TEXTURE_CUBE_MAP) throw notBuilt('Storage for a cube map');
  checkEnum('texture target', target, [GL.TEXTURE_2D]);
  const texture = boundTexture(context, target);
  if (count < 1 || width < 1 || height < 1) throw invalidValue('the levels, the width and the height must be above 0');
  checkLevelSize(0, width, height);
  if (count > mipmapCount(width, height)) throw invalidOperation('that size has fewer levels');
  checkMutable(texture);
  const storage = sizedFormat(internalFormat);

  const { device } = context;
  const images: Image[] = [];
  try {
    while (images.length < count) {
      images.push(device.createImage(storage, mipmapSide(width, images.length), mipmapSide(height, images.length)));
    }
  } catch (error) {
    for (const image of images) device.release(image);
    throw error;
  }
  for (let level = 0; level < MAX_TEXTURE_LEVELS; level++) {
    const image = images.at(level);
    texture.setLevel(device, level, image && { internalFormat, width: image.width, height: image.height, image });
  }
  texture.immutableLevels = count;
}

/** Such as ImageData, a canvas or an image. */
function isPicture(value: unknown): boolean {
  return typeof value === 'object' && value !== null && 'width' in value;
}

const fromPicture = command([], () => {
  throw notBuilt('Uploading from an image, a canvas or ImageData');
});

/** The forms of an upload call, which differ in their last arguments. */
function uploadForms(version: 1 | 2, upload: typeof texImage2D): Overloads {
  const form = (source: Converter<Source>, ...start: Converter<number>[]): Call =>
    command<[number, number, number, number, number, number, number, number, Source, ...number[]]>(
      [uint, int, int, int, int, int, uint, uint, source, ...start],
      upload,
    );
  const fromArray = form(nullable(view));
  const fromArrayAt = form(view, int64);
  const fromBuffer = form(int64);
  return (args) => {
    if (isPicture(args.at(-1))) return fromPicture;
    if (version === 1) return fromArray;
    return args.length > 9 ? fromArrayAt : typeof args[8] === 'number' ? fromBuffer : fromArray;
  };
}

export const textureImages: Module = {
  webgl1: { calls: { texImage2D: uploadForms(1, texImage2D), texSubImage2D: uploadForms(1, texSubImage2D) } },
  webgl2: {
    calls: {
      texImage2D: uploadForms(2, texImage2D),
      texSubImage2D: uploadForms(2, texSubImage2D),
      texStorage2D: command([uint, int, uint, int, int], texStorage2D),
    },
  },
};
