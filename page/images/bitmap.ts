// The form in which images, canvases and bitmaps hand their pixels to one another, and to WebGL.
import type { ColorSpace } from '../../rasterizer/hosted.ts';

export interface Bitmap {
  readonly width: number;
  readonly height: number;
  /** RGBA, one byte a channel, top row first. It never changes, so what is made from a bitmap can be kept by it. */
  readonly data: Uint8Array;
  readonly premultiplied: boolean;
  /** sRGB if it is absent. A source gives another only to a reader that has asked for one. */
  readonly colorSpace?: ColorSpace;
}

export interface ReadOptions {
  /** False to ignore a file's colour profile and gamma. */
  convertColors?: boolean;
  /** The space that the colours are meant for. A reader that names one must convert what comes in the other. */
  colorSpace?: ColorSpace;
  /** True to take the high byte of a 16-bit level, as Chromium does for a Blob. */
  cutsLevels?: boolean;
  /** The size at which a vector image is drawn. Other sources ignore it. */
  size?: { width: number; height: number };
}

export interface ImageSource {
  /** WebGL's unpacking flags do not apply to a `bitmap`, and a 2D canvas does not draw `data`. */
  readonly kind: 'image' | 'canvas' | 'bitmap' | 'data';
  /** Whether `read` takes a size. */
  readonly isVector?: boolean;
  /** Whether it is an SVG without a size of its own, in an element that gives it none. WebGL takes it as empty. */
  readonly lacksSize?: boolean;
  /** Of an image, in CSS pixels, or of a canvas. With `srcset` or `drawingBufferStorage`, its bitmap may have another. */
  readonly naturalSize?: { width: number; height: number };
  /** Null for an image that has not loaded. It throws where the standards do, as for a closed `ImageBitmap`. */
  read(options?: ReadOptions): Bitmap | null;
}

/** The key of the method by which an object is a source of pixels. */
export const IMAGE_SOURCE = Symbol('imageSource');

export function imageSourceOf(value: unknown): ImageSource | undefined {
  return (value as { [IMAGE_SOURCE]?: () => ImageSource } | null | undefined)?.[IMAGE_SOURCE]?.();
}

/** Images and 2D canvases past either limit are refused before any memory is taken for them. */
export const MAX_BITMAP_SIDE = 32767;
export const MAX_BITMAP_PIXELS = 8192 * 8192;

export function transparentBitmap({ width, height }: Pick<Bitmap, 'width' | 'height'>): Bitmap {
  return { width, height, data: new Uint8Array(4 * width * height), premultiplied: true };
}
