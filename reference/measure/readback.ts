// Reads the drawing buffer's depth and stencil, which readPixels cannot, by drawing them as colour.
import type { Size } from '../../scene/scene.ts';
import { programOf } from './program.ts';
import type { GL } from './state.ts';

/** A framebuffer whose depth and stencil are in a renderbuffer. */
export interface DepthStencilSource {
  size: Size;
  framebuffer: WebGLFramebuffer;
  depthStencil: WebGLRenderbuffer;
  depthStencilStorage: { format: number; attachment: number } | undefined;
}

/** One triangle on the far plane. */
const COVER_ALL = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0); }`;

const COPY_DEPTH = `#version 300 es
uniform highp sampler2D depth;
out highp vec4 color;
void main() { color = texelFetch(depth, ivec2(gl_FragCoord.xy), 0); }`;

const PAINT = `#version 300 es
uniform highp float value;
out highp vec4 color;
void main() { color = vec4(value); }`;

const LARGEST_DEPTH = 0xffffff;
/** A stored depth `k` samples as `fround(k * DEPTH_STEP)`; multiplying that by 2^24 - 1 would often miss `k`. */
const DEPTH_STEP = Math.fround(1 / LARGEST_DEPTH);

export const fromFixedDepth = (sampled: number): number => Math.min(LARGEST_DEPTH, Math.round(sampled / DEPTH_STEP));

/** For a driver that keeps a 24-bit buffer in floats: what the depth would have been stored as. Halves go to even. */
export function fromFloatDepth(sampled: number): number {
  const scaled = Math.fround(Math.min(sampled, 1) * LARGEST_DEPTH);
  return scaled % 1 === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled);
}

function link(gl: GL, fragmentSource: string): WebGLProgram {
  const program = programOf(gl, COVER_ALL, fragmentSource);
  gl.linkProgram(program);
  return program;
}

/** Keeps its programs from scene to scene. It needs the context in its initial state, and depth before stencil. */
export class Readback {
  readonly #gl: GL;
  readonly #copyDepth: WebGLProgram;
  readonly #paint: WebGLProgram;

  constructor(gl: GL) {
    this.#gl = gl;
    this.#copyDepth = link(gl, COPY_DEPTH);
    this.#paint = link(gl, PAINT);
  }

  /** As a shader samples it, and 2 for the largest. */
  depth({ size, framebuffer, depthStencil, depthStencilStorage }: DepthStencilSource): Float32Array {
    const gl = this.#gl;
    const { format, attachment } = depthStencilStorage!;
    const [copy, texture] = [gl.createFramebuffer(), gl.createTexture()];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, ...size);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, copy);
    gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.blitFramebuffer(0, 0, ...size, 0, 0, ...size, gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT, gl.NEAREST);

    const sampled = new Float32Array(size[0] * size[1]);
    this.#drawInto(gl.R32F, size, () => {
      gl.useProgram(this.#copyDepth);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      // The two largest depths both sample as 1, so the depth test marks the largest with a value beyond that.
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, depthStencil);
      gl.enable(gl.DEPTH_TEST);
      gl.depthFunc(gl.EQUAL);
      this.#fill(2);
      gl.disable(gl.DEPTH_TEST);
      gl.readPixels(0, 0, ...size, gl.RED, gl.FLOAT, sampled);
    });
    gl.deleteFramebuffer(copy);
    gl.deleteTexture(texture);
    return sampled;
  }

  /** One draw for each bit adds that bit's value wherever it is set. */
  stencil({ size, depthStencil, depthStencilStorage }: DepthStencilSource): Uint8Array {
    const gl = this.#gl;
    const stencil = new Uint8Array(size[0] * size[1]);
    this.#drawInto(gl.R8, size, () => {
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, depthStencilStorage!.attachment, gl.RENDERBUFFER, depthStencil);
      gl.enable(gl.STENCIL_TEST);
      gl.enable(gl.BLEND);
      gl.blendFunc(gl.ONE, gl.ONE);
      for (let bit = 1; bit < 256; bit *= 2) {
        gl.stencilFunc(gl.EQUAL, 255, bit);
        this.#fill(bit / 255);
      }
      gl.pixelStorei(gl.PACK_ALIGNMENT, 1);
      gl.readPixels(0, 0, ...size, gl.RED, gl.UNSIGNED_BYTE, stencil);
    });
    return stencil;
  }

  #fill(value: number): void {
    const gl = this.#gl;
    gl.useProgram(this.#paint);
    gl.uniform1f(gl.getUniformLocation(this.#paint, 'value'), value);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  #drawInto(format: number, size: Size, draw: () => void): void {
    const gl = this.#gl;
    const [framebuffer, color] = [gl.createFramebuffer(), gl.createRenderbuffer()];
    gl.bindRenderbuffer(gl.RENDERBUFFER, color);
    gl.renderbufferStorage(gl.RENDERBUFFER, format, ...size);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, color);
    gl.viewport(0, 0, ...size);
    draw();
    gl.deleteFramebuffer(framebuffer);
    gl.deleteRenderbuffer(color);
  }
}
