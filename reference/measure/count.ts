// Counts the samples that a draw passes, on a driver whose occlusion queries only say "some" or "none".
//
// The draw is made again, with its own shaders and tests, on a copy of the depth and stencil buffers as they were
// before it. Its colour goes to a half-float target, blended so that the shader's output is ignored and each sample
// that passes multiplies the target by 1 - 2^-11. With 11 significant bits that is exactly one step down, whether
// the driver rounds to nearest or towards zero, so the count is the fall in the number's bit pattern.
//
// With four samples a pixel each falls by four steps at a time, so that their average loses nothing as it is resolved.
import type { SampleCount } from '../../scene/frame.ts';
import type { SampleCounter } from '../../scene/observe.ts';
import type { Size } from '../../scene/scene.ts';
import { DepthStencilMirrors } from './depth-stencil-mirrors.ts';
import { enumOf, FRAMEBUFFER_BINDINGS, isSet, preserving, readTightly, takeErrors, type GL } from './state.ts';

const START = { value: 2 ** 15, bits: 0x7800 };
/** Below this, half floats have fewer significant bits. */
const SMALLEST_NORMAL_BITS = 0x0400;
const STEP = 2 ** -11;
/** Four steps are exactly four only near the start. */
const MOST_MULTISAMPLED_HITS = 64;

/** Formats by their bits of depth and of stencil. */
export const DEPTH_STENCIL_FORMATS: Record<string, [format: string, attachment: string] | undefined> = {
  '16/0': ['DEPTH_COMPONENT16', 'DEPTH_ATTACHMENT'],
  '24/0': ['DEPTH_COMPONENT24', 'DEPTH_ATTACHMENT'],
  '32/0': ['DEPTH_COMPONENT32F', 'DEPTH_ATTACHMENT'],
  '24/8': ['DEPTH24_STENCIL8', 'DEPTH_STENCIL_ATTACHMENT'],
  '32/8': ['DEPTH32F_STENCIL8', 'DEPTH_STENCIL_ATTACHMENT'],
  '0/8': ['STENCIL_INDEX8', 'STENCIL_ATTACHMENT'],
};

const unknown = (reason: string): SampleCount => ({ samples: null, reason });

/** What counting needs to know, and WebGL has no call for. */
export interface Host {
  /** Whether the draw raises no error. Errors stay set. */
  succeeds(draw: () => unknown): boolean;
  /** That of the draw framebuffer, which is complete. */
  framebufferSize(): Size | undefined;
  /** The draw framebuffer's `depth/stencil` bits, where it has more than it reports. */
  storedBits?(): string | undefined;
  /** Whether the draw framebuffer has several views of OVR_multiview2. */
  hasViews?(): boolean;
}

/** The size of the draw framebuffer's first attachment. `sizesOf` gives an object's sizes by level. */
export function attachmentSize(
  gl: GL,
  sizesOf: (kind: 'Renderbuffer' | 'Texture', object: unknown) => readonly (Size | undefined)[] | undefined,
): Size | undefined {
  for (const attachment of [gl.COLOR_ATTACHMENT0, gl.DEPTH_ATTACHMENT, gl.STENCIL_ATTACHMENT]) {
    const ask = (name: string): unknown =>
      gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, attachment, enumOf(gl, `FRAMEBUFFER_ATTACHMENT_${name}`));
    if (ask('OBJECT_TYPE') === gl.RENDERBUFFER) return sizesOf('Renderbuffer', ask('OBJECT_NAME'))?.[0];
    if (ask('OBJECT_TYPE') !== gl.TEXTURE) continue;
    const sizes = sizesOf('Texture', ask('OBJECT_NAME'));
    const level = ask('TEXTURE_LEVEL') as number;
    return sizes?.[level] ?? (sizes?.[0]?.map((side) => Math.max(1, side >> level)) as Size | undefined);
  }
  return undefined;
}

/** Keeps its framebuffer from draw to draw and from scene to scene. Needs WebGL 2 and EXT_color_buffer_float. */
export class Counter {
  readonly #gl: GL;
  readonly #framebuffer: WebGLFramebuffer;
  readonly #counts: WebGLRenderbuffer;
  readonly #depthStencil: WebGLRenderbuffer;
  readonly #resolved: { framebuffer: WebGLFramebuffer; counts: WebGLRenderbuffer };
  readonly #mirrors: DepthStencilMirrors;
  #shape = '';
  #bits = new Uint16Array();

  constructor(gl: GL) {
    this.#gl = gl;
    this.#framebuffer = gl.createFramebuffer();
    this.#counts = gl.createRenderbuffer();
    this.#depthStencil = gl.createRenderbuffer();
    this.#resolved = { framebuffer: gl.createFramebuffer(), counts: gl.createRenderbuffer() };
    this.#mirrors = new DepthStencilMirrors(gl);
  }

  /** `scene` is the context as the scene sees it, which this patches. */
  on(scene: GL, host: Host): SampleCounter {
    const gl = this.#gl;
    this.#mirrors.follow(scene);
    return (draw) => {
      const isComplete = gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
      const rasterizes = isComplete && gl.isEnabled(gl.RASTERIZER_DISCARD) === false;
      const size = rasterizes ? host.framebufferSize() : undefined;
      const obstacle = size === undefined ? 'the size of the framebuffer is not known' : this.#prepare(size, host);
      if (!host.succeeds(draw) || !rasterizes) return { samples: 0 };
      return obstacle === undefined ? this.#count(draw, size!) : unknown(obstacle);
    };
  }

  /** Copies the depth and stencil buffers and resets the counts. Returns the reason if it cannot. */
  #prepare(size: Size, host: Host): string | undefined {
    const gl = this.#gl;
    if (host.hasViews?.()) return 'a draw into several views cannot be made again into one';
    const samples = gl.getParameter(gl.SAMPLES) as number;
    const source = gl.getParameter(gl.FRAMEBUFFER_BINDING);
    if (samples > 0 && source === null) return 'the buffers of an antialiased canvas cannot be copied';
    if (samples > 0 && samples !== 4) return `a pixel has ${samples} samples, and only 1 or 4 can be counted`;
    const attachMirrors = samples > 0 ? this.#mirrors.ofBound() : undefined;
    const bits = host.storedBits?.() ?? `${gl.getParameter(gl.DEPTH_BITS)}/${gl.getParameter(gl.STENCIL_BITS)}`;
    const isTested = [gl.DEPTH_TEST, gl.STENCIL_TEST].some((test) => gl.isEnabled(test) === true);
    preserving(gl, [...FRAMEBUFFER_BINDINGS, 'RENDERBUFFER_BINDING', 'SCISSOR_TEST', 'COLOR_WRITEMASK'], () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.#framebuffer);
      this.#allocate(size, samples > 0 ? '0/0' : bits, samples);
      attachMirrors?.();
      gl.disable(gl.SCISSOR_TEST);
      gl.colorMask(true, true, true, true);
      gl.clearBufferfv(gl.COLOR, 0, Float32Array.of(START.value, 0, 0, 0));
      if (!isTested || samples > 0) return;
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
      gl.blitFramebuffer(0, 0, ...size, 0, 0, ...size, gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT, gl.NEAREST);
    });
    return takeErrors(gl).length === 0 ? undefined : 'the depth and stencil buffers could not be copied';
  }

  #allocate(size: Size, bits: string, samples: number): void {
    const gl = this.#gl;
    const shape = `${size.join('x')} ${bits} ${samples}`;
    if (shape === this.#shape) return;
    this.#shape = shape;
    this.#bits = new Uint16Array(size[0] * size[1]);
    const attach = (renderbuffer: WebGLRenderbuffer, format: string, attachment: string, count = 0): void => {
      gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
      if (count > 0) gl.renderbufferStorageMultisample(gl.RENDERBUFFER, count, enumOf(gl, format), ...size);
      else gl.renderbufferStorage(gl.RENDERBUFFER, enumOf(gl, format), ...size);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, enumOf(gl, attachment), gl.RENDERBUFFER, renderbuffer);
    };
    if (samples > 0) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.#resolved.framebuffer);
      attach(this.#resolved.counts, 'R16F', 'COLOR_ATTACHMENT0');
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.#framebuffer);
    }
    attach(this.#counts, 'R16F', 'COLOR_ATTACHMENT0', samples);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT, gl.RENDERBUFFER, null);
    const depthStencil = DEPTH_STENCIL_FORMATS[bits];
    if (depthStencil !== undefined) attach(this.#depthStencil, ...depthStencil);
  }

  #count(draw: () => unknown, size: Size): SampleCount {
    const gl = this.#gl;
    const ask = (...names: string[]): number[] => names.map((name) => gl.getParameter(enumOf(gl, name)));
    const factors = ask('BLEND_SRC_RGB', 'BLEND_DST_RGB', 'BLEND_SRC_ALPHA', 'BLEND_DST_ALPHA');
    const equations = ask('BLEND_EQUATION_RGB', 'BLEND_EQUATION_ALPHA');
    const samples = Math.max(1, gl.getParameter(gl.SAMPLES));
    const factor = 1 - samples * STEP;
    const mustPause = isSet(gl, 'TRANSFORM_FEEDBACK_ACTIVE') && !isSet(gl, 'TRANSFORM_FEEDBACK_PAUSED');
    if (mustPause) gl.pauseTransformFeedback();
    preserving(gl, [...FRAMEBUFFER_BINDINGS, 'BLEND', 'BLEND_COLOR', 'COLOR_WRITEMASK', 'SCISSOR_TEST'], () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.#framebuffer);
      gl.colorMask(true, true, true, true);
      gl.enable(gl.BLEND);
      gl.blendEquation(gl.FUNC_ADD);
      gl.blendFunc(gl.ZERO, gl.CONSTANT_COLOR);
      gl.blendColor(factor, factor, factor, factor);
      draw();
      if (samples > 1) this.#resolve(size);
      readTightly(gl, size, gl.RED, gl.HALF_FLOAT, this.#bits);
    });
    gl.blendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    gl.blendEquationSeparate(equations[0], equations[1]);
    if (mustPause) gl.resumeTransformFeedback();
    if (takeErrors(gl).length > 0) return unknown('the fragment shader has no floating-point output to blend');
    return sumSteps(this.#bits, samples > 1 ? MOST_MULTISAMPLED_HITS : START.bits - SMALLEST_NORMAL_BITS);
  }

  #resolve(size: Size): void {
    const gl = this.#gl;
    gl.disable(gl.SCISSOR_TEST);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.#resolved.framebuffer);
    gl.blitFramebuffer(0, 0, ...size, 0, 0, ...size, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, this.#resolved.framebuffer);
  }
}

function sumSteps(bits: Uint16Array, limit: number): SampleCount {
  let samples = 0;
  for (let pixel = 0; pixel < bits.length; pixel++) {
    if (bits[pixel] > START.bits) return unknown("the driver's blending does not ignore a NaN or infinite output");
    if (START.bits - bits[pixel] >= limit) return unknown(`the samples of one pixel were hit ${limit} times or more`);
    samples += START.bits - bits[pixel];
  }
  return { samples };
}
