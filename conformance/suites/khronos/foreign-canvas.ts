// Gives a page's canvases the WebGL of another subject, such as headless-gl, in place of exact-gl's.
import type { PageHost } from '../../../page/node/host.ts';
import { unpremultiplied } from '../../../page/images/alpha.ts';
import { IMAGE_SOURCE, imageSourceOf } from '../../../page/images/bitmap.ts';
import { type Context, type ContextTracker, intercept, type Subject, type SubjectCanvas } from './subject.ts';

const UPLOADS = ['texImage2D', 'texSubImage2D', 'texImage3D', 'texSubImage3D'];
const CONTEXT_EVENTS = ['webglcontextlost', 'webglcontextrestored', 'webglcontextcreationerror'];

/** The subject lives in Node's realm, and may test a page's values with `instanceof`, or the page its errors. */
const SHARED_GLOBALS = `ArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array
  Uint32Array Float32Array Float64Array TypeError RangeError WebAssembly`.split(/\s+/);

/** An image or a 2D canvas becomes `{ width, height, data }`. */
function toUploadArgument(value: unknown): unknown {
  const bitmap = imageSourceOf(value)?.read();
  if (!bitmap) return value;
  const { width, height, data } = unpremultiplied(bitmap);
  return { width, height, data };
}

export function installForeignCanvas(
  { window, realm, loop }: PageHost,
  subject: Subject,
  contexts: ContextTracker,
): void {
  const { reporter } = contexts;
  const backings = new WeakMap<object, SubjectCanvas>();

  function createBacking(element: HTMLCanvasElement): SubjectCanvas {
    const backing = subject.createCanvas(element.width, element.height);
    for (const type of CONTEXT_EVENTS) {
      backing.addEventListener(type, (event) => {
        const { statusMessage } = event as WebGLContextEvent;
        const forwarded = Object.assign(new window.Event(type, { cancelable: true }), { statusMessage });
        if (!element.dispatchEvent(forwarded)) event.preventDefault();
      });
    }
    return backing;
  }

  function adopt(element: HTMLCanvasElement, backing: SubjectCanvas, gl: Context): void {
    backings.set(element, backing);
    const resize = (): unknown => Object.assign(backing, { width: element.width, height: element.height });
    for (const side of ['width', 'height']) {
      Object.defineProperty(element, side, {
        get: () => Reflect.get(prototype, side, element),
        set: (value) => Reflect.set(prototype, side, value, element) && resize(),
      });
    }
    const needBrowser = (): undefined => void reporter.needBrowser("the picture of the subject's canvas");
    Object.assign(element, { [IMAGE_SOURCE]: needBrowser, toDataURL: needBrowser, toBlob: needBrowser });
    for (const name of UPLOADS.filter((upload) => upload in gl)) {
      intercept(gl, name, (call, args) => call(...args.map(toUploadArgument)));
    }
    // Pages add methods to their own realm's arrays, and compare their constructors.
    for (const name of ['getAttachedShaders', 'getParameter', 'getUniform']) {
      intercept(gl, name, (call, args) => {
        const result = call(...args);
        return Array.isArray(result) ? window.Array.from(result) : result;
      });
    }
    Object.defineProperty(gl, 'canvas', { value: element, enumerable: true, configurable: true });
  }

  const { prototype } = window.HTMLCanvasElement;
  const ownGetContext = prototype.getContext as (type: string, options?: unknown) => unknown;
  Object.assign(prototype, {
    getContext(this: HTMLCanvasElement, type: string, options?: unknown): unknown {
      if (!type.includes('webgl')) return backings.has(this) ? null : ownGetContext.call(this, type, options);
      const backing = backings.get(this) ?? createBacking(this);
      const gl = backing.getContext(type, options);
      if (gl !== null && contexts.track(gl)) adopt(this, backing, gl);
      return gl;
    },
    transferControlToOffscreen: () => reporter.needBrowser('an OffscreenCanvas'),
  });
  loop.onFrame('present', () => {
    for (const element of realm.document.querySelectorAll('canvas')) backings.get(element)?.present?.();
  });
  // These would draw with exact-gl, and not with the subject.
  for (const name of ['OffscreenCanvas', 'Worker', 'createImageBitmap']) {
    realm.define({
      [name]: function () {
        reporter.needBrowser(name);
      },
    });
  }
  for (const name of SHARED_GLOBALS) Reflect.set(window, name, Reflect.get(globalThis, name));
  Object.defineProperty(window.Array, Symbol.hasInstance, { value: Array.isArray });
  Object.assign(window, subject.classes);
}
