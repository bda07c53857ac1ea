// A frame's buffers as pictures.
import { BYTES_PER_PIXEL, type Image } from '../support/image/image.ts';
import type { Frame } from './frame.ts';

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
