// Joins jsdom's canvas element to the subject, and notices when a page needs an image, a video or 2D drawing.
import type { DOMWindow } from 'jsdom';
import type { PageReporter } from './page.ts';
import { intercept, type Context, type Subject, type SubjectCanvas, type ContextTracker } from './subject.ts';

const UPLOADS = ['texImage2D', 'texSubImage2D', 'texImage3D', 'texSubImage3D'];
const CONTEXT_EVENTS = ['webglcontextlost', 'webglcontextrestored', 'webglcontextcreationerror'];
const BROWSER_ONLY = ['createImageBitmap', 'ImageBitmap', 'ImageDecoder', 'Worker', 'VideoFrame'];

class ImageData {
  readonly data: Uint8ClampedArray;
  readonly width: number;
  readonly height: number;

  constructor(...args: [number, number] | [Uint8ClampedArray, number, number?]) {
    const [first, second] = args;
    this.data = typeof first === 'number' ? new Uint8ClampedArray(4 * first * second) : first;
    this.width = typeof first === 'number' ? first : second;
    this.height = this.data.length / (4 * this.width);
  }
}

/** Many pages draw in 2D only to show a result. So drawing is ignored, and it is reading back that needs a browser. */
function blank2dContext(canvas: HTMLCanvasElement, reporter: PageReporter): object {
  let drawn = false;
  const known = {
    canvas,
    createImageData: (width: number, height: number) => new ImageData(width, height),
    getImageData(_x: number, _y: number, width: number, height: number) {
      if (drawn) reporter.needBrowser('a 2D canvas');
      return new ImageData(width, height);
    },
  };
  const draw = (): object => ((drawn = true), new Proxy({}, { get: () => draw }));
  return new Proxy(known, { get: (target, key) => Reflect.get(target, key) ?? draw });
}

/** Calls `listener` after each assignment to a property of an element class. */
function afterSet<T extends object>(prototype: T, name: string, listener: (element: T) => void): void {
  const descriptor = Object.getOwnPropertyDescriptor(prototype, name)!;
  Object.defineProperty(prototype, name, {
    ...descriptor,
    set(this: T, value: unknown) {
      descriptor.set!.call(this, value);
      listener(this);
    },
  });
}

function watchMedia(window: DOMWindow, reporter: PageReporter): void {
  for (const name of BROWSER_ONLY) {
    window[name] = function () {
      reporter.needBrowser(name);
    };
  }
  afterSet(window.HTMLIFrameElement.prototype, 'src', () => reporter.needBrowser('a frame'));
  window.URL.createObjectURL = () => (reporter.needBrowser('an object URL'), '');
  const needVideo = (): void => reporter.needBrowser('video');
  Object.assign(window.HTMLMediaElement.prototype, { canPlayType: needVideo, play: needVideo, load: needVideo });
  const { prototype } = window.HTMLImageElement;
  const needImage = (): void => reporter.needBrowser('an image');
  Object.assign(prototype, { addEventListener: needImage, decode: needImage });
  afterSet(prototype, 'src', (image) => queueMicrotask(() => image.onload !== null && needImage()));
}

export function installCanvas(window: DOMWindow, subject: Subject, contexts: ContextTracker): void {
  const { reporter } = contexts;
  const backings = new WeakMap<object, SubjectCanvas>();
  const contexts2d = new WeakMap<object, object>();

  function backingOf(element: HTMLCanvasElement): SubjectCanvas {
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

  function toUploadArgument(value: unknown): unknown {
    if (!(value instanceof window.HTMLElement)) return value;
    const backing = backings.get(value);
    if (backing === undefined) reporter.needBrowser(`uploads from <${value.localName}>`);
    return backing;
  }

  function getContext(this: HTMLCanvasElement, type: string, options?: unknown): object | null {
    if (contexts2d.has(this)) return type === '2d' ? contexts2d.get(this)! : null;
    if (type === '2d' && !backings.has(this)) return contexts2d.set(this, blank2dContext(this, reporter)).get(this)!;
    if (type === 'bitmaprenderer') reporter.needBrowser('ImageBitmap');
    const backing = backings.get(this) ?? backingOf(this);
    const gl: Context | null = backing.getContext(type, options);
    if (gl === null || !contexts.track(gl)) return gl;
    backings.set(this, backing);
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
    return Object.defineProperty(gl, 'canvas', { value: this, enumerable: true, configurable: true });
  }

  const { prototype } = window.HTMLCanvasElement;
  const needBitmap = (): void => reporter.needBrowser('ImageBitmap');
  Object.assign(prototype, {
    getContext,
    toDataURL: () => 'data:,',
    transferToImageBitmap: needBitmap,
    transferControlToOffscreen: needBitmap,
  });
  for (const side of ['width', 'height'] as const) {
    afterSet(prototype, side, (element) => {
      const backing = backings.get(element);
      if (backing !== undefined) backing[side] = element[side];
    });
  }
  window.OffscreenCanvas = function (width: number, height: number) {
    return Object.assign(window.document.createElement('canvas'), { width, height });
  };
  // A frame is shown once all of its callbacks have run.
  const { requestAnimationFrame } = window;
  const showFrame = (): void => {
    for (const element of window.document?.querySelectorAll('canvas') ?? []) backings.get(element)?.present?.();
  };
  window.requestAnimationFrame = (callback) =>
    requestAnimationFrame((time) => {
      callback(time);
      setImmediate(showFrame);
    });
  Object.assign(window, subject.classes, { ImageData });
  watchMedia(window, reporter);
}
