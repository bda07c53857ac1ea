// Reads the pixels of what a page uploads to a texture. docs/internals/browser.md says how, for each kind of source.
import type { Bitmap, ImageSource } from '../../images/bitmap.ts';
import { bitmapOfLevels } from '../../images/levels.ts';
import type { WebGLSurface } from '../../webgl/surface.ts';
import { type Conversion, conversionFor, uploadBitmap, uploadSizeless } from '../../webgl/upload.ts';
import type { Agent } from '../agent.ts';
import { backingOf } from '../canvas/registry.ts';
import { interfaceOf } from '../wrap.ts';
import { readBitmap, STRAIGHT, watchBitmaps } from './bitmaps.ts';
import { decodeImagesAtLoad } from './image/decode-at-load.ts';
import { readImage } from './image/index.ts';
import { isSecurityError } from './natives.ts';
import { readStored } from './stored-pixels.ts';
import { readVideo, readVideoFrame } from './video.ts';

/** A text says why the call is an INVALID_VALUE. Undefined is for a call that does nothing. */
type Reader = (source: never, conversion: Conversion, agent: Agent) => Bitmap | string | undefined;

function readCanvas(canvas: HTMLCanvasElement | OffscreenCanvas, conversion: Conversion): Bitmap | string {
  if (canvas.width * canvas.height === 0) return 'the canvas has no pixels';
  return (
    backingOf(canvas)?.surface.read(conversion) ?? readStored(canvas, canvas, conversion, STRAIGHT.get(canvas) ?? false)
  );
}

function readImageData({ width, height, data, colorSpace }: ImageData): Bitmap | string {
  if (data.length === 0) return 'the ImageData has been detached';
  const layout = { width, height, premultiplied: false, colorSpace };
  if (data.BYTES_PER_ELEMENT > 1) return bitmapOfLevels(layout, new Float32Array(data));
  // No copy is needed, since nothing keeps this bitmap after the call.
  return { ...layout, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}

const SOURCES: Record<string, [ImageSource['kind'], Reader] | undefined> = {
  HTMLImageElement: ['image', (image: HTMLImageElement, conversion, agent) => readImage(agent, image, conversion)],
  HTMLVideoElement: [
    'image',
    (video: HTMLVideoElement, conversion) =>
      video.videoWidth === 0 ? 'the video has not loaded' : readVideo(video, conversion),
  ],
  VideoFrame: ['image', readVideoFrame],
  HTMLCanvasElement: ['canvas', readCanvas],
  OffscreenCanvas: ['canvas', readCanvas],
  ImageBitmap: [
    'bitmap',
    (bitmap: ImageBitmap, conversion) =>
      bitmap.width === 0 ? 'the ImageBitmap is closed' : readBitmap(bitmap, conversion),
  ],
  ImageData: ['data', readImageData],
};

export function installUploads(agent: Agent): void {
  watchBitmaps(agent);
  if (agent.isWindow) decodeImagesAtLoad(agent);
}

/** Makes a call of `texImage2D` or one of its kin, whose source is always the last argument. */
export function upload(agent: Agent, { gl, canvas }: WebGLSurface, method: string, args: unknown[]): void {
  const source = args.at(-1);
  const name = interfaceOf(source);
  if (!Object.hasOwn(SOURCES, name)) return void Reflect.apply(Reflect.get(gl, method), gl, args);
  if (gl.isContextLost()) return;
  if (gl.PIXEL_UNPACK_BUFFER_BINDING !== undefined && gl.getParameter(gl.PIXEL_UNPACK_BUFFER_BINDING) !== null)
    return canvas.raise('INVALID_OPERATION', method, 'a buffer is bound to PIXEL_UNPACK_BUFFER');
  if (name === 'VideoFrame' && (source as VideoFrame).codedWidth === 0)
    return canvas.raise('INVALID_OPERATION', method, 'the VideoFrame is closed');

  const [kind, read] = SOURCES[name]!;
  let bitmap: ReturnType<Reader>;
  try {
    bitmap = read(source as never, conversionFor(gl, kind), agent);
  } catch (error) {
    if (!isSecurityError(error)) throw error;
    const message = `Failed to execute '${method}': the ${name} holds data from another origin, which CORS has not allowed.`;
    throw new agent.global.DOMException(message, 'SecurityError');
  }
  if (typeof bitmap === 'object' && bitmap.data.length === 0) bitmap = uploadSizeless(gl, method, args);
  if (typeof bitmap === 'string') canvas.raise('INVALID_VALUE', method, bitmap);
  else if (bitmap !== undefined) uploadBitmap(gl, method, args, bitmap, kind);
}
