// The default framebuffer: one colour image, with depth and stencil in one DEPTH24_STENCIL8 image.
import type { Attachment, Rectangle, RenderTarget } from '../../core/descriptions/draw.ts';
import { FORMATS, type PixelFormat } from '../../core/formats/formats.ts';
import { MAX_IMAGE_SIZE, MAX_SAMPLES } from '../../core/layouts/limits.ts';
import type { Image } from '../../core/layouts/resources.ts';
import { roundedToBytes } from '../../core/numbers/color-spaces.ts';
import { decodeFloat } from '../../core/numbers/small-floats.ts';
import type { Device } from '../../device/index.ts';
import { convertPixels, offsetBy, packedPixels, pixelsOfImage, type Pixels } from '../images/convert.ts';
import { formatStoredAs } from '../images/internal-formats.ts';
import { createStore } from '../images/store.ts';

export interface DrawingBuffer extends RenderTarget {
  readonly color: Image;
  readonly depthStencil: Image | null;
}

/** What `drawingBufferStorage` has asked for, in place of RGBA8 or RGB8 and the canvas's size. */
export interface DrawingBufferStorage {
  readonly format?: PixelFormat;
  readonly size?: { readonly width: number; readonly height: number };
}

/** A larger area is resolved in bands of this size, so that reading a picture needs no room for a second one. */
const BAND_BYTES = 32 << 20;

/** The size is held to what can be made, as a browser does for its canvas. */
export function createDrawingBuffer(
  device: Device,
  size: { width: number; height: number },
  { alpha, depth, stencil, antialias }: WebGLContextAttributes,
  format = alpha ? FORMATS.RGBA8 : FORMATS.RGB8,
): DrawingBuffer {
  const [width, height] = [size.width, size.height].map((side) => Math.min(Math.max(side, 1), MAX_IMAGE_SIZE));
  const samples = antialias ? MAX_SAMPLES : 1;
  const color = device.createImage(format, width, height, { samples });
  let depthStencil: Image | null = null;
  try {
    if (depth || stencil)
      depthStencil = createStore(device, formatStoredAs(FORMATS.DEPTH24_STENCIL8), color, samples).image;
  } catch (error) {
    device.release(color);
    throw error;
  }
  for (const image of [color, depthStencil]) if (image !== null) device.setOwner(image, device);
  const attachment = depthStencil && { image: depthStencil, layer: 0 };
  return {
    width,
    height,
    samples,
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

/**
 * Calls `use` with the pixels of a colour buffer, counted from the corner of `area`, which lies inside it.
 * Where there are four samples, that area is resolved first.
 */
export function withResolvedPixels(
  device: Device,
  source: Attachment,
  area: Rectangle,
  use: (pixels: Pixels) => void,
): void {
  const { image, layer } = source;
  const { x, y, width, height } = area;
  if (image.samples === 1) return use(offsetBy(pixelsOfImage(image, device.read(image)), x, y, layer));
  const rows = Math.floor(BAND_BYTES / (width * image.format.bytes));
  if (height <= rows) return resolveBand(device, source, area, use);
  const { format } = pixelsOfImage(image, device.read(image));
  const whole = packedPixels(format, new Uint8Array(width * height * format.bytes), width, height);
  for (let row = 0; row < height; row += rows) {
    const band = { x, y: y + row, width, height: Math.min(rows, height - row), depth: 1 };
    resolveBand(device, source, band, (pixels) => convertPixels(pixels, offsetBy(whole, 0, row), band));
  }
  use(whole);
}

function resolveBand(device: Device, source: Attachment, area: Rectangle, use: (pixels: Pixels) => void): void {
  const { x, y, width, height } = area;
  const resolved = device.createScratchImage(source.image.format, width, height);
  try {
    const from = { x0: x, y0: y, x1: x + width, y1: y + height };
    const to = { x0: 0, y0: 0, x1: width, y1: height };
    const destination = { image: resolved, layer: 0 };
    device.blit({ source, destination, from, to, scissor: null, linear: false, aspect: 'color' });
    use(pixelsOfImage(resolved, device.read(resolved)));
  } finally {
    device.release(resolved);
  }
}

/** The value of every half float, once a drawing buffer has had them. */
let halfFloats: Float32Array | undefined;

/** A copy of the RGBA that is stored, bottom row first: floats for RGBA16F, and otherwise bytes. */
export function storedColors(device: Device, { color, width, height }: DrawingBuffer): Uint8Array | Float32Array {
  const format = color.format.encoding === 'float' ? FORMATS.RGBA16F : FORMATS.RGBA8;
  const bytes = new Uint8Array(format.bytes * width * height);
  withResolvedPixels(device, { image: color, layer: 0 }, { x: 0, y: 0, width, height }, (pixels) =>
    convertPixels(pixels, packedPixels(format, bytes, width, height), color, { device }),
  );
  if (format === FORMATS.RGBA8) return bytes;
  halfFloats ??= Float32Array.from({ length: 0x10000 }, (_, bits) => decodeFloat(bits, 16));
  const halves = new Uint16Array(bytes.buffer);
  const floats = new Float32Array(halves.length);
  for (let at = 0; at < halves.length; at++) floats[at] = halfFloats[halves[at]];
  return floats;
}

/** The same as RGBA8, still in the buffer's colour space. */
export function drawingBufferPixels(device: Device, buffer: DrawingBuffer): Uint8Array {
  return roundedToBytes(storedColors(device, buffer));
}
