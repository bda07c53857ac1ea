// A multisampled depth or stencil buffer cannot be copied. So each has a mirror, which gets the same clears as it does,
// and the same draws as they are counted. Nothing else can write to such a buffer.
import type { Method } from '../../scene/recording/methods.ts';
import { preserving, type GL } from './state.ts';

export class DepthStencilMirrors {
  readonly #gl: GL;
  readonly #framebuffer: WebGLFramebuffer;
  readonly #mirrors = new Map<unknown, WebGLRenderbuffer>();

  constructor(gl: GL) {
    this.#gl = gl;
    this.#framebuffer = gl.createFramebuffer();
  }

  /** Patches the context that the next scene draws on, and forgets the last scene. */
  follow(scene: GL): void {
    const gl = this.#gl;
    for (const mirror of this.#mirrors.values()) gl.deleteRenderbuffer(mirror);
    this.#mirrors.clear();
    const repeat = (name: string, around: (again: () => unknown, args: unknown[]) => void): void => {
      const methods = scene as unknown as Record<string, Method>;
      const method = methods[name].bind(scene);
      methods[name] = (...args) => {
        method(...args);
        around(() => method(...args), args);
      };
    };
    repeat('renderbufferStorageMultisample', (again) => this.#allocate(again));
    for (const name of ['clear', 'clearBufferfi', 'clearBufferfv', 'clearBufferiv']) {
      repeat(name, (again, [buffer]) => buffer !== gl.COLOR && this.#clear(again));
    }
  }

  /** The mirrors of the draw framebuffer's depth and stencil buffers, as a function that attaches them to another. */
  ofBound(): () => void {
    const gl = this.#gl;
    const points = [gl.DEPTH_ATTACHMENT, gl.STENCIL_ATTACHMENT];
    const mirrors = points.map((point) => {
      const ask = (name: number): unknown => gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, point, name);
      const isAttached = ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) === gl.RENDERBUFFER;
      return (isAttached ? this.#mirrors.get(ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)) : undefined) ?? null;
    });
    return () =>
      points.forEach((point, at) =>
        gl.framebufferRenderbuffer(gl.DRAW_FRAMEBUFFER, point, gl.RENDERBUFFER, mirrors[at]),
      );
  }

  #allocate(again: () => unknown): void {
    const gl = this.#gl;
    const original: unknown = gl.getParameter(gl.RENDERBUFFER_BINDING);
    if (original === null || original === 0) return;
    const bits = [gl.RENDERBUFFER_DEPTH_SIZE, gl.RENDERBUFFER_STENCIL_SIZE];
    if (bits.every((name) => gl.getRenderbufferParameter(gl.RENDERBUFFER, name) === 0)) return;
    if (!this.#mirrors.has(original)) this.#mirrors.set(original, gl.createRenderbuffer());
    preserving(gl, ['RENDERBUFFER_BINDING'], () => {
      gl.bindRenderbuffer(gl.RENDERBUFFER, this.#mirrors.get(original)!);
      again();
    });
  }

  #clear(again: () => unknown): void {
    const gl = this.#gl;
    if (this.#mirrors.size === 0 || gl.getParameter(gl.FRAMEBUFFER_BINDING) === null) return;
    const isComplete = (): boolean => gl.checkFramebufferStatus(gl.DRAW_FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
    if (!isComplete()) return;
    const attach = this.ofBound();
    preserving(gl, ['DRAW_FRAMEBUFFER_BINDING'], () => {
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.#framebuffer);
      attach();
      if (isComplete()) again();
    });
  }
}
