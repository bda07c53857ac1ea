// Pictures in a page, and places in them. Rows count from the bottom, as in GL.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** RGBA, a byte for each channel. */
export interface Bitmap extends Size {
  data: Uint8ClampedArray;
}

export function isInside({ width, height }: Size, { x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < width && y < height;
}

/** The pixel of the picture that is nearest to a pixel that may lie outside it. */
export function clampTo({ width, height }: Size, { x, y }: Point): Point {
  return { x: Math.max(0, Math.min(x, width - 1)), y: Math.max(0, Math.min(y, height - 1)) };
}
