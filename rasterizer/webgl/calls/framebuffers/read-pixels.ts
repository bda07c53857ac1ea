// Reading the read framebuffer's colour buffer.
import type { Attachment, Rectangle } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import type { Encoding } from '../../../core/formats/formats.ts';
import { int, int64, nullable, uint, view, type Converter } from '../../bindings/idl.ts';
import { command, type Call, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { withResolvedPixels } from '../../context/drawing-buffer.ts';
import { checkSize, invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import type { Swizzle } from '../../images/client-formats.ts';
import { convertPixels, offsetBy, type Pixels } from '../../images/convert.ts';
import { HALF_FLOAT_OES } from '../../images/enums.ts';
import { checkFormatAndType, formatStoredAs } from '../../images/internal-formats.ts';
import { makeNaNsCanonical } from '../../images/nans.ts';
import { storeOf } from '../../objects/framebuffer.ts';
import { locatePixels, type PixelMemory } from '../textures/pixel-store.ts';

type FormatAndType = readonly [format: number, type: number];

/** What every buffer of a kind can be read as (OpenGL ES 3.0, section 4.3.2). */
const STANDARD_READS: Partial<Record<Encoding, FormatAndType>> = {
  unorm: [GL.RGBA, GL.UNSIGNED_BYTE],
  srgb: [GL.RGBA, GL.UNSIGNED_BYTE],
  float: [GL.RGBA, GL.FLOAT],
  'shared-exponent': [GL.RGBA, GL.FLOAT],
  int: [GL.RGBA_INTEGER, GL.INT],
  uint: [GL.RGBA_INTEGER, GL.UNSIGNED_INT],
};

const UNREADABLE_FORMATS: number[] = [GL.DEPTH_COMPONENT, GL.DEPTH_STENCIL, GL.LUMINANCE, GL.LUMINANCE_ALPHA];
const UNREADABLE_TYPES: number[] = [GL.UNSIGNED_INT_24_8, GL.FLOAT_32_UNSIGNED_INT_24_8_REV];

/** The image that `readBuffer` selects, if there is one. */
export function selectedColorBuffer(context: Context): Attachment | null {
  const framebuffer = context.framebuffers.read;
  if (framebuffer === null) return context.backBuffer.read === GL.BACK ? context.drawingBuffer.colors[0] : null;
  const attached = framebuffer.attachments.get(framebuffer.readBuffer);
  const image = attached && storeOf(attached)?.image;
  return image ? { image, layer: attached.layer } : null;
}

/** Only the default framebuffer's samples are resolved when they are read. */
export function readableColorBuffer(context: Context): Attachment {
  const samples = context.framebuffers.read?.readTarget(context).samples ?? 1;
  if (samples > 1) throw invalidOperation('a multisampled framebuffer must be resolved with blitFramebuffer first');
  const source = selectedColorBuffer(context);
  if (source === null) throw invalidOperation('the read buffer has no image');
  return source;
}

/** Where `area` lies outside the source, the destination is left as it was. */
export function readInto(
  { device }: Context,
  source: Attachment,
  area: Rectangle,
  to: Pixels,
  swizzle?: Swizzle,
): void {
  const [x, y] = [Math.max(area.x, 0), Math.max(area.y, 0)];
  const width = Math.min(area.x + area.width, source.image.width) - x;
  const height = Math.min(area.y + area.height, source.image.height) - y;
  if (width <= 0 || height <= 0) return;
  const written = offsetBy(to, x - area.x, y - area.y);
  withResolvedPixels(device, source, { x, y, width, height }, (pixels) =>
    convertPixels(pixels, written, { width, height, depth: 1 }, { swizzle, device }),
  );
  makeNaNsCanonical(written, width, height);
}

/** The second way to read a buffer, which the implementation picks: as it is stored. */
function nativeRead({ version }: Context, { image }: Attachment): FormatAndType {
  const { format, types } = formatStoredAs(image.format);
  return [format, version === 1 && types[0] === GL.HALF_FLOAT ? HALF_FLOAT_OES : types[0]];
}

function waysToRead(context: Context, source: Attachment): (FormatAndType | undefined)[] {
  const { encoding, channels } = source.image.format;
  const native = nativeRead(context, source);
  // The formats of EXT_texture_norm16 and EXT_render_snorm can also be read as four channels of their own type.
  const isFromExtension = encoding === 'snorm' || (encoding === 'unorm' && channels[0].bits === 16);
  return [STANDARD_READS[encoding], native, isFromExtension ? [GL.RGBA, native[1]] : undefined];
}

function checkReadAs(context: Context, format: number, type: number): Attachment {
  if (UNREADABLE_FORMATS.includes(format)) throw invalidEnum('format to read', format);
  if (UNREADABLE_TYPES.includes(type)) throw invalidEnum('type to read', type);
  // A float buffer of WebGL 1 is read as floats even when float textures are not enabled.
  const source = selectedColorBuffer(context);
  const ways = source ? waysToRead(context, source) : [];
  const fits = ways.some((way) => way?.[0] === format && way[1] === type);
  if (!fits) checkFormatAndType(context, format, type);
  const readable = readableColorBuffer(context);
  if (!fits)
    throw invalidOperation(`a buffer of ${readable.image.format.name} cannot be read with that format and type`);
  return readable;
}

function readPixels(
  context: Context,
  x: number,
  y: number,
  width: number,
  height: number,
  format: number,
  type: number,
  destination: ArrayBufferView | number | null,
  start = 0,
): void {
  if (destination === null) throw invalidValue('the destination is null');
  checkSize(width, height);
  const source = checkReadAs(context, format, type);
  const memory: PixelMemory = typeof destination === 'number' ? destination : { array: destination, start };
  const size = { width, height, depth: 1 };
  readInto(
    context,
    source,
    { x, y, width, height },
    locatePixels(context, 'pack', memory, { format, type, size, dimensions: 2 }),
  );
}

function reading(destination: Converter<ArrayBufferView | number | null>, ...start: Converter<number>[]): Call {
  return command<[number, number, number, number, number, number, ArrayBufferView | number | null, ...number[]]>(
    [int, int, int, int, uint, uint, destination, ...start],
    readPixels,
  );
}

function implementationRead(context: Context): FormatAndType {
  const isComplete =
    (context.framebuffers.read?.status(context) ?? GL.FRAMEBUFFER_COMPLETE) === GL.FRAMEBUFFER_COMPLETE;
  const source = selectedColorBuffer(context);
  if (!isComplete || source === null) throw invalidOperation('there is no complete buffer to read');
  return nativeRead(context, source);
}

const intoArray = reading(nullable(view));
const intoArrayAt = reading(view, int64);
const intoBuffer = reading(int64);

export const readback: Module = {
  webgl1: {
    calls: { readPixels: intoArray },
    parameters: {
      [GL.IMPLEMENTATION_COLOR_READ_FORMAT]: (context) => implementationRead(context)[0],
      [GL.IMPLEMENTATION_COLOR_READ_TYPE]: (context) => implementationRead(context)[1],
    },
  },
  webgl2: {
    calls: {
      readPixels: (args) => (args.length > 7 ? intoArrayAt : typeof args[6] === 'number' ? intoBuffer : intoArray),
    },
  },
};
