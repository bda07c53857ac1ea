// The picture that every tool passes around.
import type { Frame } from '../../scene/frame.ts';

/** RGBA, one byte a channel, in the order of `readPixels`: the first row is the bottom one. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

export const BYTES_PER_PIXEL = 4;

export const isSameSize = (a: Image, b: Image): boolean => a.width === b.width && a.height === b.height;

/** The same rows in the opposite order. GL counts rows from the bottom, and picture files from the top. */
export function flipRows({ width, height, data }: Image): Uint8Array {
  const rowBytes = width * BYTES_PER_PIXEL;
  const flipped = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++) {
    flipped.set(data.subarray(y * rowBytes, (y + 1) * rowBytes), (height - 1 - y) * rowBytes);
  }
  return flipped;
}

/**
 * One buffer of a frame as a picture that loses nothing. Depth has its high byte in red and its low byte in blue, and
 * stencil is grey. Null when the frame lacks that buffer.
 */
export function imageOf(frame: Frame, buffer: 'color'): Image;
export function imageOf(frame: Frame, buffer: 'color' | 'depth' | 'stencil'): Image | null;
export function imageOf(frame: Frame, buffer: 'color' | 'depth' | 'stencil'): Image | null {
  const { width, height } = frame;
  if (buffer === 'color') return { width, height, data: frame.color };
  const values = frame[buffer];
  if (values === null) return null;
  const pixels = new DataView(new ArrayBuffer(values.length * BYTES_PER_PIXEL));
  const toRgb = buffer === 'depth' ? 1 : 0x010101;
  values.forEach((value, index) => pixels.setUint32(index * BYTES_PER_PIXEL, ((value * toRgb) << 8) | 0xff));
  return { width, height, data: new Uint8Array(pixels.buffer) };
}

/** Whether all pixels have one colour. */
export const isBlank = (rgba: Image['data']): boolean => rgba.every((byte, at) => byte === rgba[at % 4]);
