// The browser's own functions, taken before the page or another part of this script can replace them. They work on the
// objects of any frame of the same origin.

const { OffscreenCanvas, VideoFrame, XMLHttpRequest, createImageBitmap, structuredClone } = globalThis;
const { addEventListener } = EventTarget.prototype;
const { copyTo } = VideoFrame?.prototype ?? {};
const { text } = Blob.prototype;
const { open, send } = XMLHttpRequest?.prototype ?? {};

export type Context2D = OffscreenCanvasRenderingContext2D;

export interface Size {
  width: number;
  height: number;
}

/** It stays off the GPU, and a drawn image replaces what is under it. */
export function newContext({ width, height }: Size, settings?: object): Context2D {
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true, ...settings })!;
  context.globalCompositeOperation = 'copy';
  return context;
}

export const isSecurityError = (error: unknown): boolean => (error as Error).name === 'SecurityError';

/** Undefined where the browser has no frames, or none for this source. It throws for a tainted source. */
export function withFrame<Result>(
  source: CanvasImageSource,
  use: (frame: VideoFrame) => Result,
  init: VideoFrameInit = { timestamp: 0 },
): Result | undefined {
  let frame: VideoFrame;
  try {
    frame = new VideoFrame(source, init);
  } catch (error) {
    if (isSecurityError(error)) throw error;
    return undefined;
  }
  try {
    return use(frame);
  } finally {
    frame.close();
  }
}

export const startCopy = (frame: VideoFrame, to: Uint8Array): void => void copyTo.call(frame, to).catch(() => {});

export const makeBitmap = (...args: unknown[]): Promise<ImageBitmap> =>
  Reflect.apply(createImageBitmap, globalThis, args);

export const textOf = (blob: Blob): Promise<string> => text.call(blob);

export const cloneBitmap = (bitmap: ImageBitmap): ImageBitmap => structuredClone(bitmap);

/** The listener comes before the page's ordinary ones. Adding it again does nothing. */
export const listenFirst = (target: EventTarget, type: string, listener: (event: Event) => void): void =>
  addEventListener.call(target, type, listener, true);

/** Waits for the answer. Undefined if the request fails, as it does where the page's policy forbids it. */
export function requestNow(url: string, withCredentials = false): Uint8Array | undefined {
  const request = new XMLHttpRequest();
  try {
    open.call(request, 'GET', url, false);
    request.withCredentials = withCredentials;
    // Such a request gives only text. In this encoding each character's low byte is the file's.
    request.overrideMimeType('text/plain; charset=x-user-defined');
    send.call(request);
  } catch {
    return undefined;
  }
  if (request.status !== 200) return undefined;
  const text = request.responseText;
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
