// WebIDL's conversions from JavaScript values to the types of WebGL's arguments. What cannot convert is a TypeError.
import { stateOf } from './handles.ts';

export interface Converter<T> {
  (value: unknown): T;
  readonly optional?: boolean;
}

export type BufferSource = ArrayBufferLike | ArrayBufferView;

/** GLint and GLsizei. */
export const int: Converter<number> = (value) => (value as number) | 0;
/** GLuint, GLenum and GLbitfield. */
export const uint: Converter<number> = (value) => (value as number) >>> 0;
/** GLintptr and GLsizeiptr. */
export const int64: Converter<number> = (value) => {
  const whole = Math.trunc(value as number);
  return Number.isFinite(whole) ? whole + 0 : 0;
};
export const float: Converter<number> = (value) => Math.fround(value as number);
export const boolean: Converter<boolean> = (value) => Boolean(value);
export const string: Converter<string> = (value) => `${value as string}`;

export function optional<T>(convert: Converter<T>, fallback: T): Converter<T> {
  return Object.assign((value: unknown) => (value === undefined ? fallback : convert(value)), { optional: true });
}

export function nullable<T>(convert: Converter<T>): Converter<T | null> {
  return (value) => (value === null || value === undefined ? null : convert(value));
}

/** Such as "Float32Array". Unlike `instanceof`, it also knows values from another realm, as in a test sandbox. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

function mismatch(expected: string, value: unknown): TypeError {
  return new TypeError(`Expected ${expected}, but got ${classOf(value)}.`);
}

/** Takes a handle, and gives the state behind it. */
export function instance<T>(type: abstract new (...args: never[]) => T): Converter<T> {
  return (value) => {
    const state = stateOf(value);
    if (state instanceof type) return state;
    throw mismatch(`a ${type.name}`, value);
  };
}

export const view: Converter<ArrayBufferView> = (value) => {
  if (ArrayBuffer.isView(value)) return value;
  throw mismatch('a typed array or a DataView', value);
};

export function isBufferSource(value: unknown): value is BufferSource {
  return ArrayBuffer.isView(value) || ['ArrayBuffer', 'SharedArrayBuffer'].includes(classOf(value));
}

export const bufferSource: Converter<BufferSource> = (value) => {
  if (isBufferSource(value)) return value;
  throw mismatch('an ArrayBuffer or a view of one', value);
};

export function sequence<T>(convert: Converter<T>): Converter<T[]> {
  return (value) => {
    if (typeof value !== 'object' || value === null || !(Symbol.iterator in value)) throw mismatch('a list', value);
    return Array.from(value as Iterable<unknown>, convert);
  };
}

const numbers = sequence((value) => +(value as number));

/** Float32List, Int32List and Uint32List. Arrays are not copied: storing an element in a typed array converts it. */
export const numberList: Converter<ArrayLike<number>> = (value) =>
  value instanceof Float32Array || Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)
    ? (value as ArrayLike<number>)
    : numbers(value);
