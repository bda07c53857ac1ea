// Reads a source's pixels as the browser stores them.
//
// A 2D canvas multiplies by alpha whatever is drawn on it, and so loses the colour under alpha. A `VideoFrame` does not:
// it wraps the stored bytes, whether they are premultiplied or not. Its `copyTo` returns a promise, but has filled the
// array by then unless the pixels are on the GPU.
import { multiplyLevelsByAlpha } from '../../../rasterizer/hosted.ts';
import { isOpaque, premultiplied } from '../../images/alpha.ts';
import type { Bitmap } from '../../images/bitmap.ts';
import { bitmapOfLevels } from '../../images/levels.ts';
import { upright } from '../../images/orientation.ts';
import type { Conversion } from '../../webgl/upload.ts';
import { interfaceOf } from '../wrap.ts';
import { cloneBitmap, type Context2D, newContext, type Size, startCopy, withFrame } from './natives.ts';
import { readPng } from './png.ts';

/** Written where the last pixel will go, to learn whether it has come. A pixel can equal one of them, but not both. */
const MARKS = [0x00563412, 0x00a9cbed];

/** By a frame's clockwise rotation: EXIF's number without a flip, and with one. */
const ORIENTATIONS: Record<number, number[]> = { 0: [1, 2], 90: [6, 5], 180: [3, 4], 270: [8, 7] };

export const UNCONVERTED: Conversion = { convertColors: false, colorSpace: 'srgb' };

/** RGBA, upright. Undefined if the frame has no 8-bit RGB, or cannot be read at once. */
function copyOf(frame: VideoFrame): (Size & { data: Uint8Array }) | undefined {
  const {
    format,
    visibleRect,
    rotation = 0,
    flip = false,
  } = frame as VideoFrame & { rotation?: number; flip?: boolean };
  if (format === null || !/^(RGB|BGR)[AX]$/.test(format)) return undefined;
  const { width, height } = visibleRect!;
  const data = new Uint8Array(4 * width * height);
  const pixels = new Uint32Array(data.buffer);
  const hasCome = MARKS.some((mark) => {
    pixels[pixels.length - 1] = mark;
    startCopy(frame, data);
    return pixels[pixels.length - 1] !== mark;
  });
  if (!hasCome) return undefined;
  if (format.startsWith('BGR')) {
    for (let at = 0; at < pixels.length; at++) {
      const pixel = pixels[at];
      pixels[at] = (pixel & 0xff00ff00) | ((pixel >> 16) & 0xff) | ((pixel & 0xff) << 16);
    }
  }
  if (format.endsWith('X')) for (let at = 3; at < data.length; at += 4) data[at] = 255;
  return upright({ width, height, data, premultiplied: false }, ORIENTATIONS[rotation][Number(flip)]);
}

/** Undefined for any other space, such as that of a file's own profile. */
export function namedSpaceOf({ colorSpace: { primaries, transfer } }: VideoFrame): PredefinedColorSpace | undefined {
  if (transfer !== 'iec61966-2-1') return undefined;
  return primaries === 'bt709' ? 'srgb' : (primaries as string) === 'smpte432' ? 'display-p3' : undefined;
}

function hasColorAboveAlpha(data: Uint8Array): boolean {
  for (let at = 0; at < data.length; at += 4) {
    const alpha = data[at + 3];
    if (alpha < 255 && (data[at] > alpha || data[at + 1] > alpha || data[at + 2] > alpha)) return true;
  }
  return false;
}

export function drawn(source: CanvasImageSource, size: Size, settings?: object): Context2D {
  const context = newContext(size, settings);
  context.drawImage(source, 0, 0, size.width, size.height);
  return context;
}

/** What a context of ours holds. Browsers round differently as they divide by alpha, so this avoids `getImageData`. */
export function pixelsOf(context: Context2D, colorSpace: PredefinedColorSpace = 'srgb'): Bitmap {
  const stored = withFrame(context.canvas, copyOf);
  if (stored !== undefined) return { ...stored, premultiplied: true, colorSpace };
  const { width, height, data } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  return premultiplied({ width, height, data: new Uint8Array(data.buffer), premultiplied: false, colorSpace });
}

/** A browser that has only sRGB canvases leaves the conversion to us. */
export function spaceOf(context: Context2D): PredefinedColorSpace {
  return context.getImageData(0, 0, 1, 1).colorSpace ?? 'srgb';
}

/** The browser converts the colours. The result is premultiplied. */
export function readDrawn(source: CanvasImageSource, size: Size, { colorSpace }: Conversion): Bitmap {
  const context = drawn(source, size, { colorSpace });
  return pixelsOf(context, spaceOf(context));
}

/** The browser converts the colours of a frame that has no alpha without multiplying them. */
function readConverted(source: CanvasImageSource, stored: Bitmap, conversion: Conversion): Bitmap {
  const init = { timestamp: 0, alpha: 'discard' } as const;
  const colors = withFrame(source, (frame) => readDrawn(frame, stored, conversion), init)!;
  for (let at = 3; at < stored.data.length; at += 4) colors.data[at] = stored.data[at];
  return { ...colors, premultiplied: false };
}

/** A canvas that shows a bitmap saves its pixels as they are, in a PNG of 16 bits. A worker cannot wait for that. */
function readThroughPng(bitmap: ImageBitmap): Bitmap | undefined {
  const canvas = globalThis.document?.createElementNS('http://www.w3.org/1999/xhtml', 'canvas') as HTMLCanvasElement;
  if (canvas === undefined) return undefined;
  canvas.getContext('bitmaprenderer')!.transferFromImageBitmap(cloneBitmap(bitmap));
  const text = atob(canvas.toDataURL().split(',')[1]);
  const file = new Uint8Array(text.length);
  for (let at = 0; at < file.length; at++) file[at] = text.charCodeAt(at);
  const saved = readPng(file);
  return saved?.width === bitmap.width && saved.height === bitmap.height ? saved : undefined;
}

/** For a source of half floats. Their precision outlasts premultiplying, except where alpha is 0. */
function readHalfFloats(
  source: CanvasImageSource,
  size: Size,
  colorSpace: PredefinedColorSpace,
  isStraight: boolean,
): Bitmap {
  const { width, height } = size;
  const context = drawn(source, size, { colorSpace, colorType: 'float16' });
  const { data } = context.getImageData(0, 0, width, height, { pixelFormat: 'rgba-float16' } as ImageDataSettings);
  const levels = data.BYTES_PER_ELEMENT === 1 ? Float32Array.from(data, (byte) => byte / 255) : new Float32Array(data);
  if (!isStraight) multiplyLevelsByAlpha(levels);
  return bitmapOfLevels({ width, height, premultiplied: !isStraight, colorSpace }, levels);
}

/**
 * `isStraight` is whether the source is not premultiplied, where that is known. `size` is its upright size in pixels.
 * It throws a `SecurityError` for a tainted source.
 */
export function readStored(
  source: CanvasImageSource,
  size: Size,
  conversion: Conversion,
  isStraight?: boolean,
): Bitmap {
  const read = (frame: VideoFrame): Bitmap | undefined => {
    const space = namedSpaceOf(frame);
    const isAsWanted = !conversion.convertColors || space === 'srgb' || space === conversion.colorSpace;
    if (frame.format === null) {
      const floats = readHalfFloats(
        source,
        size,
        isAsWanted ? (space ?? 'srgb') : conversion.colorSpace,
        isStraight === true,
      );
      const lostColors = isStraight && space === 'srgb' && interfaceOf(source) === 'ImageBitmap' && !isOpaque(floats);
      return (lostColors ? readThroughPng(source as ImageBitmap) : undefined) ?? floats;
    }
    // Chromium divides a canvas on the GPU by alpha as it makes a frame of it. Drawing what is premultiplied loses nothing.
    if (isStraight === false && frame.format.endsWith('A'))
      return readDrawn(source, size, isAsWanted ? { ...conversion, colorSpace: space ?? 'srgb' } : conversion);
    const copy = copyOf(frame);
    if (copy === undefined) return undefined;
    const stored = { ...copy, premultiplied: !isStraight && !hasColorAboveAlpha(copy.data) };
    if (isAsWanted) return { ...stored, colorSpace: space };
    return stored.premultiplied ? readDrawn(source, stored, conversion) : readConverted(source, stored, conversion);
  };
  return withFrame(source, read) ?? readDrawn(source, size, conversion);
}
