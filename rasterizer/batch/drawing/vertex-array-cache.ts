// A batch's vertex array objects: one for each shader interface that it was drawn with, all in one context.
import { STORAGE } from '../buffers/shared-buffer.ts';
import { discard, type Context } from '../context.ts';
import { setAttributePointers, setDefaultValues, type Bindings } from './bindings.ts';
import type { Link } from './shader.ts';

interface Entry {
  handle: WebGLVertexArrayObject;
  bindings: Bindings;
  /** The GL buffer that each feed points at, and the element at which it starts. */
  pointers: ({ buffer: WebGLBuffer; first: number } | undefined)[];
}

export class VertexArrayCache {
  readonly #entries = new Map<Link, Entry>();
  #lastLink: Link | undefined;

  get size(): number {
    for (const link of this.#entries.keys()) link.refresh();
    return this.#entries.size;
  }

  bindingsFor(link: Link): Bindings | undefined {
    return this.#entries.get(link)?.bindings;
  }

  /** Binds the link's vertex array, and makes it first if there is none. */
  bind(link: Link, bindings: Bindings): void {
    const { gl } = link.context;
    if (link !== this.#lastLink) this.#sweep(link.context);
    this.#lastLink = link;
    if (!this.#entries.has(link)) {
      this.#entries.set(link, { handle: gl.createVertexArray(), bindings, pointers: [] });
      link.dependants.add(this);
    }
    gl.bindVertexArray(this.#entries.get(link)!.handle);
    setDefaultValues(gl, bindings.unbound);
  }

  /**
   * Uploads what is dirty, and makes the bound vertex array start at `firstInstance`. WebGL has no base instance, so
   * the instance attributes are moved along instead. A buffer that has been to another context is a new GL buffer.
   */
  bindBuffers(link: Link, firstInstance: number): void {
    const { bindings, pointers } = this.#entries.get(link)!;
    bindings.buffers.forEach((bufferBinding, at) => {
      const buffer = bufferBinding.buffer[STORAGE].upload(link.context);
      const first = bufferBinding.divisor > 0 ? firstInstance : 0;
      if (pointers[at]?.buffer === buffer && pointers[at].first === first) return;
      setAttributePointers(link.context, bufferBinding, first);
      pointers[at] = { buffer, first };
    });
  }

  drop(link: Link): void {
    const { handle } = this.#entries.get(link)!;
    discard(link.context, (gl) => gl.deleteVertexArray(handle));
    this.#entries.delete(link);
    link.dependants.delete(this);
  }

  clear(): void {
    for (const link of this.#entries.keys()) this.drop(link);
  }

  /** Drops the entries of other contexts, and of programs that were deleted or relinked by raw calls. */
  #sweep(context: Context): void {
    for (const link of this.#entries.keys()) {
      if (link.context === context) link.refresh();
      else this.drop(link);
    }
  }
}
