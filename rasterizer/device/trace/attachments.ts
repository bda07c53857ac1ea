// Reads what a framebuffer holds, in any format: one pixel exactly, or all of it as a picture.
import type { Attachment, RenderTarget } from '../../core/descriptions/draw.ts';
import type { Change, Picture, SampleChange } from '../../core/descriptions/trace.ts';
import { type Channel, isInteger, type PixelFormat, withoutSrgb } from '../../core/formats/formats.ts';
import { readTexel } from '../../core/formats/texels.ts';
import type { HeapViews } from '../../core/layouts/layout.ts';
import { float32Value } from '../../core/numbers/small-floats.ts';
import type { Pixel } from './probe-block.ts';
import { targetInfo } from './state.ts';

/** One sample of each attachment. */
export interface StoredSample {
  readonly colors: readonly (number[] | null)[];
  readonly depth: number | null;
  readonly stencil: number | null;
}

function addressOf({ image, layer }: Attachment, x: number, y: number, sample: number): number {
  const { address, slicePitch, samplePitch, rowPitch, format } = image;
  return address + layer * slicePitch + sample * samplePitch + y * rowPitch + x * format.bytes;
}

function bitsAt({ u8 }: HeapViews, address: number, { offset, bits }: Channel): number {
  let value = 0;
  for (let byte = (offset + bits) / 8 - 1; byte >= offset / 8; byte--) value = 256 * value + u8[address + byte];
  return value;
}

/** From the bits that a depth buffer stores to a number from 0 to 1. */
export function depthValue({ depth }: PixelFormat, stored: number): number {
  return depth!.bits === 32 ? float32Value(stored) : stored / (-1 >>> (32 - depth!.bits));
}

function depthAt(views: HeapViews, attachment: Attachment, x: number, y: number, sample: number): number {
  const { format } = attachment.image;
  return depthValue(format, bitsAt(views, addressOf(attachment, x, y, sample), format.depth!));
}

function stencilAt(views: HeapViews, attachment: Attachment, x: number, y: number, sample: number): number {
  return bitsAt(views, addressOf(attachment, x, y, sample), attachment.image.format.stencil!);
}

/** A missing alpha is given as one of the same width as red, as `readPixels` gives it. */
function storedColor({ u8 }: HeapViews, attachment: Attachment, [x, y]: Pixel, sample: number): number[] {
  const format = withoutSrgb(attachment.image.format);
  const color = readTexel(format, u8, addressOf(attachment, x, y, sample));
  if (format.encoding !== 'unorm') return color;
  return color.map((value, i) => Math.round(value * ((1 << (format.channels.at(i) ?? format.channels[0]).bits) - 1)));
}

export function hasPixel({ width, height }: RenderTarget, pixel: Pixel | null | undefined): pixel is Pixel {
  return pixel !== null && pixel !== undefined && pixel[0] < width && pixel[1] < height;
}

/** By sample. The queue must have been drawn. */
export function readPixel(
  views: HeapViews,
  { samples, colors, depth, stencil }: RenderTarget,
  pixel: Pixel,
): StoredSample[] {
  return Array.from({ length: samples }, (_, sample) => ({
    colors: colors.map((attachment) => attachment && storedColor(views, attachment, pixel, sample)),
    depth: depth && depthAt(views, depth, ...pixel, sample),
    stencil: stencil && stencilAt(views, stencil, ...pixel, sample),
  }));
}

export function changeOf(target: RenderTarget, before: StoredSample, after: StoredSample): SampleChange {
  const change = (buffer: 'depth' | 'stencil'): Change<number> | null =>
    target[buffer] && { before: before[buffer]!, after: after[buffer]! };
  return {
    colors: target.colors.flatMap((attachment, location) => {
      if (attachment === null) return [];
      const format = attachment.image.format.name;
      return [{ location, format, before: before.colors[location]!, after: after.colors[location]! }];
    }),
    depth: change('depth'),
    stencil: change('stencil'),
  };
}

function forEachPixel({ width, height }: RenderTarget, visit: (x: number, y: number, at: number) => void): void {
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) visit(x, y, y * width + x);
}

/** Floats are clamped to [0, 1] and integers to [0, 255]. */
function colorPicture({ u8 }: HeapViews, target: RenderTarget, attachment: Attachment): Uint8Array {
  const { samples } = attachment.image;
  const format = withoutSrgb(attachment.image.format);
  const scale = (isInteger(format) ? 1 : 255) / samples;
  const bytes = new Uint8ClampedArray(4 * target.width * target.height);
  const texel = [0, 0, 0, 0];
  const sum = new Float64Array(4);
  forEachPixel(target, (x, y, at) => {
    sum.fill(0);
    for (let sample = 0; sample < samples; sample++) {
      readTexel(format, u8, addressOf(attachment, x, y, sample), texel);
      for (let i = 0; i < 4; i++) sum[i] += texel[i];
    }
    for (let i = 0; i < 4; i++) bytes[4 * at + i] = Math.round(sum[i] * scale);
    if (isInteger(format)) bytes[4 * at + 3] = 255;
  });
  return new Uint8Array(bytes.buffer);
}

export function readPicture(views: HeapViews, target: RenderTarget): Picture {
  const pixels = target.width * target.height;
  const depth = target.depth && new Float32Array(pixels);
  const stencil = target.stencil && new Uint8Array(pixels);
  if (depth !== null) forEachPixel(target, (x, y, at) => (depth[at] = depthAt(views, target.depth!, x, y, 0)));
  if (stencil !== null) forEachPixel(target, (x, y, at) => (stencil[at] = stencilAt(views, target.stencil!, x, y, 0)));
  const colors = target.colors.map((attachment) => attachment && colorPicture(views, target, attachment));
  return { target: targetInfo(target), colors, depth, stencil };
}
