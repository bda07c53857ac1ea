// Multiple render targets in WebGL 2. The binding can draw to and read from only the first colour attachment, so a
// call that involves a later one is made on a spare framebuffer that has that image first.
import { isDraw } from '../../../scene/recording/methods.ts';
import { attachmentSize, DEPTH_STENCIL_FORMATS } from '../../measure/count.ts';
import { FRAMEBUFFER_BINDINGS, isSet, preserving } from '../../measure/state.ts';
import { Unsupported } from '../../reference.ts';
import { succeeds, type Native } from '../native.ts';
import { GLObject, words, type Methods, type Objects } from './objects.ts';
import { chooserOf, withChosenOutput } from './outputs.ts';

const ATTACHING = 'framebufferRenderbuffer framebufferTexture2D framebufferTextureLayer';
const READING = 'readPixels copyTexImage2D copyTexSubImage2D copyTexSubImage3D';
const CLEARING = 'clearBufferfv clearBufferiv clearBufferuiv';

/** What OpenGL was not told about a framebuffer. Colour attachments go by their number. */
class Buffers {
  /** The draw buffers after the first. */
  later: number[] = [];
  read = 0;
  /** By attachment point, the method that attached an image there, and its arguments from the third on. */
  readonly images = new Map<number, [method: string, args: unknown[]]>();
}

class RenderTargets {
  /** Whether a later attachment has ever been chosen. Until then a draw needs nothing looked up. */
  isInUse = false;
  readonly #gl: Native;
  readonly #objects: Objects;
  readonly #base: Methods;
  readonly #buffers = new WeakMap<GLObject, Buffers>();

  constructor(gl: Native, objects: Objects, base: Methods) {
    this.#gl = gl;
    this.#objects = objects;
    this.#base = base;
  }

  /** What is noted about the default framebuffer is thrown away. */
  boundTo(target: number): Buffers {
    const gl = this.#gl;
    const id = gl.getParameter(target === gl.READ_FRAMEBUFFER ? gl.READ_FRAMEBUFFER_BINDING : gl.FRAMEBUFFER_BINDING);
    const framebuffer = this.#objects.find('Framebuffer', id);
    if (framebuffer === null) return new Buffers();
    if (!this.#buffers.has(framebuffer)) this.#buffers.set(framebuffer, new Buffers());
    return this.#buffers.get(framebuffer)!;
  }

  /** The later draw buffers that have an image, if the framebuffer can be drawn to. */
  laterBuffers(): number[] {
    const gl = this.#gl;
    if (!this.isInUse || gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) return [];
    const typeAt = (at: number): number =>
      gl.getFramebufferAttachmentParameter(
        gl.FRAMEBUFFER,
        gl.COLOR_ATTACHMENT0 + at,
        gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
      );
    return this.boundTo(gl.FRAMEBUFFER).later.filter((at) => typeAt(at) !== gl.NONE);
  }

  /** Runs `action` with a framebuffer at `target` that has the same depth and stencil, and only that colour image. */
  alone<T>(target: number, index: number, action: () => T): T {
    const gl = this.#gl;
    const { images } = this.boundTo(target);
    const spare = gl.createFramebuffer();
    const result = preserving(gl, FRAMEBUFFER_BINDINGS, () => {
      gl.bindFramebuffer(target, spare);
      for (const [point, [method, args]] of images) {
        const isColor = point >= gl.COLOR_ATTACHMENT0 && point <= gl.COLOR_ATTACHMENT15;
        if (isColor && point !== gl.COLOR_ATTACHMENT0 + index) continue;
        if (args.some((arg) => arg instanceof GLObject && arg.deleted)) continue;
        this.#base[method](target, isColor ? gl.COLOR_ATTACHMENT0 : point, ...args);
      }
      return action();
    });
    gl.deleteFramebuffer(spare);
    return result;
  }

  reading<T>(action: () => T): T {
    const index = this.isInUse ? this.boundTo(this.#gl.READ_FRAMEBUFFER).read : 0;
    return index === 0 ? action() : this.alone(this.#gl.READ_FRAMEBUFFER, index, action);
  }

  /** Draws one later output. The depth and stencil buffers are left as they are, for the next pass to start from. */
  drawOutput(index: number, draw: () => unknown): void {
    const gl = this.#gl;
    const program = gl.getParameter(gl.CURRENT_PROGRAM);
    if (program === 0 || gl.getParameter(gl.COLOR_WRITEMASK).includes(true) === false) return;
    const chooser = gl.getUniformLocation(program, chooserOf(index));
    if (chooser < 0 || gl.getParameter(gl.SAMPLES) > 0 || isSet(gl, 'TRANSFORM_FEEDBACK_ACTIVE')) {
      throw new Unsupported(
        'its WebGL 2 draws to several colour attachments only from floating-point outputs, one for each, ' +
          'and without multisampling or transform feedback',
      );
    }
    const source = gl.getParameter(gl.FRAMEBUFFER_BINDING);
    const copy = gl.createRenderbuffer();
    this.alone(gl.DRAW_FRAMEBUFFER, index, () => {
      this.#copyDepthStencil(source, copy);
      gl.uniform1i(chooser, 1);
      draw();
      gl.uniform1i(chooser, 0);
    });
    gl.deleteRenderbuffer(copy);
  }

  #copyDepthStencil(source: number, copy: number): void {
    const gl = this.#gl;
    const storage = DEPTH_STENCIL_FORMATS[`${gl.getParameter(gl.DEPTH_BITS)}/${gl.getParameter(gl.STENCIL_BITS)}`];
    if (storage === undefined) return;
    const size = attachmentSize(gl, (kind, id) => this.#objects.find(kind, id as number)?.sizes)!;
    const [format, point] = storage.map((name) => gl[name]);
    preserving(gl, ['RENDERBUFFER_BINDING'], () => {
      gl.bindRenderbuffer(gl.RENDERBUFFER, copy);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, ...size);
    });
    gl.framebufferRenderbuffer(gl.DRAW_FRAMEBUFFER, point, gl.RENDERBUFFER, copy);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
    gl.blitFramebuffer(0, 0, ...size, 0, 0, ...size, gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT, gl.NEAREST);
  }
}

export function renderTargetMethods(gl: Native, objects: Objects, base: Methods): Methods {
  const targets = new RenderTargets(gl, objects, base);
  const inLaterBuffers = (action: () => unknown): void =>
    targets.laterBuffers().forEach((index) => targets.alone(gl.DRAW_FRAMEBUFFER, index, action));

  const methods: Methods = {
    shaderSource(shader, source) {
      const isFragment =
        base.isShader(shader) === true && base.getShaderParameter(shader, gl.SHADER_TYPE) === gl.FRAGMENT_SHADER;
      base.shaderSource(shader, isFragment ? withChosenOutput(source) : source);
    },
    drawBuffers(buffers: Iterable<number>) {
      const list = [...buffers];
      if (!succeeds(gl, () => base.drawBuffers(list))) return;
      const later = [...list.keys()].filter((at) => at > 0 && list[at] !== gl.NONE);
      targets.boundTo(gl.FRAMEBUFFER).later = later;
      targets.isInUse ||= later.length > 0;
    },
    readBuffer(source: number) {
      if (!succeeds(gl, () => base.readBuffer(source))) return;
      targets.boundTo(gl.READ_FRAMEBUFFER).read = Math.max(0, source - gl.COLOR_ATTACHMENT0);
      targets.isInUse ||= source > gl.COLOR_ATTACHMENT0;
    },
    clear(mask: number) {
      inLaterBuffers(() => base.clear(mask & gl.COLOR_BUFFER_BIT));
      base.clear(mask);
    },
    blitFramebuffer: (...args) =>
      targets.reading(() => {
        if (!succeeds(gl, () => base.blitFramebuffer(...args))) return;
        inLaterBuffers(() => base.blitFramebuffer(...args.with(8, args[8] & gl.COLOR_BUFFER_BIT)));
      }),
  };
  for (const name of words(ATTACHING)) {
    methods[name] = (target, point, ...args) => {
      if (!succeeds(gl, () => base[name](target, point, ...args))) return;
      // Depth and stencil have three points between them, and the latest call wins.
      targets.boundTo(target).images.delete(point);
      targets.boundTo(target).images.set(point, [name, args]);
    };
  }
  for (const name of words(READING)) methods[name] = (...args) => targets.reading(() => base[name](...args));
  for (const name of words(CLEARING)) {
    methods[name] = (buffer, index, ...values) =>
      buffer === gl.COLOR && targets.laterBuffers().includes(index)
        ? targets.alone(gl.DRAW_FRAMEBUFFER, index, () => base[name](buffer, 0, ...values))
        : base[name](buffer, index, ...values);
  }
  for (const name of Object.keys(base).filter(isDraw)) {
    methods[name] = (...args) => {
      for (const index of targets.laterBuffers()) targets.drawOutput(index, () => base[name](...args));
      base[name](...args);
    };
  }
  return methods;
}
