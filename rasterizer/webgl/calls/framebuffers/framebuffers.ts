// Framebuffer objects: binding them, attaching images, and selecting the buffers to draw to and to read.
import { GL } from '../../../core/formats/enums.ts';
import { MAX_DRAW_BUFFERS } from '../../../core/layouts/limits.ts';
import { instance, int, nullable, sequence, uint } from '../../bindings/idl.ts';
import { command, creator, evenWhenLost, getter, type Feature, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, checkSize, invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { MAX_3D_SIZE, MAX_LAYERS } from '../../context/limits.ts';
import { checkLevel, faceOfTarget } from '../../images/targets.ts';
import { WebGLFramebuffer, type Attached } from '../../objects/framebuffer.ts';
import { checkUsable, isDeletable, isLive, type WebGLObject } from '../../objects/object.ts';
import { WebGLRenderbuffer } from '../../objects/renderbuffer.ts';
import { WebGLTexture } from '../../objects/texture.ts';

const TARGETS = { 1: [GL.FRAMEBUFFER], 2: [GL.FRAMEBUFFER, GL.DRAW_FRAMEBUFFER, GL.READ_FRAMEBUFFER] };
const DEPTH_STENCIL_POINTS: number[] = [GL.DEPTH_ATTACHMENT, GL.STENCIL_ATTACHMENT, GL.DEPTH_STENCIL_ATTACHMENT];

/** OpenGL reserves this many enums for colour attachments, whatever the limit is. */
const COLOR_ATTACHMENT_ENUMS = 32;

const framebufferOrNull = nullable(instance(WebGLFramebuffer));
export const textureOrNull = nullable(instance(WebGLTexture));
const enumList = sequence(uint);

/** Null for the default framebuffer. */
export function boundFramebuffer(context: Context, target: number): WebGLFramebuffer | null {
  checkEnum('framebuffer target', target, TARGETS[context.version]);
  return context.framebuffers[target === GL.READ_FRAMEBUFFER ? 'read' : 'draw'];
}

/** Deleting an image detaches it only from the framebuffers that are bound. */
export function detachFromBoundFramebuffers({ device, framebuffers }: Context, object: WebGLObject): void {
  framebuffers.draw?.detach(device, object);
  framebuffers.read?.detach(device, object);
}

function isColorPoint(point: number, count = COLOR_ATTACHMENT_ENUMS): boolean {
  return point >= GL.COLOR_ATTACHMENT0 && point < GL.COLOR_ATTACHMENT0 + count;
}

export function checkPoint(context: Context, point: number): void {
  const colors = context.hasPromoted('WEBGL_draw_buffers') ? MAX_DRAW_BUFFERS : 1;
  if (!isColorPoint(point, colors) && !DEPTH_STENCIL_POINTS.includes(point))
    throw invalidEnum('attachment point', point);
}

/** Checks the framebuffer and the point, and attaches what `describe` then makes of `object`. */
export function attach<T extends Attached['object']>(
  context: Context,
  target: number,
  point: number,
  object: T | null,
  describe: (object: T) => Partial<Attached>,
): void {
  const framebuffer = boundFramebuffer(context, target);
  checkPoint(context, point);
  checkUsable(context.owner, object);
  if (framebuffer === null) throw invalidOperation('nothing can be attached to the default framebuffer');
  const attached = object && { object, level: 0, face: 0, layer: 0, ...describe(object) };
  const isBoth = context.version === 2 && point === GL.DEPTH_STENCIL_ATTACHMENT;
  for (const each of isBoth ? [GL.DEPTH_ATTACHMENT, GL.STENCIL_ATTACHMENT] : [point]) {
    framebuffer.attach(context.device, each, attached);
  }
}

function framebufferTexture2D(
  context: Context,
  target: number,
  point: number,
  imageTarget: number,
  texture: WebGLTexture | null,
  level: number,
): void {
  attach(context, target, point, texture, ({ target: own }) => {
    const { binding, face } = faceOfTarget(imageTarget);
    if (own !== binding) throw invalidOperation('the texture has another target');
    checkLevel(binding, level);
    if (level > 0 && !context.hasPromoted('OES_fbo_render_mipmap')) {
      throw invalidValue('WebGL 1 draws only to level 0, unless OES_fbo_render_mipmap is enabled');
    }
    return { level, face };
  });
}

function framebufferTextureLayer(
  context: Context,
  target: number,
  point: number,
  texture: WebGLTexture | null,
  level: number,
  layer: number,
): void {
  attach(context, target, point, texture, ({ target: own }) => {
    if (own !== GL.TEXTURE_3D && own !== GL.TEXTURE_2D_ARRAY) throw invalidOperation('the texture has no layers');
    checkLevel(own, level);
    const count = own === GL.TEXTURE_3D ? MAX_3D_SIZE : MAX_LAYERS;
    if (layer < 0 || layer >= count) throw invalidValue(`layers go from 0 to ${count - 1}`);
    return { level, layer };
  });
}

function checkBufferName(buffer: number): void {
  if (buffer !== GL.NONE && buffer !== GL.BACK && !isColorPoint(buffer)) throw invalidEnum('colour buffer', buffer);
}

export const drawBuffers = command([enumList], ({ framebuffers: { draw }, backBuffer }, buffers) => {
  if (buffers.length > MAX_DRAW_BUFFERS) throw invalidValue(`there are only ${MAX_DRAW_BUFFERS} draw buffers`);
  buffers.forEach(checkBufferName);
  if (draw === null) {
    if (buffers.length !== 1 || isColorPoint(buffers[0])) {
      throw invalidOperation('the default framebuffer takes [BACK] or [NONE]');
    }
    backBuffer.draw = buffers[0];
  } else {
    if (buffers.some((buffer, index) => buffer !== GL.NONE && buffer !== GL.COLOR_ATTACHMENT0 + index)) {
      throw invalidOperation('draw buffer i must be NONE or COLOR_ATTACHMENTi');
    }
    draw.drawBuffers = buffers;
  }
});

export const DRAW_BUFFER_PARAMETERS: Feature['parameters'] = {
  [GL.MAX_DRAW_BUFFERS]: () => MAX_DRAW_BUFFERS,
  [GL.MAX_COLOR_ATTACHMENTS]: () => MAX_DRAW_BUFFERS,
  ...Object.fromEntries(
    Array.from({ length: MAX_DRAW_BUFFERS }, (_, index) => [
      GL.DRAW_BUFFER0 + index,
      ({ framebuffers, backBuffer }: Context) =>
        (framebuffers.draw?.drawBuffers ?? [backBuffer.draw]).at(index) ?? GL.NONE,
    ]),
  ),
};

function readBuffer({ framebuffers: { read }, backBuffer }: Context, buffer: number): void {
  checkBufferName(buffer);
  if (buffer !== GL.NONE && !(read === null ? buffer === GL.BACK : isColorPoint(buffer, MAX_DRAW_BUFFERS))) {
    throw invalidOperation('the read framebuffer has no such buffer');
  }
  if (read === null) backBuffer.read = buffer;
  else read.readBuffer = buffer;
}

/** The contents become undefined, and keeping them is the cheapest way to do that. */
function invalidate(context: Context, target: number, points: number[]): void {
  const framebuffer = boundFramebuffer(context, target);
  for (const point of points) {
    if (framebuffer === null) checkEnum('buffer of the default framebuffer', point, [GL.COLOR, GL.DEPTH, GL.STENCIL]);
    else if (!isColorPoint(point)) checkPoint(context, point);
    else if (!isColorPoint(point, MAX_DRAW_BUFFERS)) throw invalidOperation('there is no such colour attachment');
  }
}

export const framebuffers: Module = {
  webgl1: {
    calls: {
      createFramebuffer: creator((context) => new WebGLFramebuffer(context.owner)),
      deleteFramebuffer: command([framebufferOrNull], ({ owner, device, framebuffers: bound }, framebuffer) => {
        if (!isDeletable(owner, framebuffer)) return;
        if (bound.draw === framebuffer) bound.draw = null;
        if (bound.read === framebuffer) bound.read = null;
        framebuffer.markDeleted(device);
      }),
      isFramebuffer: getter(
        [framebufferOrNull],
        ({ owner }, object) => isLive(owner, object) && object.everBound,
        false,
      ),
      bindFramebuffer: command([uint, framebufferOrNull], (context, target, framebuffer) => {
        checkUsable(context.owner, framebuffer);
        checkEnum('framebuffer target', target, TARGETS[context.version]);
        if (framebuffer !== null) framebuffer.everBound = true;
        if (target !== GL.READ_FRAMEBUFFER) context.framebuffers.draw = framebuffer;
        if (target !== GL.DRAW_FRAMEBUFFER) context.framebuffers.read = framebuffer;
      }),
      framebufferRenderbuffer: command(
        [uint, uint, uint, nullable(instance(WebGLRenderbuffer))],
        (context, target, point, renderbufferTarget, renderbuffer) => {
          checkEnum('renderbuffer target', renderbufferTarget, [GL.RENDERBUFFER]);
          attach(context, target, point, renderbuffer, ({ everBound }) => {
            if (!everBound) throw invalidOperation('the renderbuffer has never been bound');
            return {};
          });
        },
      ),
      framebufferTexture2D: command([uint, uint, uint, textureOrNull, int], framebufferTexture2D),
      checkFramebufferStatus: evenWhenLost(
        getter(
          [uint],
          (context, target) => {
            if (context.lost) return GL.FRAMEBUFFER_UNSUPPORTED;
            return boundFramebuffer(context, target)?.status(context) ?? GL.FRAMEBUFFER_COMPLETE;
          },
          0,
        ),
      ),
    },
    parameters: { [GL.FRAMEBUFFER_BINDING]: (context) => context.framebuffers.draw },
  },
  webgl2: {
    calls: {
      framebufferTextureLayer: command([uint, uint, textureOrNull, int, int], framebufferTextureLayer),
      drawBuffers,
      readBuffer: command([uint], readBuffer),
      invalidateFramebuffer: command([uint, enumList], invalidate),
      invalidateSubFramebuffer: command(
        [uint, enumList, int, int, int, int],
        (context, target, points, _x, _y, width, height) => {
          invalidate(context, target, points);
          checkSize(width, height);
        },
      ),
    },
    parameters: {
      [GL.READ_FRAMEBUFFER_BINDING]: (context) => context.framebuffers.read,
      [GL.READ_BUFFER]: (context) => context.framebuffers.read?.readBuffer ?? context.backBuffer.read,
      ...DRAW_BUFFER_PARAMETERS,
    },
  },
};
