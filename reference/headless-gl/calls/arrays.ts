// The calls that take arrays of buffer contents and of values. The binding ignores their offset and length
// arguments, and in its WebGL 2 calls a view's own byte offset too; some crash on a plain array.
import { bytesOf, type TypedArray } from '../../../scene/recording/values.ts';
import { FRAMEBUFFER_BINDINGS, preserving, readTightly, tightlyPacked, UNPACK_STATE } from '../../measure/state.ts';
import { Unsupported } from '../../reference.ts';
import { raise, succeeds, type Native } from '../native.ts';
import type { Methods } from './objects.ts';

export const ARRAY_TYPES = { f: Float32Array, i: Int32Array, ui: Uint32Array };

/** The bytes that an offset and a length, both in elements, select; null if they run past the end. */
export function selectBytes(source: ArrayBufferView | ArrayBuffer, offset = 0, length = 0): Uint8Array | null {
  const bytes = bytesOf(source);
  const elementSize = (source as TypedArray).BYTES_PER_ELEMENT ?? 1;
  const start = offset * elementSize;
  const end = length === 0 ? bytes.length : start + length * elementSize;
  return start < 0 || start > end || end > bytes.length ? null : bytes.subarray(start, end);
}

/** The binding's getBufferSubData does nothing, so the bytes travel through a texture, one row at a time. */
export function readBuffer(gl: Native, target: number, offset: number, out: Uint8Array): void {
  const ROW_BYTES = 16384;
  const [staging, texture, framebuffer] = [gl.createBuffer(), gl.createTexture(), gl.createFramebuffer()];
  preserving(gl, [...FRAMEBUFFER_BINDINGS, 'TEXTURE_BINDING_2D', 'PIXEL_UNPACK_BUFFER_BINDING'], () => {
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, staging);
    gl.bufferData(gl.PIXEL_UNPACK_BUFFER, ROW_BYTES, gl.STREAM_COPY);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8, ROW_BYTES, 1);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    const texels = new Uint8Array(ROW_BYTES * 4);
    for (let start = 0; start < out.length; start += ROW_BYTES) {
      const length = Math.min(ROW_BYTES, out.length - start);
      if (!succeeds(gl, () => gl.copyBufferSubData(target, gl.PIXEL_UNPACK_BUFFER, offset + start, 0, length))) {
        throw new Unsupported('it cannot read back a buffer of indices, or one that transform feedback is using');
      }
      tightlyPacked(gl, UNPACK_STATE, () =>
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, length, 1, gl.RED, gl.UNSIGNED_BYTE),
      );
      readTightly(gl, [length, 1], gl.RGBA, gl.UNSIGNED_BYTE, texels);
      for (let index = 0; index < length; index++) out[start + index] = texels[index * 4];
    }
  });
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  gl.deleteBuffer(staging);
}

export function arrayMethods(gl: Native, webgl2: boolean): Methods {
  const select = (source: any, range: number[]): Uint8Array | null =>
    source === null || source === undefined ? null : selectBytes(source, ...(webgl2 ? range : []));

  const methods: Methods = {
    bufferData(target, source, usage, ...range) {
      const data = typeof source === 'number' ? source : select(source, range);
      return data === null ? raise(gl, gl.INVALID_VALUE) : gl.bufferData(target, data, usage);
    },
    bufferSubData(target, offset, source, ...range) {
      const data = select(source, range);
      return data === null ? raise(gl, gl.INVALID_VALUE) : gl.bufferSubData(target, offset, data);
    },
    getBufferSubData(target, offset, destination, ...range) {
      if (target === gl.PIXEL_UNPACK_BUFFER) throw new Unsupported('it cannot read back PIXEL_UNPACK_BUFFER');
      let size = 0;
      if (!succeeds(gl, () => (size = gl.getBufferParameter(target, gl.BUFFER_SIZE)))) return null;
      const out = select(destination, range);
      if (out === null || offset < 0 || offset + out.length > size) return raise(gl, gl.INVALID_VALUE);
      return readBuffer(gl, target, offset, out);
    },
  };

  const spread =
    (scalarMethod: string, count: number): Methods[string] =>
    (index, values) =>
      values.length < count ? raise(gl, gl.INVALID_VALUE) : gl[scalarMethod](index, ...values.slice(0, count));
  for (const count of [1, 2, 3, 4]) methods[`vertexAttrib${count}fv`] = spread(`vertexAttrib${count}f`, count);
  methods.vertexAttribI4iv = spread('vertexAttribI4i', 4);
  methods.vertexAttribI4uiv = spread('vertexAttribI4ui', 4);

  for (const [suffix, Type] of Object.entries(ARRAY_TYPES)) {
    methods[`clearBuffer${suffix}v`] = (buffer, drawBuffer, values: number[], offset = 0) => {
      const count = buffer === gl.COLOR ? 4 : 1;
      if (offset + count > values.length) return raise(gl, gl.INVALID_VALUE);
      return gl[`clearBuffer${suffix}v`](buffer, drawBuffer, new Type(values.slice(offset, offset + count)));
    };
  }
  return methods;
}
