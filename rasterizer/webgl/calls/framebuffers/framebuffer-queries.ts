// What a framebuffer reports about its images (OpenGL ES 3.0, section 6.1.13).
import { GL } from '../../../core/formats/enums.ts';
import type { Encoding, PixelFormat } from '../../../core/formats/formats.ts';
import { uint } from '../../bindings/idl.ts';
import { getter, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, invalidEnum, invalidOperation } from '../../context/errors.ts';
import { MULTIVIEW } from '../../images/enums.ts';
import { storeOf, type Attached, type WebGLFramebuffer } from '../../objects/framebuffer.ts';
import { WebGLTexture } from '../../objects/texture.ts';
import { boundFramebuffer, checkPoint } from './framebuffers.ts';

const COMPONENT_TYPES: Record<Encoding, number> = {
  unorm: GL.UNSIGNED_NORMALIZED,
  srgb: GL.UNSIGNED_NORMALIZED,
  snorm: GL.SIGNED_NORMALIZED,
  float: GL.FLOAT,
  'shared-exponent': GL.FLOAT,
  int: GL.INT,
  uint: GL.UNSIGNED_INT,
};

/** The sizes of red, green, blue, alpha, depth and stencil, which is also the order of the enums that ask for them. */
export function bitsOf(format: PixelFormat | undefined): number[] {
  const channels = [...[0, 1, 2, 3].map((index) => format?.channels.at(index)), format?.depth, format?.stencil];
  return channels.map((channel) => channel?.bits ?? 0);
}

/** The answers that depend only on the format; undefined for any other name. */
function describeFormat(
  context: Context,
  format: PixelFormat | undefined,
  point: number,
  name: number,
): number | undefined {
  if (
    context.version === 2 &&
    name >= GL.FRAMEBUFFER_ATTACHMENT_RED_SIZE &&
    name <= GL.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE
  ) {
    return bitsOf(format)[name - GL.FRAMEBUFFER_ATTACHMENT_RED_SIZE];
  }
  if (name === GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING && context.hasPromoted('EXT_sRGB')) {
    return format?.encoding === 'srgb' ? GL.SRGB : GL.LINEAR;
  }
  const hasFloatTargets =
    context.hasPromoted('WEBGL_color_buffer_float') || context.hasPromoted('EXT_color_buffer_half_float');
  if (name === GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE && hasFloatTargets) {
    if (point === GL.DEPTH_STENCIL_ATTACHMENT) throw invalidOperation('depth and stencil have different types');
    if (format === undefined) return GL.NONE;
    return point === GL.STENCIL_ATTACHMENT || point === GL.STENCIL ? GL.UNSIGNED_INT : COMPONENT_TYPES[format.encoding];
  }
  return undefined;
}

function describeEmptyAttachment({ version }: Context, name: number): number | null {
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return GL.NONE;
  if (version === 1) throw invalidEnum('parameter of an empty attachment point', name);
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) return null;
  throw invalidOperation('nothing is attached there');
}

function describeDefault(context: Context, point: number, name: number): unknown {
  if (context.version === 1) throw invalidOperation('the default framebuffer has no attachments');
  checkEnum('buffer of the default framebuffer', point, [GL.BACK, GL.DEPTH, GL.STENCIL]);
  const { colors, depth, stencil } = context.drawingBuffer;
  const format = (point === GL.BACK ? colors[0] : point === GL.DEPTH ? depth : stencil)?.image.format;
  if (format === undefined) return describeEmptyAttachment(context, name);
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return GL.FRAMEBUFFER_DEFAULT;
  const visible = {
    ...format,
    depth: point === GL.DEPTH ? format.depth : undefined,
    stencil: point === GL.STENCIL ? format.stencil : undefined,
  };
  return describeFormat(context, visible, point, name);
}

function attachedAt(context: Context, { attachments }: WebGLFramebuffer, point: number): Attached | undefined {
  checkPoint(context, point);
  if (context.version === 1 || point !== GL.DEPTH_STENCIL_ATTACHMENT) return attachments.get(point);
  const depth = attachments.get(GL.DEPTH_ATTACHMENT);
  if (depth?.object !== attachments.get(GL.STENCIL_ATTACHMENT)?.object) {
    throw invalidOperation('depth and stencil have different objects');
  }
  return depth;
}

function describeAttachment(context: Context, framebuffer: WebGLFramebuffer, point: number, name: number): unknown {
  const attached = attachedAt(context, framebuffer, point);
  if (attached === undefined) return describeEmptyAttachment(context, name);
  const { object, level, face, layer, views } = attached;
  const isTexture = object instanceof WebGLTexture;
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return isTexture ? GL.TEXTURE : GL.RENDERBUFFER;
  if (name === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) return object;
  if (context.extensions.has('OVR_multiview2')) {
    if (name === MULTIVIEW.FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR) return views ?? 0;
    if (name === MULTIVIEW.FRAMEBUFFER_ATTACHMENT_TEXTURE_BASE_VIEW_INDEX_OVR) return views === undefined ? 0 : layer;
  }
  if (isTexture) {
    if (name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL) return level;
    if (name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER && context.version === 2) return layer;
    if (name === GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE) {
      return object.faces > 1 ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + face : GL.NONE;
    }
  }
  return describeFormat(context, storeOf(attached)?.format.storage, point, name);
}

/** The format at the first of these points that has an image. An incomplete framebuffer has none. */
function formatAt(context: Context, framebuffer: WebGLFramebuffer, ...points: number[]): PixelFormat | undefined {
  if (framebuffer.status(context) !== GL.FRAMEBUFFER_COMPLETE) return undefined;
  const attached = points.map((point) => framebuffer.attachments.get(point)).find((each) => each !== undefined);
  return attached && storeOf(attached)?.format.storage;
}

/** `index` counts as in `bitsOf`. */
function drawBits(index: number): (context: Context) => number {
  const aspect = Math.max(index - 3, 0);
  const point = [GL.COLOR_ATTACHMENT0, GL.DEPTH_ATTACHMENT, GL.STENCIL_ATTACHMENT][aspect];
  return (context) => {
    const { draw } = context.framebuffers;
    const { colors, depth, stencil } = context.drawingBuffer;
    const format = draw
      ? formatAt(context, draw, point, GL.DEPTH_STENCIL_ATTACHMENT)
      : [colors[0], depth, stencil][aspect]?.image.format;
    return bitsOf(format)[index];
  };
}

function drawSamples(context: Context): number {
  const isComplete =
    (context.framebuffers.draw?.status(context) ?? GL.FRAMEBUFFER_COMPLETE) === GL.FRAMEBUFFER_COMPLETE;
  return isComplete && context.drawTarget.samples > 1 ? context.drawTarget.samples : 0;
}

export const framebufferQueries: Module = {
  webgl1: {
    calls: {
      getFramebufferAttachmentParameter: getter([uint, uint, uint], (context, target, point, name) => {
        const framebuffer = boundFramebuffer(context, target);
        const answer = framebuffer
          ? describeAttachment(context, framebuffer, point, name)
          : describeDefault(context, point, name);
        if (answer === undefined) throw invalidEnum('parameter of that attachment', name);
        return answer;
      }),
    },
    parameters: {
      ...Object.fromEntries([0, 1, 2, 3, 4, 5].map((index) => [GL.RED_BITS + index, drawBits(index)])),
      [GL.SAMPLE_BUFFERS]: (context) => Math.sign(drawSamples(context)),
      [GL.SAMPLES]: drawSamples,
    },
  },
};
