// The five draw calls as plain data.

import type { GL } from './program.ts';

export const MODES = [
  'POINTS',
  'LINES',
  'LINE_LOOP',
  'LINE_STRIP',
  'TRIANGLES',
  'TRIANGLE_STRIP',
  'TRIANGLE_FAN',
] as const;
export const METHODS = [
  'drawArrays',
  'drawArraysInstanced',
  'drawElements',
  'drawRangeElements',
  'drawElementsInstanced',
] as const;
export const INDEX_ARRAYS = { UNSIGNED_BYTE: Uint8Array, UNSIGNED_SHORT: Uint16Array, UNSIGNED_INT: Uint32Array };

export type Mode = (typeof MODES)[number];
export type Method = (typeof METHODS)[number];
export type IndexType = keyof typeof INDEX_ARRAYS;

export const INDEX_TYPES = Object.keys(INDEX_ARRAYS) as IndexType[];

/** Stored in any index type, this wraps round to the type's largest value, which restarts the primitive. */
export const RESTART = -1;

export interface DrawCall {
  method: Method;
  mode: Mode;
  /** The first vertex, or the first entry of `indices`. */
  first: number;
  count: number;
  instances?: number;
  indices?: number[];
  indexType?: IndexType;
}

export function submit(gl: GL, call: DrawCall): void {
  const { method, first, count, instances = 1, indices = [], indexType = 'UNSIGNED_SHORT' } = call;
  const mode = gl[call.mode];
  if (method === 'drawArrays') return gl.drawArrays(mode, first, count);
  if (method === 'drawArraysInstanced') return gl.drawArraysInstanced(mode, first, count, instances);

  const data = new INDEX_ARRAYS[indexType](indices);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, data, gl.STATIC_DRAW);
  const offset = first * data.BYTES_PER_ELEMENT;
  if (method === 'drawElements') return gl.drawElements(mode, count, gl[indexType], offset);
  if (method === 'drawElementsInstanced')
    return gl.drawElementsInstanced(mode, count, gl[indexType], offset, instances);

  const used = indices.slice(first, first + count).filter((index) => index !== RESTART);
  const end = used.reduce((a, b) => Math.max(a, b), 0);
  const start = used.reduce((a, b) => Math.min(a, b), end);
  gl.drawRangeElements(mode, start, end, count, gl[indexType], offset);
}
