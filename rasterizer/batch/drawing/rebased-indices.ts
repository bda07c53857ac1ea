// WebGL has no base vertex, so a command that has one draws from a copy of its indices with the base added. Unlike
// moving the attributes along, that allows a negative base and gives gl_VertexID the value that it has in OpenGL.
import { IndexBuffer } from '../buffers/index-buffer.ts';
import { RESTART, widen } from '../buffers/indices.ts';
import { STORAGE } from '../buffers/shared-buffer.ts';
import type { Command } from './commands.ts';

/** Copies are kept for the next frame while they hold less than this many times the original's indices. */
const BUDGET = 8;

export class RebasedIndices {
  readonly #copies = new Map<string, IndexBuffer>();
  #held = 0;
  #version = 0;

  get(indices: IndexBuffer, { first, count, baseVertex }: Command): IndexBuffer {
    const { version, label } = indices[STORAGE];
    if (version !== this.#version) this.clear();
    this.#version = version;
    const key = `${first} ${count} ${baseVertex}`;
    let copy = this.#copies.get(key);
    if (copy === undefined) {
      if (this.#held + count > BUDGET * indices.length) this.clear();
      const rebased = widen(indices.read(first, count), label).map((index) =>
        index === RESTART ? index : index + baseVertex,
      );
      this.#copies.set(key, (copy = new IndexBuffer(rebased, { name: indices.name })));
      this.#held += count;
    }
    return copy;
  }

  clear(): void {
    for (const copy of this.#copies.values()) copy.release();
    this.#copies.clear();
    this.#held = 0;
  }
}
