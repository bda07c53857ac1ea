// Follows a scene's index buffers, to know which vertices a draw takes.
import type { Call, Recording, Value } from '../../../scene/recording/recording.ts';
import { bytesOf } from '../../../scene/recording/values.ts';
import { Unjudged } from '../tolerances.ts';
import { arrayOf, integer } from './arguments.ts';

const INDEX_ARRAYS = { UNSIGNED_BYTE: Uint8Array, UNSIGNED_SHORT: Uint16Array, UNSIGNED_INT: Uint32Array };

export class Indices {
  vertexArray: Value = null;
  readonly #recording: Recording;
  /** The index buffer of each vertex array, and each index buffer's bytes, if they are known. */
  readonly #buffers = new Map<Value, Value>();
  readonly #bytes = new Map<Value | undefined, Uint8Array>();

  constructor(recording: Recording) {
    this.#recording = recording;
  }

  follow({ call: method, args }: Call): void {
    if (method === 'bindVertexArray') this.vertexArray = args[0];
    if (method === 'deleteVertexArray' && args[0] === this.vertexArray) this.vertexArray = null;
    // An index buffer can also be filled through the copy targets, which are not followed.
    if (method === 'copyBufferSubData' || (/^buffer(Sub)?Data$/.test(method) && String(args[0]).startsWith('COPY_'))) {
      this.#bytes.clear();
    }
    if (args[0] !== 'ELEMENT_ARRAY_BUFFER') return;
    const buffer = this.#buffers.get(this.vertexArray);
    const bytesAt = (at: number): Uint8Array => {
      const [start, length] = [integer(args[3] ?? 0), integer(args[4] ?? 0)];
      const array = arrayOf(args[at], this.#recording.data);
      return array === undefined
        ? new Uint8Array(integer(args[at]))
        : bytesOf(array.subarray(start, length > 0 ? start + length : undefined));
    };
    if (method === 'bindBuffer') this.#buffers.set(this.vertexArray, args[1]);
    else if (method === 'bufferData') this.#bytes.set(buffer, bytesAt(1).slice());
    else if (method === 'bufferSubData') this.#bytes.get(buffer)?.set(bytesAt(2), integer(args[1]));
  }

  /** The vertices' numbers, split where a primitive restarts. */
  runs([count, type, offset]: Value[], draw: number): number[][] {
    const Elements = INDEX_ARRAYS[type as keyof typeof INDEX_ARRAYS];
    const bytes = this.#bytes.get(this.#buffers.get(this.vertexArray));
    if (bytes === undefined) throw new Unjudged(`the indices of draw ${draw} were copied from another buffer`);
    const restart = this.#recording.webgl2 ? 256 ** Elements.BYTES_PER_ELEMENT - 1 : undefined;
    const runs: number[][] = [[]];
    const start = integer(offset);
    for (const index of new Elements(bytes.slice(start, start + integer(count) * Elements.BYTES_PER_ELEMENT).buffer)) {
      if (index === restart) runs.push([]);
      else runs.at(-1)!.push(index);
    }
    return runs;
  }
}
