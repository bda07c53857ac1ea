// Drawing images, and reading and writing pixels.
import { type Affine, keepsAxes, lengthOf, multiply } from '../../geometry/affine.ts';
import { premultiplied, unpremultiplied } from '../../../images/alpha.ts';
import {
  type Bitmap,
  type ImageSource,
  imageSourceOf,
  MAX_BITMAP_PIXELS,
  transparentBitmap,
} from '../../../images/bitmap.ts';
import { ImageData } from '../../images/image-data.ts';
import { crop } from '../../../images/crop.ts';
import type { Realm } from '../../realm/realm.ts';
import { skia } from '../../skia/load.ts';
import { smoothingOf } from '../drawing/compositing.ts';
import type { Drawing, Rectangle } from '../drawing/drawing.ts';
import { imageOf, MITCHELL, samplingOf } from '../drawing/shaders.ts';
import { makeOpaque } from '../drawing/surface.ts';
import { areFinite, ContextMixin, DRAWING, REALM, tooFewArguments } from './mixins.ts';
import { rectangleOf } from './shapes.ts';

/** A vector image is drawn at the size at which it is shown, up to this many pixels a side. */
const MAX_VECTOR_SIDE = 4096;

export function drawableSource(realm: Realm, image: unknown): ImageSource {
  const source = imageSourceOf(image);
  if (source !== undefined && source.kind !== 'data') return source;
  throw realm.error(
    'TypeError',
    'The provided value is not of type (HTMLCanvasElement or HTMLImageElement or ImageBitmap or OffscreenCanvas).',
  );
}

/** The transform that takes one rectangle to the other. */
function mapping(from: Rectangle, to: Rectangle): Affine {
  const [scaleX, scaleY] = [(to[2] - to[0]) / (from[2] - from[0]), (to[3] - to[1]) / (from[3] - from[1])];
  return [scaleX, 0, 0, scaleY, to[0] - from[0] * scaleX, to[1] - from[1] * scaleY];
}

function mapped([left, top, right, bottom]: Rectangle, [scaleX, , , scaleY, x, y]: Affine): Rectangle {
  return [left * scaleX + x, top * scaleY + y, right * scaleX + x, bottom * scaleY + y];
}

function drawBitmap(drawing: Drawing, bitmap: Bitmap, from: Rectangle, to: Rectangle): void {
  const { state } = drawing;
  const [a, b, c, d] = state.transform;
  const toPixels = multiply(state.transform, mapping(from, to));
  // As in Chromium, upright images have hard edges, so that tiles leave no seams.
  const isThin = (to[2] - to[0]) * lengthOf(a, b) < 1 || (to[3] - to[1]) * lengthOf(c, d) < 1;
  const hasSoftEdges = !keepsAxes(state.transform) || isThin;
  drawing.draw(
    {
      draw(canvas, paint) {
        const sampling = samplingOf(smoothingOf(state), toPixels);
        paint.setAntiAlias(hasSoftEdges);
        if (sampling === undefined)
          canvas.drawImageRectCubic(imageOf(bitmap), [...from], [...to], MITCHELL, MITCHELL, paint);
        else canvas.drawImageRectOptions(imageOf(bitmap), [...from], [...to], ...sampling, paint);
      },
    },
    { bitmap },
  );
}

/** Web IDL's `[EnforceRange] long`. */
function integersOf(realm: Realm, ...values: number[]): number[] {
  if (values.every((value) => Math.abs(value) < 2 ** 31)) return values.map((value) => value | 0);
  throw realm.error('TypeError', "A value is not of type 'long'.");
}

function createImageData(realm: Realm, width: number, height: number, settings?: ImageDataSettings): ImageData {
  if (Math.abs(width * height) > MAX_BITMAP_PIXELS)
    throw realm.error('RangeError', `${width}x${height} is more than the limit of ${MAX_BITMAP_PIXELS} pixels.`);
  const Class: new (realm: Realm, width: number, height: number, settings?: ImageDataSettings) => ImageData = ImageData;
  return realm.create(Class, Math.abs(width), Math.abs(height), settings);
}

function checkImageData(realm: Realm, value: unknown): ImageData {
  if (value instanceof ImageData) return value;
  throw realm.error('TypeError', "Parameter 1 is not of type 'ImageData'.");
}

export abstract class CanvasImages extends ContextMixin {
  drawImage(image: unknown, x: number, y: number, ...rest: number[]): void {
    const source = drawableSource(this[REALM], image);
    if (![0, 2].includes(rest.length) && rest.length < 6)
      throw tooFewArguments(this[REALM], 'drawImage', rest.length === 1 ? 5 : 9, rest.length + 3);
    const bitmap = areFinite(x, y, ...rest.slice(0, 6)) ? source.read() : null;
    if (bitmap === null) return;
    const { width, height } = (source.kind === 'canvas' ? source.naturalSize : undefined) ?? bitmap;
    const given = rectangleOf(x, y, rest[0] ?? width, rest[1] ?? height);
    const [from, to]: Rectangle[] =
      rest.length < 6 ? [[0, 0, width, height], given] : [given, rectangleOf(rest[2], rest[3], rest[4], rest[5])];
    const inside: Rectangle = [
      Math.max(from[0], 0),
      Math.max(from[1], 0),
      Math.min(from[2], width),
      Math.min(from[3], height),
    ];
    if ([inside, to].some(([left, top, right, bottom]) => left >= right || top >= bottom)) return;

    const [a, b, c, d] = multiply(this[DRAWING].state.transform, mapping(from, to));
    const side = (length: number): number => Math.min(Math.max(Math.round(length), 1), MAX_VECTOR_SIDE);
    const size = { width: side(width * lengthOf(a, b)), height: side(height * lengthOf(c, d)) };
    const sharp = source.kind === 'image' && areFinite(a, b, c, d) ? (source.read({ size }) ?? bitmap) : bitmap;
    const toSharp: Affine = [sharp.width / width, 0, 0, sharp.height / height, 0, 0];
    drawBitmap(this[DRAWING], sharp, mapped(inside, toSharp), mapped(inside, mapping(from, to)));
  }

  createImageData(first: unknown, ...rest: [height?: number, settings?: ImageDataSettings]): ImageData {
    const realm = this[REALM];
    if (rest.length === 0) {
      const { width, height, colorSpace } = checkImageData(realm, first);
      return createImageData(realm, width, height, { colorSpace });
    }
    const [width, height] = integersOf(realm, first as number, rest[0]!);
    return createImageData(realm, width, height, rest[1]);
  }

  getImageData(sx: number, sy: number, sw: number, sh: number, ...[settings]: ImageDataSettings[]): ImageData {
    const realm = this[REALM];
    const [x, y, right, bottom] = rectangleOf(
      ...(integersOf(realm, sx, sy, sw, sh) as [number, number, number, number]),
    );
    const result = createImageData(realm, right - x, bottom - y, settings);
    if (result.colorSpace !== 'srgb')
      realm.environment.faults.add(`getImageData cannot give the colorSpace "${result.colorSpace}". Use "srgb".`);
    const whole = this[DRAWING].surface?.view() ?? transparentBitmap({ width: 0, height: 0 });
    result.data.set(unpremultiplied(crop(whole, { x, y, width: result.width, height: result.height })).data);
    return result;
  }

  putImageData(imageData: unknown, dx: number, dy: number, ...dirty: number[]): void {
    const realm = this[REALM];
    const { width, height } = checkImageData(realm, imageData);
    if (dirty.length > 0 && dirty.length < 4) throw tooFewArguments(realm, 'putImageData', 7, dirty.length + 3);
    const [x, y, ...part] = integersOf(
      realm,
      dx,
      dy,
      ...(dirty.length > 0 ? dirty.slice(0, 4) : [0, 0, width, height]),
    );
    const source = imageSourceOf(imageData)!.read()!;
    const { surface, size } = this[DRAWING];
    const wanted = rectangleOf(part[0], part[1], part[2], part[3]);
    const [left, top] = [Math.max(wanted[0], 0, -x), Math.max(wanted[1], 0, -y)];
    const [right, bottom] = [Math.min(wanted[2], width, size.width - x), Math.min(wanted[3], height, size.height - y)];
    if (surface === undefined || left >= right || top >= bottom) return;

    const cropped = crop(source, { x: left, y: top, width: right - left, height: bottom - top });
    if (surface.isOpaque) makeOpaque(cropped.data);
    const bitmap = premultiplied(cropped);
    if (bitmap.width === size.width && bitmap.height === size.height) return surface.replace(bitmap);
    surface.add({
      clip: undefined,
      bitmap,
      run: (canvas) =>
        canvas.writePixels(bitmap.data, bitmap.width, bitmap.height, x + left, y + top, skia().AlphaType.Premul),
    });
  }
}
