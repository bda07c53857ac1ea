// The eight comparison functions that depth, stencil and shadow lookups share.
import { Int4 } from '../../compiler/wasm/index.ts';
import { GL } from '../../core/formats/enums.ts';

interface Ordered<T> {
  lt(other: T): Int4;
  le(other: T): Int4;
  eq(other: T): Int4;
  ne(other: T): Int4;
}

/** The lanes in which `incoming FUNC stored` holds. */
export function compare<T extends Ordered<T>>(func: number, incoming: T, stored: T): Int4 {
  switch (func) {
    case GL.NEVER:
      return Int4.of(0);
    case GL.LESS:
      return incoming.lt(stored);
    case GL.EQUAL:
      return incoming.eq(stored);
    case GL.LEQUAL:
      return incoming.le(stored);
    case GL.GREATER:
      return stored.lt(incoming);
    case GL.NOTEQUAL:
      return incoming.ne(stored);
    case GL.GEQUAL:
      return stored.le(incoming);
    default:
      return Int4.of(-1);
  }
}
