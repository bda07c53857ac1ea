// Reads what a framebuffer holds, in any format: one pixel exactly, or all of it as a picture.
import type { Attachment, RenderTarget } from '../../core/descriptions/draw.ts';
import type { Texels } from '../../core/descriptions/shader-run.ts';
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

export function addressOf({ image, layer }: Attachment, x: number, y: number, sample: number): number {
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

/** The whole number that stands for 1 in each channel. A missing alpha is as wide as red, as `readPixels` gives it. */
function largestLevels({ channels }: PixelFormat): number[] {
  return [0, 1, 2, 3].map((i) => (1 << (channels.at(i) ?? channels[0]).bits) - 1);
}

function storedColor({ u8 }: HeapViews, attachment: Attachment, [x, y]: Pixel, sample: number): number[] {
  const format = withoutSrgb(attachment.image.format);
  const color = readTexel(format, u8, addressOf(attachment, x, y, sample));
  return format.encoding === 'unorm' ? largestLevels(format).map((level, i) => Math.round(color[i] * level)) : color;
}

/** A framebuffer that has one layer of one image. */
export function targetOf(attachment: Attachment): RenderTarget {
  const { width, height, samples, format } = attachment.image;
  const [depth, stencil] = [format.depth, format.stencil].map((channel) => (channel ? attachment : null));
  return { width, height, samples, colors: format.channels.length > 0 ? [attachment] : [], depth, stencil };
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

/** Samples are averaged. Channels of different widths are given from 0 to 1, so that one range fits them all. */
export function readTexels({ u8 }: HeapViews, attachment: Attachment): Texels {
  const { width, height, samples, format: stored } = attachment.image;
  const format = withoutSrgb(stored);
  const { encoding, channels } = format;
  const isLevels =
    encoding === 'unorm' && channels.length > 0 && channels.every(({ bits }) => bits === channels[0].bits);
  const white = isLevels ? largestLevels(format)[0] : 1;
  const values = new (isInteger(format) ? Float64Array : Float32Array)(4 * width * height);
  const texel = [0, 0, 0, 0];
  forEachPixel(targetOf(attachment), (x, y, at) => {
    for (let sample = 0; sample < samples; sample++) {
      readTexel(format, u8, addressOf(attachment, x, y, sample), texel);
      for (let i = 0; i < 4; i++) values[4 * at + i] += (isLevels ? Math.round(texel[i] * white) : texel[i]) / samples;
    }
  });
  const hasRange = channels.length > 0 && !isInteger(format);
  const range: Texels['range'] = hasRange ? [encoding === 'snorm' ? -1 : 0, white] : null;
  return { width, height, format: stored.name, channels: Math.max(channels.length, 1), range, values };
}

export function readPicture(views: HeapViews, target: RenderTarget): Picture {
  const pixels = target.width * target.height;
  const depth = target.depth && new Float32Array(pixels);
  const stencil = target.stencil && new Uint8Array(pixels);
  if (depth !== null) forEachPixel(target, (x, y, at) => (depth[at] = depthAt(views, target.depth!, x, y, 0)));
  if (stencil !== null) forEachPixel(target, (x, y, at) => (stencil[at] = stencilAt(views, target.stencil!, x, y, 0)));
  const colors = target.colors.map((attachment) => attachment && readTexels(views, attachment));
  return { target: targetInfo(target), colors, depth, stencil };
}
