// How a page's canvas, or its context, hands over the picture that it shows. Whoever takes pictures can ask without
// loading the code that runs pages.
import type { Image } from '../support/image/image.ts';

export interface Shown {
  image: Image;
  isPremultiplied: boolean;
  isWebGL: boolean;
  /** Whether a WebGL canvas shows nothing, as when it was resized after its last draw. */
  isBlank?: boolean;
  /** The context that drew it, as the rasterizer made it. For any other canvas, those whose canvases the page has read. */
  contexts: WebGL2RenderingContext[];
  /** What went wrong in the page. */
  faults: string[];
}

/** A test runner may load the package twice, so the key is a registered one. */
export const SHOWN = Symbol.for('exact-gl.shown');

/** Undefined for anything but a page's canvas or WebGL context. It throws if there is no picture, and says why. */
export function shownBy(subject: unknown): Shown | undefined {
  return (subject as { [SHOWN]?: () => Shown } | null | undefined)?.[SHOWN]?.();
}

/** Under `exact-gl/globals`, the key of the function by which an image or a canvas uploads itself to any context. */
export const UPLOAD = Symbol.for('exact-gl.upload');

export type Upload = (gl: WebGL2RenderingContext, method: string, args: unknown[]) => void;
