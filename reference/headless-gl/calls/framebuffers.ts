// The methods of framebuffers and renderbuffers, which must keep up the pretence of a default framebuffer.
import type { DrawingBuffer } from '../drawing-buffer.ts';
import { raise, type Native } from '../native.ts';
import type { GLObject, Methods, Objects } from './objects.ts';
import { MAX_DRAW_BUFFERS } from './outputs.ts';

export function framebufferMethods(gl: Native, objects: Objects, buffer: DrawingBuffer, base: Methods): Methods {
  const attaching =
    (name: string): Methods[string] =>
    (target, ...args) =>
      buffer.isBoundTo(target) ? raise(gl, gl.INVALID_OPERATION) : base[name](target, ...args);

  const sizing =
    (name: string): Methods[string] =>
    (...args) => {
      gl[name](...args);
      const renderbuffer = objects.find('Renderbuffer', gl.getParameter(gl.RENDERBUFFER_BINDING));
      const size = [gl.RENDERBUFFER_WIDTH, gl.RENDERBUFFER_HEIGHT];
      renderbuffer?.sizes.splice(0, 1, size.map((side) => gl.getRenderbufferParameter(gl.RENDERBUFFER, side)) as any);
    };

  /** Contents may stay as they are after being invalidated, which keeps them comparable. */
  const invalidating =
    (name: string): Methods[string] =>
    (target, attachments, ...rectangle) => {
      const ownNames = [gl.COLOR, gl.DEPTH, gl.STENCIL];
      const list: number[] = [...attachments];
      if (!list.every((attachment) => ownNames.includes(attachment) === buffer.isBoundTo(target))) {
        return raise(gl, gl.INVALID_ENUM);
      }
      return gl[name](target, [], ...rectangle);
    };

  /** The name of the first colour buffer of the framebuffer that is bound. */
  const firstBuffer = (target: number): number => (buffer.isBoundTo(target) ? gl.BACK : gl.COLOR_ATTACHMENT0);
  const isLaterAttachment = (name: number): boolean => name > gl.COLOR_ATTACHMENT0 && name <= gl.COLOR_ATTACHMENT15;

  return {
    bindFramebuffer(target: number, framebuffer: GLObject | null) {
      const id = objects.idOf(framebuffer);
      if (id !== null) gl.bindFramebuffer(target, id === 0 ? buffer.framebuffer : id);
    },
    deleteFramebuffer(framebuffer: GLObject | null) {
      objects.delete(framebuffer);
      if (gl.getParameter(gl.FRAMEBUFFER_BINDING) === 0) {
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER ?? gl.FRAMEBUFFER, buffer.framebuffer);
      }
      if ('READ_FRAMEBUFFER' in gl && gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) === 0) {
        gl.bindFramebuffer(gl.READ_FRAMEBUFFER, buffer.framebuffer);
      }
    },
    framebufferRenderbuffer: attaching('framebufferRenderbuffer'),
    framebufferTexture2D: attaching('framebufferTexture2D'),
    framebufferTextureLayer: attaching('framebufferTextureLayer'),
    renderbufferStorage: sizing('renderbufferStorage'),
    renderbufferStorageMultisample: sizing('renderbufferStorageMultisample'),
    invalidateFramebuffer: invalidating('invalidateFramebuffer'),
    invalidateSubFramebuffer: invalidating('invalidateSubFramebuffer'),

    // The binding turns BACK into the first attachment. What it makes of any other name is undefined behaviour,
    // so these two only check the later attachments, which render-targets.ts deals with.
    drawBuffers(buffers: Iterable<number>) {
      const list = [...buffers];
      if (list.length > MAX_DRAW_BUFFERS) return raise(gl, gl.INVALID_VALUE);
      const isDefault = buffer.isBoundTo(gl.FRAMEBUFFER);
      const isInPlace = (name: number, at: number): boolean =>
        name === gl.NONE || name === firstBuffer(gl.FRAMEBUFFER) + at;
      if ((isDefault && list.length !== 1) || !list.every(isInPlace)) return raise(gl, gl.INVALID_OPERATION);
      return gl.drawBuffers((list[0] ?? gl.NONE) === gl.NONE ? [] : [gl.BACK]);
    },
    readBuffer(source: number) {
      if (source === gl.NONE || source === firstBuffer(gl.READ_FRAMEBUFFER)) return null;
      const exists = isLaterAttachment(source) && source - gl.COLOR_ATTACHMENT0 < MAX_DRAW_BUFFERS;
      if (exists && !buffer.isBoundTo(gl.READ_FRAMEBUFFER)) return null;
      const isBuffer = source === gl.BACK || source === gl.COLOR_ATTACHMENT0 || isLaterAttachment(source);
      return raise(gl, isBuffer ? gl.INVALID_OPERATION : gl.INVALID_ENUM);
    },
    drawBuffersWEBGL(buffers: Iterable<number>) {
      const list = [...buffers];
      if (!buffer.isBoundTo(gl.FRAMEBUFFER)) return gl.drawBuffersWEBGL(list);
      if (list.length !== 1 || (list[0] !== gl.BACK && list[0] !== gl.NONE)) return raise(gl, gl.INVALID_OPERATION);
      return gl.drawBuffersWEBGL([list[0] === gl.BACK ? gl.COLOR_ATTACHMENT0 : gl.NONE]);
    },
  };
}
