// WebGL's default framebuffer, made of a framebuffer object.
import type { Size } from '../../scene/scene.ts';
import { FRAMEBUFFER_BINDINGS, preserving } from '../measure/state.ts';
import { Unsupported } from '../reference.ts';
import type { Native } from './native.ts';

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
