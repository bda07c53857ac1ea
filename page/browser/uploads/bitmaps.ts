// Reads an `ImageBitmap`, or a canvas that shows one. Neither says whether it is premultiplied, so this takes note of
// how each is made.
import { isOpaque, premultiplied, unpremultiplied } from '../../images/alpha.ts';
import type { Bitmap } from '../../images/bitmap.ts';
import type { Conversion } from '../../webgl/upload.ts';
import type { Agent, Global } from '../agent.ts';
import { carry } from '../workers/envelope.ts';
import { interfaceOf, wrapConstructor, wrapMethod } from '../wrap.ts';
import { decodedOf } from './image/decode-at-load.ts';
import { isSecurityError, makeBitmap, newContext, textOf, withFrame } from './natives.ts';
import { namedSpaceOf, pixelsOf, readStored, UNCONVERTED } from './stored-pixels.ts';

/** Whether a bitmap, a canvas that shows one, or a video frame is not premultiplied. A clone has no entry. */
export const STRAIGHT = new WeakMap<object, boolean>();
/** For a bitmap that the browser has premultiplied in its own way, the same one before that. We premultiply that. */
const ORIGINALS = new WeakMap<object, ImageBitmap>();

const BLOBS = ['Blob', 'File'];
/** What may hold colours that nothing has premultiplied yet. */
const STRAIGHT_SOURCES = [...BLOBS, 'HTMLImageElement', 'ImageData', 'ImageBitmap'];

let roundsToNearest: boolean | undefined;

/** Chromium rounds to the nearest level as it premultiplies, as we do. Firefox rounds up. */
function premultipliesAsWeDo(): boolean {
  if (roundsToNearest !== undefined) return roundsToNearest;
  const context = newContext({ width: 1, height: 1 });
  const pixel = context.createImageData(1, 1);
  pixel.data.set([10, 0, 0, 128]);
  context.putImageData(pixel, 0, 0);
  return (roundsToNearest = pixelsOf(context).data[0] === 5);
}

/** Chromium premultiplies a WebP by rounding down, and converts a file's colours only after it has premultiplied them. */
async function differsInChromium(made: ImageBitmap, source: unknown): Promise<boolean> {
  const space = withFrame(made, (frame) =>
    frame.format?.endsWith('A') ? (namedSpaceOf(frame) ?? 'other') : undefined,
  );
  if (space === undefined || interfaceOf(source) === 'ImageData') return false;
  if (space !== 'srgb') return true;
  return BLOBS.includes(interfaceOf(source)) && (await textOf((source as Blob).slice(0, 4))) === 'RIFF';
}

/** `args` are those with which the page has asked for `bitmap`. */
async function keepOriginal(bitmap: Promise<ImageBitmap>, args: unknown[], optionsAt: number): Promise<ImageBitmap> {
  const decoded = interfaceOf(args[0]) === 'HTMLImageElement' ? decodedOf(args[0] as HTMLImageElement) : undefined;
  const converts = Object(args[optionsAt]).colorSpaceConversion !== 'none';
  const ofImage = decoded?.converted && (converts ? decoded.converted : decoded.plain);
  const source = ofImage ?? ORIGINALS.get(args[0] as object) ?? args[0];
  const options = Object.create(Object(args[optionsAt]), { premultiplyAlpha: { value: 'none' } });
  const makeOriginal = (): Promise<ImageBitmap | undefined> =>
    makeBitmap(source, ...args.slice(1, optionsAt), options).catch(() => undefined);
  const early = premultipliesAsWeDo() && source === args[0] ? undefined : makeOriginal();
  const made = await bitmap;
  try {
    const original = await (early ?? ((await differsInChromium(made, source)) ? makeOriginal() : undefined));
    if (original === undefined) return made;
    if (isOpaque(readStored(original, original, UNCONVERTED, true))) original.close();
    else ORIGINALS.set(made, original);
  } catch (error) {
    if (!isSecurityError(error)) throw error;
  }
  return made;
}

/** Firefox takes every bitmap for premultiplied as it makes another from it. It does not so mistake image data. */
function withSafeSource({ ImageData }: Global, args: unknown[]): unknown[] {
  const source = args[0] as ImageBitmap;
  const isExact = interfaceOf(source) === 'ImageBitmap' && (STRAIGHT.get(source) || ORIGINALS.has(source));
  if (!isExact || source.width === 0 || premultipliesAsWeDo()) return args;
  try {
    const { width, data } = unpremultiplied(readBitmap(source, UNCONVERTED));
    return args.with(0, new ImageData(new Uint8ClampedArray(data), width));
  } catch (error) {
    if (isSecurityError(error)) return args;
    throw error;
  }
}

export function watchBitmaps({ global }: Agent): void {
  carry('straight', STRAIGHT);
  carry('original bitmap', ORIGINALS);
  wrapMethod(global, 'createImageBitmap', (call, _, given) => {
    const args = withSafeSource(global, given);
    const bitmap = call(args) as Promise<ImageBitmap>;
    const optionsAt = args.length < 5 ? 1 : 5;
    const { premultiplyAlpha, resizeWidth, resizeHeight } = Object(args[optionsAt]);
    const isStraight = premultiplyAlpha === 'none';
    // Resizing is done to premultiplied colours.
    const isResized = (resizeWidth ?? resizeHeight) !== undefined && premultipliesAsWeDo();
    const isAsOurs = isStraight || isResized || !STRAIGHT_SOURCES.includes(interfaceOf(args[0]));
    const ready = isAsOurs ? bitmap : global.Promise.resolve(keepOriginal(bitmap, args, optionsAt));
    return ready.then((made) => (STRAIGHT.set(made, isStraight), made));
  });
  wrapMethod<ImageBitmap>(
    global.ImageBitmap.prototype,
    'close',
    (call, bitmap) => (ORIGINALS.get(bitmap)?.close(), call()),
  );
  wrapMethod(global.OffscreenCanvas.prototype, 'transferToImageBitmap', (call, canvas) => {
    const made = call() as ImageBitmap;
    STRAIGHT.set(made, STRAIGHT.get(canvas as object) ?? false);
    return made;
  });
  wrapMethod<ImageBitmapRenderingContext>(
    global.ImageBitmapRenderingContext?.prototype,
    'transferFromImageBitmap',
    (call, { canvas }, [bitmap]) => {
      call();
      STRAIGHT.set(canvas, STRAIGHT.get(bitmap as object) === true);
    },
  );
  wrapConstructor(global, 'VideoFrame', (call, _, [source]) => {
    const frame = call() as VideoFrame;
    const isBytes = ArrayBuffer.isView(source) || interfaceOf(source).endsWith('ArrayBuffer');
    if (isBytes || STRAIGHT.get(source as object)) STRAIGHT.set(frame, true);
    return frame;
  });
}

export function readBitmap(bitmap: ImageBitmap, conversion: Conversion): Bitmap {
  const original = ORIGINALS.get(bitmap);
  if (original !== undefined) return premultiplied(readStored(original, original, conversion, true));
  const isStraight = STRAIGHT.get(bitmap);
  const pixels = readStored(bitmap, bitmap, conversion, isStraight);
  // One on the GPU had to be drawn.
  return isStraight ? unpremultiplied(pixels) : pixels;
}
