// A canvas from `createCanvas`, or a scene's, is no element. This lets libraries use one along with the page's globals.
import { CLASSES } from '../../../rasterizer/hosted.ts';
import { UPLOAD } from '../../shown.ts';
import { uploadSource } from '../canvas/upload.ts';
import type { WindowRealm } from '../document/window-realm.ts';
import { imageSourceOf } from '../../images/bitmap.ts';
import { defineMembers } from '../realm/expose.ts';

type Methods = Record<string, (...args: unknown[]) => unknown>;

/** It may come from another copy of this package. */
const isPlainCanvas = (value: unknown): value is object => Symbol.for('exact-gl.canvas') in Object(value);

/** `instead` answers when the first argument is such a canvas. */
function exceptFor(prototype: object, names: string[], instead: (canvas: object) => unknown): void {
  for (const name of names) {
    const original = (prototype as Methods)[name];
    (prototype as Methods)[name] = function (...args) {
      return isPlainCanvas(args[0]) ? instead(args[0]) : original.apply(this, args);
    };
  }
}

/** Its context takes the page's images and canvases. */
function acceptImages({ global, environment }: WindowRealm): void {
  const upload = (gl: WebGL2RenderingContext, method: string, args: unknown[]): void => {
    const problem = uploadSource(gl, method, args);
    if (problem !== undefined) environment.faults.add(`${method} did nothing: ${problem}.`);
  };
  for (const { prototype } of [
    global.HTMLImageElement,
    global.HTMLCanvasElement,
    global.OffscreenCanvas,
    global.ImageBitmap,
  ]) {
    Object.defineProperty(prototype, UPLOAD, { value: upload, configurable: true });
  }
  for (const { prototype } of [CLASSES.WebGLRenderingContext, CLASSES.WebGL2RenderingContext]) {
    const methods = prototype as unknown as Methods;
    for (const name of Object.keys(methods).filter((name) => /^tex(Sub)?Image/.test(name))) {
      const original = methods[name];
      methods[name] = function (this: WebGL2RenderingContext, ...args) {
        const kind = imageSourceOf(args.at(-1))?.kind;
        return kind === undefined || kind === 'data' ? original.apply(this, args) : upload(this, name, args);
      };
    }
  }
}

export function acceptPlainCanvases(realm: WindowRealm): void {
  const { HTMLCanvasElement, Node, ResizeObserver, IntersectionObserver } = realm.global;
  Object.defineProperty(HTMLCanvasElement, Symbol.hasInstance, {
    value(this: unknown, value: unknown): boolean {
      return (
        Function.prototype[Symbol.hasInstance].call(this, value) || (this === HTMLCanvasElement && isPlainCanvas(value))
      );
    },
    configurable: true,
  });
  // It stays outside the document, and keeps its size.
  exceptFor(Node.prototype, ['appendChild', 'removeChild'], (canvas) => canvas);
  exceptFor(Node.prototype, ['contains'], () => false);
  for (const { prototype } of [ResizeObserver, IntersectionObserver].filter(Boolean)) {
    exceptFor(prototype, ['observe', 'unobserve'], () => undefined);
  }
  acceptImages(realm);
  defineMembers(HTMLCanvasElement.prototype, {
    /** As on those canvases. */
    toBuffer(type = 'image/png'): Buffer {
      const url = this.toDataURL(type);
      if (!url.startsWith(`data:${type};`)) throw new TypeError(`This canvas cannot be saved as ${type}.`);
      return Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
    },
  });
}
