// Reads the pixels of what a page uploads to a texture.
import type { Bitmap, ImageSource } from '../../images/bitmap.ts';
import type { WebGLSurface } from '../../webgl/surface.ts';
import { uploadBitmap } from '../../webgl/upload.ts';
import type { Agent } from '../agent.ts';
import { backingOf } from '../canvas/registry.ts';
import { interfaceOf } from '../wrap.ts';

const KINDS: Record<string, ImageSource['kind'] | undefined> = {
  HTMLImageElement: 'image',
  HTMLVideoElement: 'image',
  VideoFrame: 'image',
  HTMLCanvasElement: 'canvas',
  OffscreenCanvas: 'canvas',
  ImageBitmap: 'bitmap',
};

export function installUploads(agent: Agent): void {
  void agent;
}

/** The pixels, or why there are none. */
export function readSource({ global }: Agent, source: CanvasImageSource): Bitmap | string {
  const backing = backingOf(source);
  if (backing !== undefined) return backing.surface.read();
  const sides = source as unknown as Record<string, number>;
  const width = sides.videoWidth ?? sides.displayWidth ?? sides.naturalWidth ?? sides.width;
  const height = sides.videoHeight ?? sides.displayHeight ?? sides.naturalHeight ?? sides.height;
  if (width * height === 0) return 'the source has no pixels';
  const context = new global.OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(source, 0, 0, width, height);
  return {
    width,
    height,
    data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer),
    premultiplied: false,
  };
}

/** Makes a call of `texImage2D` or one of its kin, whose source is always the last argument. */
export function upload(agent: Agent, { gl, canvas }: WebGLSurface, method: string, args: unknown[]): void {
  const kind = KINDS[interfaceOf(args.at(-1))];
  if (kind === undefined) return void Reflect.apply(Reflect.get(gl, method), gl, args);
  if (gl.isContextLost()) return;
  const bitmap = readSource(agent, args.at(-1) as CanvasImageSource);
  if (typeof bitmap === 'string') canvas.raiseInvalidValue(method, bitmap);
  else uploadBitmap(gl, method, args, bitmap, kind);
}
