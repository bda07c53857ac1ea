// WebGL's default framebuffer, made of a framebuffer object, and the methods that must keep up that pretence.
import type { Size } from '../../scene/scene.ts';
import { Unsupported } from '../reference.ts';
import { FRAMEBUFFER_BINDINGS, preserving } from '../measure/state.ts';
import { raise, type Native } from './native.ts';
import type { GLObject, Methods, Objects } from './objects.ts';
import { MAX_DRAW_BUFFERS } from './outputs.ts';

/** OES_depth24 and OES_packed_depth_stencil give WebGL 1 these formats too, though not their names. */
const DEPTH_COMPONENT24 = 0x81a6;
const DEPTH24_STENCIL8 = 0x88f0;

export class DrawingBuffer {
  size: Size = [0, 0];
  readonly framebuffer: number;
  readonly depthStencil: number;
  /** Undefined with neither depth nor stencil. Depth has 24 bits, with stencil or without. */
  readonly depthStencilStorage: { format: number; attachment: number } | undefined;
  readonly #native: Native;
  readonly #color: number;
  readonly #colorFormat: number;

  constructor(native: Native, { alpha, depth, stencil }: WebGLContextAttributes) {
    this.#native = native;
    this.framebuffer = native.createFramebuffer();
    this.#color = native.createTexture();
    this.#colorFormat = alpha ? native.RGBA : native.RGB;
    this.depthStencil = native.createRenderbuffer();
    if (depth && stencil) {
      this.depthStencilStorage = { format: DEPTH24_STENCIL8, attachment: native.DEPTH_STENCIL_ATTACHMENT };
    } else if (depth) {
      this.depthStencilStorage = { format: DEPTH_COMPONENT24, attachment: native.DEPTH_ATTACHMENT };
    } else if (stencil) {
      this.depthStencilStorage = { format: native.STENCIL_INDEX8, attachment: native.STENCIL_ATTACHMENT };
    }
  }

  /** ANGLE clears new storage as WebGL asks: colour and stencil to 0, depth to 1. */
  resize(width: number, height: number): void {
    const gl = this.#native;
    const largest = gl.getParameter(gl.MAX_RENDERBUFFER_SIZE);
    if (width > largest || height > largest) {
      throw new Unsupported(`its drawing buffer is at most ${largest}x${largest}, not ${width}x${height}`);
    }
    this.size = [Math.max(1, width | 0), Math.max(1, height | 0)];
    const bindings = ['TEXTURE_BINDING_2D', 'RENDERBUFFER_BINDING', 'PIXEL_UNPACK_BUFFER_BINDING'];
    preserving(gl, [...FRAMEBUFFER_BINDINGS, ...bindings], () => {
      if ('PIXEL_UNPACK_BUFFER' in gl) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, 0);
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
      gl.bindTexture(gl.TEXTURE_2D, this.#color);
      gl.texImage2D(gl.TEXTURE_2D, 0, this.#colorFormat, ...this.size, 0, this.#colorFormat, gl.UNSIGNED_BYTE, null);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.#color, 0);
      if (this.depthStencilStorage === undefined) return;
      const { format, attachment } = this.depthStencilStorage;
      gl.bindRenderbuffer(gl.RENDERBUFFER, this.depthStencil);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, ...this.size);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, this.depthStencil);
      this.#clearDepthAndStencil();
    });
  }

  /** ANGLE clears lazily, and takes a scene's first clear of only one of the two for a clear of both. */
  #clearDepthAndStencil(): void {
    const gl = this.#native;
    const settings = ['DEPTH_WRITEMASK', 'STENCIL_WRITEMASK', 'DEPTH_CLEAR_VALUE', 'STENCIL_CLEAR_VALUE'];
    const obstacles = ['SCISSOR_TEST', 'RASTERIZER_DISCARD'].filter((name) => name in gl);
    preserving(gl, [...settings, ...obstacles], () => {
      for (const name of obstacles) gl.disable(gl[name]);
      gl.depthMask(true);
      gl.stencilMaskSeparate(gl.FRONT, 0xff);
      gl.clearDepth(1);
      gl.clearStencil(0);
      gl.clear(gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    });
  }

  isBoundTo(target: number): boolean {
    const gl = this.#native;
    const binding = target === gl.READ_FRAMEBUFFER ? gl.READ_FRAMEBUFFER_BINDING : gl.FRAMEBUFFER_BINDING;
    return gl.getParameter(binding) === this.framebuffer;
  }

  delete(): void {
    this.#native.deleteFramebuffer(this.framebuffer);
    this.#native.deleteTexture(this.#color);
    this.#native.deleteRenderbuffer(this.depthStencil);
  }
}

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
