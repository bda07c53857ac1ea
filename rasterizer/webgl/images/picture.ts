// The pictures that a texture can be filled from: ImageData and its look-alikes, our own canvases, and 2D canvases.
import { FORMATS } from '../../core/formats/formats.ts';
import { MAX_IMAGE_SIZE } from '../../core/layouts/limits.ts';
import {
  type ColorSpace,
  convertBytes,
  convertLevels,
  divideLevelsByAlpha,
  isColorSpace,
  multiplyLevelsByAlpha,
} from '../../core/numbers/color-spaces.ts';
import { bytesOf } from '../bindings/bytes.ts';
import { classOf, type Converter } from '../bindings/idl.ts';
import { pictureOf } from '../canvas/png.ts';
import { CANVAS_CONTEXTS, type Context } from '../context/context.ts';
import { drawingBufferPixels, storedColors } from '../context/drawing-buffer.ts';
import { invalidValue } from '../context/errors.ts';
import { packedPixels, premultiplyBytes, flippedVertically, type Pixels } from './convert.ts';

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** RGBA bytes or floats, top row first, not premultiplied. A canvas of @napi-rs/canvas has a method of this name. */
  readonly data?: unknown;
  /** sRGB if it is absent. */
  readonly colorSpace?: unknown;
  readonly getContext?: (type: '2d') => CanvasImageData | null;
}

function isBytes(value: unknown): value is Uint8Array | Uint8ClampedArray {
  return ['Uint8Array', 'Uint8ClampedArray'].includes(classOf(value));
}

function isFloats(value: unknown): value is Float32Array {
  return ['Float32Array', 'Float16Array'].includes(classOf(value));
}

export function isPicture(value: unknown): value is Picture {
  if (typeof value !== 'object' || value === null || !('width' in value && 'height' in value)) return false;
  const { data, getContext } = value as Picture;
  return isBytes(data) || isFloats(data) || typeof getContext === 'function';
}

export const picture: Converter<Picture> = (value) => {
  if (isPicture(value)) return value;
  throw new TypeError(
    `Expected a canvas, or an object with width, height and RGBA bytes as data, but got ${classOf(value)}.`,
  );
};

/** A canvas that nothing has drawn on is transparent. */
function straightBytes(source: Picture): Uint8Array {
  const { width, height } = source;
  if (width * height === 0) return new Uint8Array(0);
  const data = isBytes(source.data) ? source.data : source.getContext?.('2d')?.getImageData(0, 0, width, height).data;
  if (!data && Math.max(width, height) > MAX_IMAGE_SIZE) throw invalidValue('the canvas is too large');
  if (!data) return new Uint8Array(4 * width * height);
  if (data.byteLength !== 4 * width * height) {
    throw invalidValue(`a picture of ${width}x${height} has ${4 * width * height} bytes, not ${data.byteLength}`);
  }
  return bytesOf(data);
}

function readFloats(
  { width, height }: Picture,
  data: Float32Array,
  convert: (levels: Float32Array) => void,
  premultiplied: boolean,
): Pixels {
  if (data.length !== 4 * width * height) {
    throw invalidValue(`a picture of ${width}x${height} has ${4 * width * height} floats, not ${data.length}`);
  }
  const levels = new Float32Array(data);
  convert(levels);
  if (premultiplied) multiplyLevelsByAlpha(levels);
  return packedPixels(FORMATS.RGBA32F, bytesOf(levels), width, height);
}

/** The context whose drawing buffer is the picture, if there is one. */
function contextShownBy(source: Picture): Context | undefined {
  const context = CANVAS_CONTEXTS.get(source);
  context?.finishDrawing();
  if (context?.lost !== false || source.width * source.height === 0) return undefined;
  const { width, height } = context.drawingBuffer;
  if (width === source.width && height === source.height) return context;
  throw invalidValue(`the canvas is ${source.width}x${source.height}, but its drawing buffer is ${width}x${height}`);
}

/** Of a drawing buffer of half floats, bottom row first. */
function straightFloats({ device, drawingBuffer, settings }: Context): Float32Array {
  const floats = storedColors(device, drawingBuffer) as Float32Array;
  if (settings.attributes.premultipliedAlpha) divideLevelsByAlpha(floats);
  return floats;
}

/** The picture as RGBA, top row first: in floats if it has those, and otherwise in bytes. */
export function readPicture(source: Picture, premultiplied: boolean, colorSpace: ColorSpace): Pixels {
  const { width, height, data } = source;
  const ownSpace = colorSpaceOf(source);
  const context = contextShownBy(source);
  if (context?.drawingBuffer.color.format.encoding === 'float') {
    const floats = { width, height, data: straightFloats(context), colorSpace: ownSpace };
    return flippedVertically(readPicture(floats, premultiplied, colorSpace), height);
  }
  if (isFloats(data))
    return readFloats(source, data, (levels) => convertLevels(levels, ownSpace, colorSpace), premultiplied);
  if (ownSpace === colorSpace) return readBytes(source, premultiplied);
  // A canvas may have premultiplied its colours. Any others are converted first, while they have all their bits.
  const isPremultiplied = premultiplied && CANVAS_CONTEXTS.has(source);
  const pixels = readBytes(source, isPremultiplied);
  const bytes = pixels.bytes.slice();
  convertBytes(bytes, ownSpace, colorSpace, isPremultiplied);
  if (premultiplied && !isPremultiplied) premultiplyBytes(bytes, 0, width * height);
  return { ...pixels, bytes };
}

function colorSpaceOf(source: Picture): ColorSpace {
  const name = (CANVAS_CONTEXTS.get(source)?.settings ?? source).colorSpace;
  return isColorSpace(name) ? name : 'srgb';
}

function readBytes(source: Picture, premultiplied: boolean): Pixels {
  const { width, height } = source;
  const shown = contextShownBy(source);
  if (premultiplied && shown?.settings.attributes.premultipliedAlpha) {
    const stored = drawingBufferPixels(shown.device, shown.drawingBuffer);
    return flippedVertically(packedPixels(FORMATS.RGBA8, stored, width, height), height);
  }
  const context = CANVAS_CONTEXTS.get(source);
  const straight = straightBytes(context ? pictureOf(source, context) : source);
  const bytes = premultiplied ? straight.slice() : straight;
  if (premultiplied) premultiplyBytes(bytes, 0, width * height);
  return packedPixels(FORMATS.RGBA8, bytes, width, height);
}
