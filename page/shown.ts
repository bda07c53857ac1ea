// How a page's canvas, or its context, hands over the picture that it shows. It imports nothing, so whoever takes
// pictures can ask without loading a page's code.

/** Rows run from the bottom up. */
export interface ShownFrame {
  width: number;
  height: number;
  /** RGBA, one byte a channel. */
  color: Uint8Array;
  depth: Uint32Array | null;
  stencil: Uint8Array | null;
}

export interface Shown {
  frame: ShownFrame;
  isPremultiplied: boolean;
  /** The contexts that drew it, as the rasterizer made them. For a 2D canvas, those that it may have copied. */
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
