// The default framebuffer: RGBA8 or RGB8 colour, with depth and stencil in one DEPTH24_STENCIL8 image.
import type { Device } from '../device/index.ts';
import type { RenderTarget } from '../state/draw.ts';
import { FORMATS } from '../state/formats.ts';
import { MAX_IMAGE_SIZE } from '../state/limits.ts';
import type { Image } from '../state/resources.ts';

export interface DrawingBuffer extends RenderTarget {
  readonly color: Image;
  readonly depthStencil: Image | null;
}

/** The farthest depth and a stencil value of 0. */
const INITIAL_DEPTH_STENCIL = 0x00ffffff;

/** The size is held to what can be made, as a browser does for its canvas. */
export function createDrawingBuffer(
  device: Device,
  size: { width: number; height: number },
  { alpha, depth, stencil }: WebGLContextAttributes,
): DrawingBuffer {
  const [width, height] = [size.width, size.height].map((side) => Math.min(Math.max(side, 1), MAX_IMAGE_SIZE));
  const color = device.createImage(alpha ? FORMATS.RGBA8 : FORMATS.RGB8, width, height);
  let depthStencil: Image | null = null;
  if (depth || stencil) {
    try {
      depthStencil = device.createImage(FORMATS.DEPTH24_STENCIL8, width, height);
    } catch (error) {
      device.release(color);
      throw error;
    }
    texelWords(device.write(depthStencil)).fill(INITIAL_DEPTH_STENCIL);
  }
  const attachment = depthStencil && { image: depthStencil, layer: 0 };
  return {
    width,
    height,
    samples: 1,
    colors: [{ image: color, layer: 0 }],
    depth: depth ? attachment : null,
    stencil: stencil ? attachment : null,
    color,
    depthStencil,
  };
}

export function releaseDrawingBuffer(device: Device, { color, depthStencil }: DrawingBuffer): void {
  device.release(color);
  if (depthStencil !== null) device.release(depthStencil);
}

export function texelWords(bytes: Uint8Array): Uint32Array {
  return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

/** RGBA8, bottom row first. */
export function drawingBufferPixels(device: Device, { color, width, height }: DrawingBuffer): Uint8Array {
  const bytes = device.read(color);
  const pixels = new Uint8Array(4 * width * height);
  for (let y = 0; y < height; y++) pixels.set(bytes.subarray(y * color.rowPitch).subarray(0, 4 * width), 4 * width * y);
  return pixels;
}
