// Filling textures with pixels from arrays, pixel buffers and pictures: `texImage` and `texSubImage`, in 2D and 3D.
import { GL } from '../../../core/formats/enums.ts';
import { FORMATS, isInteger } from '../../../core/formats/formats.ts';
import { int, int64, nullable, uint, view, type Converter } from '../../bindings/idl.ts';
import { command, type Call, type Module, type Overloads } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { swizzleFor } from '../../images/client-formats.ts';
import {
  convertPixels,
  offsetBy,
  flippedVertically,
  packedPixels,
  type Box,
  type Pixels,
  type Size,
} from '../../images/convert.ts';
import { checkFormatAndType, isColor, uploadFormat, type InternalFormat } from '../../images/internal-formats.ts';
import { isPicture, picture, readPicture, type Picture } from '../../images/picture.ts';
import { texelsToWrite, type ImageStore } from '../../images/store.ts';
import { checkNoPixelBuffer, checkPixelStoreBounds, locatePixels } from './pixel-store.ts';
import {
  addressLevel,
  checkDefinable,
  checkLevelSize,
  defineLevel,
  levelContaining,
  wholeBox,
} from './texture-levels.ts';
import type { Dimensions } from './texture-levels.ts';

/** An array, a byte offset into the pixel unpack buffer, a picture, or nothing. */
type Source = ArrayBufferView | number | Picture | null;

/** The arguments that every upload ends with. `start` is the array's first element. */
interface Upload {
  readonly dimensions: Dimensions;
  readonly format: number;
  readonly type: number;
  readonly source: Source;
  readonly start: number;
}

/** Writes the pixels that were checked into a box of a level. */
type Fill = (store: ImageStore, box: Box) => void;

/**
 * WebGL 2.0, "Texture objects": of the integer formats, only those of unsigned bytes take pictures. As in Chromium, the
 * error blames the internal format if the call names one that takes no picture of any type, and otherwise the type.
 */
function checkTakesPictures(internal: InternalFormat, type: number, namesFormat: boolean): void {
  const formatTakes = isInteger(internal.storage) ? type === GL.UNSIGNED_BYTE : isColor(internal) && type !== GL.BYTE;
  if (!formatTakes && namesFormat) throw invalidValue('a picture cannot fill that internal format');
  const typeTakes =
    type === GL.UNSIGNED_INT_2_10_10_10_REV ? internal.id === GL.RGB10_A2 : type !== GL.UNSIGNED_INT_5_9_9_9_REV;
  if (!formatTakes || !typeTakes) throw invalidEnum('type for a picture', type);
}

/** An integer format takes a picture's bytes as its numbers. */
function asIntegers(pixels: Pixels, size: Size): Pixels {
  if (pixels.format === FORMATS.RGBA8) return { ...pixels, format: FORMATS.RGBA8UI };
  const { width, height, depth } = size;
  const bytes = packedPixels(FORMATS.RGBA8, new Uint8Array(4 * width * height * depth), width, height);
  convertPixels(pixels, bytes, size);
  return asIntegers(bytes, size);
}

/** A picture is flipped whole, and the pixel store then picks from it. The images of a 3D upload are stacked in it. */
function pixelsOfPicture(context: Context, source: Picture, dimensions: Dimensions, size: Size): Pixels {
  const { flipY, premultiplyAlpha } = context.conversions;
  const { skipPixels, skipRows } = context.unpack;
  const imageHeight = (dimensions === 3 && context.unpack.imageHeight) || size.height;
  const skipImages = dimensions === 3 ? context.unpack.skipImages : 0;
  const rows = skipRows + (skipImages + size.depth - 1) * imageHeight + size.height;
  checkPixelStoreBounds('picture', skipPixels + size.width, source.width);
  checkPixelStoreBounds('picture', rows, source.height);
  const whole = readPicture(source, premultiplyAlpha, context.settings.unpackColorSpace ?? 'srgb');
  const pixels = flipY ? flippedVertically(whole, source.height) : whole;
  return offsetBy({ ...pixels, slicePitch: imageHeight * pixels.rowPitch }, skipPixels, skipRows, skipImages);
}

function checkSource(context: Context, internal: InternalFormat, { source, type }: Upload, namesFormat: boolean): void {
  if (typeof source !== 'number') checkNoPixelBuffer(context, 'unpack');
  if (source === null) return;
  if (!internal.sized && !isColor(internal)) throw invalidOperation("WebGL 1's depth textures take no pixels");
  if (isPicture(source)) checkTakesPictures(internal, type, namesFormat);
}

/** Finds the pixels of an upload, and checks that there are enough. Null if it has none. */
function prepareFill(context: Context, internal: InternalFormat, size: Size, upload: Upload): Fill | null {
  const { dimensions, format, type, source, start } = upload;
  const { flipY, premultiplyAlpha } = context.conversions;
  const fill = (pixels: Pixels, given: string | undefined, premultiply: boolean): Fill => {
    return ({ image }, box) => {
      if (image === null) return;
      const texels = texelsToWrite(context.device, image, box);
      convertPixels(pixels, texels, box, { swizzle: swizzleFor(format, given), premultiply, device: context.device });
    };
  };
  if (source === null) return null;
  if (isPicture(source)) {
    const pixels = pixelsOfPicture(context, source, dimensions, size);
    return fill(isInteger(internal.storage) ? asIntegers(pixels, size) : pixels, 'RGBA', false);
  }
  if ((flipY || premultiplyAlpha) && (typeof source === 'number' || dimensions === 3)) {
    throw invalidOperation('3D arrays and pixel buffers cannot be flipped or premultiplied');
  }
  const memory = typeof source === 'number' ? source : { array: source, start };
  const pixels = locatePixels(context, 'unpack', memory, { format, type, size, dimensions });
  return fill(flipY ? flippedVertically(pixels, size.height) : pixels, undefined, premultiplyAlpha);
}

function texImage(
  context: Context,
  target: number,
  level: number,
  id: number,
  size: Size,
  border: number,
  upload: Upload,
): void {
  const address = addressLevel(context, upload.dimensions, target, level);
  const internal = uploadFormat(context, id, upload.format, upload.type);
  checkLevelSize(context, address, size, border);
  checkDefinable(address, internal, size);
  if (!internal.sized && !isColor(internal) && (target !== GL.TEXTURE_2D || level > 0)) {
    throw invalidOperation("WebGL 1's depth textures are 2D and have one level");
  }
  checkSource(context, internal, upload, true);
  const fill = prepareFill(context, internal, size, upload);
  const store = defineLevel(context, address, internal, size, fill === null ? 'zeros' : 'overwritten');
  fill?.(store, wholeBox(size));
}

function texSubImage(context: Context, target: number, level: number, box: Box, upload: Upload): void {
  const address = addressLevel(context, upload.dimensions, target, level);
  checkFormatAndType(context, upload.format, upload.type);
  const store = levelContaining(address, box);
  if (store.format.blocks) throw invalidOperation('the texture is compressed');
  const internal = uploadFormat(context, store.format.id, upload.format, upload.type);
  if (internal !== store.format && context.version === 1) throw invalidOperation('the texture has another type');
  checkSource(context, internal, upload, false);
  const fill = prepareFill(context, internal, box, upload);
  if (fill === null) throw invalidValue('the pixels are null');
  fill(store, box);
}

/** An upload call: how many numbers come before its format, and what it does with them. */
interface Signature {
  readonly dimensions: Dimensions;
  readonly count: number;
  readonly run: (context: Context, numbers: number[], upload: Upload) => void;
}

const TEX_IMAGE_2D: Signature = {
  dimensions: 2,
  count: 6,
  run: (context, [target, level, id, width, height, border], upload) =>
    texImage(context, target, level, id, { width, height, depth: 1 }, border, upload),
};
const TEX_IMAGE_3D: Signature = {
  dimensions: 3,
  count: 7,
  run: (context, [target, level, id, width, height, depth, border], upload) =>
    texImage(context, target, level, id, { width, height, depth }, border, upload),
};
const TEX_SUB_IMAGE_2D: Signature = {
  dimensions: 2,
  count: 6,
  run: (context, [target, level, x, y, width, height], upload) =>
    texSubImage(context, target, level, { x, y, z: 0, width, height, depth: 1 }, upload),
};
const TEX_SUB_IMAGE_3D: Signature = {
  dimensions: 3,
  count: 8,
  run: (context, [target, level, x, y, z, width, height, depth], upload) =>
    texSubImage(context, target, level, { x, y, z, width, height, depth }, upload),
};

function form({ dimensions, count, run }: Signature, ...tail: Converter<Source>[]): Call {
  const types = [uint, ...Array<Converter<number>>(count - 1).fill(int), uint, uint, ...tail];
  return command<Source[]>(types, (context, ...args) => {
    const [format, type, source, start = 0] = args.slice(count) as [number, number, Source, number?];
    run(context, args as number[], { dimensions, format, type, source, start });
  });
}

/** The form that leaves out the size after its first `count` numbers, since a picture has one. */
function shortForm({ run }: Signature, count: number): Call {
  const sized: Signature['run'] = (context, numbers, upload) => {
    const { width, height } = upload.source as Picture;
    run(context, [...numbers.slice(0, count), int(width), int(height), 0], upload);
  };
  return form({ dimensions: 2, count, run: sized }, picture);
}

/** Tells the forms of an upload call apart by their last arguments. */
function forms(version: 1 | 2, signature: Signature, shortCount?: number): Overloads {
  const sourceAt = signature.count + 2;
  const fromArray = form(signature, nullable(view));
  const fromArrayAt = form(signature, nullable(view), int64);
  const fromBuffer = form(signature, int64);
  const fromPicture = form(signature, picture);
  const short = shortCount === undefined ? fromArray : shortForm(signature, shortCount);
  return (args) => {
    const source = args[sourceAt];
    if (args.length - 3 === shortCount) return short;
    if (version === 1) return fromArray;
    if (args.length > sourceAt + 1) return fromArrayAt;
    if (source === null || source === undefined || ArrayBuffer.isView(source)) return fromArray;
    return typeof source === 'object' ? fromPicture : fromBuffer;
  };
}

export const textureImages: Module = {
  webgl1: { calls: { texImage2D: forms(1, TEX_IMAGE_2D, 3), texSubImage2D: forms(1, TEX_SUB_IMAGE_2D, 4) } },
  webgl2: {
    calls: {
      texImage2D: forms(2, TEX_IMAGE_2D, 3),
      texSubImage2D: forms(2, TEX_SUB_IMAGE_2D, 4),
      texImage3D: forms(2, TEX_IMAGE_3D),
      texSubImage3D: forms(2, TEX_SUB_IMAGE_3D),
    },
  },
};
