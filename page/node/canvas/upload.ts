// Reads the images, canvases, bitmaps and image data of a page in Node, to fill textures from them.
import { type Bitmap, type ImageSource, imageSourceOf } from '../../images/bitmap.ts';
import type { WebGLSurface } from '../../webgl/surface.ts';
import { conversionFor, uploadBitmap, uploadSizeless } from '../../webgl/upload.ts';
import type { Realm } from '../realm/realm.ts';

type Methods = Record<string, (...args: unknown[]) => unknown>;

const VIDEO_TAGS = ['[object HTMLVideoElement]', '[object VideoFrame]'];

function isVideo(source: unknown): source is HTMLVideoElement {
  return (
    VIDEO_TAGS.includes(Object.prototype.toString.call(source)) || (source as Element | null)?.localName === 'video'
  );
}

function reportVideo(realm: Realm, method: string, video: HTMLVideoElement): void {
  const url = video.currentSrc || video.src || video.querySelector?.('source')?.src;
  realm.environment.faults.add(
    `${method} was given a video${url ? ` (${url})` : ''}, and videos are not decoded in Node. ` +
      'Run the page with --browser chromium.',
  );
}

/** The pixels, or why there are none. */
function readSource(gl: WebGL2RenderingContext, source: ImageSource, element: unknown): Bitmap | string {
  const { width, height } = element as HTMLImageElement;
  const size = source.kind === 'image' && width * height > 0 ? { width, height } : undefined;
  try {
    return source.read({ ...conversionFor(gl, source.kind), size }) ?? 'the image has not loaded';
  } catch (error) {
    if ((error as Error).name !== 'InvalidStateError') throw error;
    return (error as Error).message;
  }
}

/** Makes a call of `texImage2D` or one of its kin, whose source is always the last argument. */
export function upload(realm: Realm, { gl, canvas }: WebGLSurface, method: string, args: unknown[]): void {
  const given = args.at(-1);
  const isObject = typeof given === 'object' && given !== null && !ArrayBuffer.isView(given);
  if (isObject && isVideo(given)) return reportVideo(realm, method, given);
  const source = isObject ? imageSourceOf(given) : undefined;
  if (source === undefined) return void (gl as unknown as Methods)[method](...args);
  const problem = uploadSource(gl, method, args);
  if (problem !== undefined) canvas.raise('INVALID_VALUE', method, problem);
}

/** The same for a last argument that is known to be a source. If that has no pixels, it returns why. */
export function uploadSource(gl: WebGL2RenderingContext, method: string, args: unknown[]): string | undefined {
  if (gl.isContextLost()) return undefined;
  const source = imageSourceOf(args.at(-1))!;
  if (source.lacksSize) return uploadSizeless(gl, method, args);
  const bitmap = readSource(gl, source, args.at(-1));
  if (typeof bitmap === 'string') return bitmap;
  uploadBitmap(gl, method, args, bitmap, source.kind);
  return undefined;
}
