// What a script gets when it reads a WebGL canvas: the drawing buffer as it is now, which need not be the frame on show.
// The browser's own function is given a copy of that in place of the canvas.
import { encode } from 'fast-png';
import { markedAsDisplayP3 } from '../../../rasterizer/colors.ts';
import type { Bitmap } from '../../images/bitmap.ts';
import type { Agent } from '../agent.ts';
import { type Around, wrapConstructor, wrapMethod } from '../wrap.ts';
import type { CanvasBacking } from './backing.ts';
import { filled, imageDataOf, offscreenCopy, type Size } from './put-bitmap.ts';
import { type AnyCanvas, backingOf } from './registry.ts';

const PNG = 'image/png';
/** For any other type, a browser writes a PNG. */
const LOSSY_TYPE = /^image\/(jpeg|webp)$/i;

/** The browser itself knows what to do with an empty canvas. */
function readableBackingOf(value: unknown): CanvasBacking | undefined {
  const backing = backingOf(value);
  return backing !== undefined && backing.canvas.width * backing.canvas.height > 0 ? backing : undefined;
}

/** In the drawing buffer's own colour space, if the browser's 2D canvases have colour spaces. */
function readWide({ agent, surface }: CanvasBacking): Bitmap {
  return surface.read('colorSpace' in agent.global.ImageData.prototype ? { colorSpace: 'display-p3' } : {});
}

/** A page may draw one frame many times, as when it cuts it into tiles. */
const COPIES = new WeakMap<Bitmap, OffscreenCanvas>();

function sharedCopy(backing: CanvasBacking, bitmap = readWide(backing), size: Size = bitmap): OffscreenCanvas {
  const copy = COPIES.get(bitmap);
  if (copy?.width !== size.width || copy.height !== size.height)
    COPIES.set(bitmap, offscreenCopy(backing.agent, bitmap, size));
  return COPIES.get(bitmap)!;
}

/** For a function whose first argument is a source of pixels. */
const withCopy: Around<unknown> = (call, _, args) => {
  const backing = readableBackingOf(args[0]);
  return backing === undefined ? call() : call(args.with(0, sharedCopy(backing)));
};

/** The same for a method of a 2D context, which draws the source at the size of the canvas. */
const withDrawableCopy: Around<unknown> = (call, context, args) => {
  const backing = readableBackingOf(args[0]);
  if (backing === undefined) return call();
  const isWide = (context as Partial<CanvasRenderingContext2D>).getContextAttributes?.().colorSpace === 'display-p3';
  return call(args.with(0, sharedCopy(backing, isWide ? readWide(backing) : backing.surface.read(), backing.canvas)));
};

/** A 2D canvas would lose the colour under alpha, which a PNG of a canvas without `premultipliedAlpha` keeps. */
function straightPng(bitmap: Bitmap, type: unknown): Uint8Array<ArrayBuffer> | undefined {
  if (bitmap.premultiplied || LOSSY_TYPE.test(`${type}`)) return undefined;
  return bitmap.colorSpace === 'display-p3' ? markedAsDisplayP3(encode(bitmap)) : new Uint8Array(encode(bitmap));
}

function installSaving(agent: Agent): void {
  const { global } = agent;
  const pngBlob = (bytes: BlobPart): Blob => new global.Blob([bytes], { type: PNG });
  const elementCopy = (bitmap: Bitmap): HTMLCanvasElement =>
    filled(
      agent,
      global.document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas') as HTMLCanvasElement,
      bitmap,
    );

  /** `save` gets the browser's own method, which works on a copy. */
  function wrapSaving(
    prototype: object | undefined,
    name: string,
    save: (bitmap: Bitmap, args: unknown[], saveCopy: (copy: AnyCanvas) => unknown) => unknown,
  ): void {
    const original = prototype && Reflect.get(prototype, name);
    wrapMethod(prototype, name, (call, canvas, args) => {
      const backing = readableBackingOf(canvas);
      return backing === undefined
        ? call()
        : save(readWide(backing), args, (copy) => Reflect.apply(original, copy, args));
    });
  }

  wrapSaving(global.HTMLCanvasElement?.prototype, 'toDataURL', (bitmap, [type], saveCopy) => {
    const png = straightPng(bitmap, type);
    if (png === undefined) return saveCopy(elementCopy(bitmap));
    return `data:${PNG};base64,${btoa(Array.from(png, (byte) => String.fromCharCode(byte)).join(''))}`;
  });
  wrapSaving(global.HTMLCanvasElement?.prototype, 'toBlob', (bitmap, [callback, type], saveCopy) => {
    const png = typeof callback === 'function' ? straightPng(bitmap, type) : undefined;
    return png === undefined
      ? saveCopy(elementCopy(bitmap))
      : agent.defer(() => (callback as BlobCallback)(pngBlob(png)));
  });
  wrapSaving(global.OffscreenCanvas.prototype, 'convertToBlob', (bitmap, _, saveCopy) =>
    saveCopy(offscreenCopy(agent, bitmap)),
  );
}

export function installReadback(agent: Agent): void {
  const { global } = agent;
  installSaving(agent);
  for (const Context of [global.CanvasRenderingContext2D, global.OffscreenCanvasRenderingContext2D]) {
    for (const name of ['drawImage', 'createPattern']) wrapMethod(Context?.prototype, name, withDrawableCopy);
  }
  wrapConstructor(global, 'VideoFrame', withCopy);
  wrapMethod(global, 'createImageBitmap', (call, self, args) => {
    const backing = readableBackingOf(args[0]);
    if (backing === undefined || backing.surface.isPremultiplied) return withCopy(call, self, args);
    return call(args.with(0, imageDataOf(agent, readWide(backing))));
  });
  wrapMethod(Reflect.get(global, 'GPUQueue')?.prototype, 'copyExternalImageToTexture', (call, _, args) => {
    const backing = readableBackingOf(Object(args[0]).source);
    return backing === undefined ? call() : call(args.with(0, { ...Object(args[0]), source: sharedCopy(backing) }));
  });
  wrapMethod(global.OffscreenCanvas.prototype, 'transferToImageBitmap', (call, canvas) => {
    const backing = readableBackingOf(canvas);
    if (backing === undefined) return call();
    const { surface } = backing;
    if (surface.untapped.isContextLost()) throw new global.DOMException('The WebGL context is lost.', 'UnknownError');
    const copy = offscreenCopy(agent, readWide(backing));
    surface.clear();
    return copy.transferToImageBitmap();
  });
}
