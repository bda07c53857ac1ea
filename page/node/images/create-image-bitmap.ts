// `createImageBitmap` (HTML, "The ImageBitmap interface").
import type { ColorSpace } from '../../../rasterizer/hosted.ts';
import { messageOf } from '../../../support/messages.ts';
import { blobContents } from '../loading/blob.ts';
import type { Realm } from '../realm/realm.ts';
import { premultiplied, unpremultiplied } from '../../images/alpha.ts';
import { type Bitmap, type ImageSource, imageSourceOf } from '../../images/bitmap.ts';
import { inColorSpace } from '../../images/color-space.ts';
import { crop, type Rectangle } from '../../images/crop.ts';
import { checkSize, decodeImage } from './decode.ts';
import { reportUndecodable } from './failures.ts';
import type { Size } from './formats/format.ts';
import { ImageBitmap } from './image-bitmap.ts';
import { enumOption } from './options.ts';
import { flipped, resize } from './transform.ts';

interface Request {
  rectangle?: Rectangle;
  resizeWidth?: number;
  resizeHeight?: number;
  resizeQuality: ResizeQuality;
  flips: boolean;
  premultiplies: boolean;
  convertColors: boolean;
}

type Reader = (colorSpace: ColorSpace) => Bitmap;

const LABEL = 'createImageBitmap';

const failure = (realm: Realm, name: string, cause: string): Error =>
  realm.error(name, `Failed to execute 'createImageBitmap': ${cause}.`);

export function createImageBitmap(realm: Realm, source: unknown, ...rest: unknown[]): Promise<ImageBitmap> {
  try {
    const request = requestOf(realm, rest);
    const blob = blobContents(source);
    const [read, remaining] =
      blob === undefined ? openSource(realm, source, request) : [blobReader(realm, blob, request), request];
    return realm.later(LABEL, () => {
      const inSpace = (colorSpace: ColorSpace): Bitmap => finish(realm, read(colorSpace), remaining);
      const bitmap = inSpace('srgb');
      const isWide = bitmap.colorSpace === 'display-p3';
      const hasFile = blob !== undefined || imageSourceOf(source)?.kind === 'image';
      const inDisplayP3 = isWide ? () => bitmap : hasFile ? () => inSpace('display-p3') : undefined;
      return realm.create(ImageBitmap, inColorSpace(bitmap), inDisplayP3);
    });
  } catch (error) {
    return realm.builtIns.Promise.reject(error);
  }
}

function requestOf(realm: Realm, args: unknown[]): Request {
  if (args.length === 2 || args.length === 3) throw failure(realm, 'TypeError', 'It takes 1, 2, 5 or 6 arguments');
  const options = args[args.length < 4 ? 0 : 4] as ImageBitmapOptions | null | undefined;
  if (options !== undefined && typeof options !== 'object')
    throw failure(realm, 'TypeError', 'The options must be an object');
  const [resizeWidth, resizeHeight] = [options?.resizeWidth, options?.resizeHeight].map((given) => {
    if (given === undefined) return undefined;
    const side = Math.trunc(Number(given));
    if (!(side >= 0 && side < 2 ** 32)) throw failure(realm, 'TypeError', `${given} is no size to resize to`);
    if (side === 0) throw failure(realm, 'InvalidStateError', 'The resize width or height is 0');
    return side;
  });
  return {
    resizeWidth,
    resizeHeight,
    resizeQuality: enumOption(realm, options, 'resizeQuality', ['low', 'pixelated', 'medium', 'high']),
    // `none` is the old name of `from-image`.
    flips: enumOption(realm, options, 'imageOrientation', ['from-image', 'flipY', 'none']) === 'flipY',
    premultiplies: enumOption(realm, options, 'premultiplyAlpha', ['default', 'premultiply', 'none']) !== 'none',
    convertColors: enumOption(realm, options, 'colorSpaceConversion', ['default', 'none']) !== 'none',
    rectangle: args.length < 4 ? undefined : rectangleOf(realm, args),
  };
}

function rectangleOf(realm: Realm, args: unknown[]): Rectangle {
  const [x, y, width, height] = args.slice(0, 4).map((value) => Number(value) | 0);
  if (width === 0 || height === 0) throw failure(realm, 'RangeError', 'The width or height of the crop rectangle is 0');
  return { x: Math.min(x, x + width), y: Math.min(y, y + height), width: Math.abs(width), height: Math.abs(height) };
}

/** The bytes of a test runner's Blob can be had only in a later task. */
function blobReader(realm: Realm, blob: { bytes: Uint8Array }, { convertColors }: Request): Reader {
  return (colorSpace) => {
    const { bytes } = blob;
    try {
      return decodeImage(bytes, { convertColors, colorSpace, cutsLevels: true });
    } catch (cause) {
      throw reportUndecodable(realm, { bytes }, cause);
    }
  };
}

/** The pixels, and what is still to be done to them. What the page does to the source after this call must not show. */
function openSource(realm: Realm, value: unknown, request: Request): [Reader, Request] {
  const source = imageSourceOf(value);
  if (source === undefined && (value as Element | null | undefined)?.localName === 'video') {
    realm.environment.faults.add(
      'createImageBitmap was given a video, which is not supported. Use an image or a canvas.',
    );
    throw failure(realm, 'InvalidStateError', 'The video has no frame');
  }
  if (source === undefined)
    throw failure(realm, 'TypeError', 'The source must be an image, a canvas, a Blob, an ImageData or an ImageBitmap');
  const [size, remaining] = source.isVector ? planVectorImage(realm, source, request) : [undefined, request];
  const read = (colorSpace: ColorSpace): Bitmap | null =>
    source.read({ convertColors: request.convertColors, colorSpace, size });
  const bitmap = read('srgb');
  if (bitmap === null) throw failure(realm, 'InvalidStateError', 'The image has not loaded');
  if (bitmap.data.length === 0) throw failure(realm, 'InvalidStateError', 'The source has a side of 0');
  // Only an image's file stays as it is, and can be read again later.
  return [(colorSpace) => (source.kind === 'image' ? read(colorSpace) : null) ?? bitmap, remaining];
}

/** A vector image is drawn at the scale of the result, and so needs no resizing. */
function planVectorImage(realm: Realm, source: ImageSource, request: Request): [Size, Request] {
  const whole = source.naturalSize!;
  const { x, y, ...part } = request.rectangle ?? { x: 0, y: 0, ...whole };
  const wanted = resultSize(realm, part, request);
  const across = (length: number): number => Math.round((length * wanted.width) / part.width);
  const down = (length: number): number => Math.round((length * wanted.height) / part.height);
  return [
    { width: Math.max(1, across(whole.width)), height: Math.max(1, down(whole.height)) },
    { ...request, rectangle: { x: across(x), y: down(y), ...wanted }, resizeWidth: undefined, resizeHeight: undefined },
  ];
}

/** One side alone keeps the proportions. */
function resultSize(realm: Realm, part: Size, { resizeWidth, resizeHeight }: Request): Size {
  const size = {
    width: resizeWidth ?? Math.ceil((part.width * (resizeHeight ?? part.height)) / part.height),
    height: resizeHeight ?? Math.ceil((part.height * (resizeWidth ?? part.width)) / part.width),
  };
  try {
    [part, size].forEach(checkSize);
    return size;
  } catch (cause) {
    const message = `An ImageBitmap cannot be made: ${messageOf(cause)}.`;
    realm.environment.faults.add(message);
    throw realm.error('InvalidStateError', message);
  }
}

function finish(realm: Realm, source: Bitmap, request: Request): Bitmap {
  const rectangle = request.rectangle ?? { x: 0, y: 0, width: source.width, height: source.height };
  const size = resultSize(realm, rectangle, request);
  const part = (request.premultiplies ? premultiplied : unpremultiplied)(crop(source, rectangle));
  return resize(request.flips ? flipped(part) : part, size, request.resizeQuality);
}
