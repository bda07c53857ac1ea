// A recorded call's arguments, as WebGL takes them.
import type { Recording, Value } from '../../../scene/recording/recording.ts';
import { bytesOf, decode, type TypedArray } from '../../../scene/recording/values.ts';
import { clamp } from '../tolerances.ts';

export type Data = Recording['data'];

export const integer = (value: Value): number => Number(value) | 0;
export const float = (value: Value): number => Math.fround(Number(value));
export const fraction = (value: Value): number => clamp(float(value) || 0, [0, 1]);
export const flag = (value: Value): boolean => value !== 'undefined' && Boolean(value);
export const handleOf = (value: Value | undefined): Value => (String(value).startsWith('@') ? value! : null);
/** `@texture2` is `texture 2`. */
export const nameOf = (handle: Value): string => String(handle).replace(/^@(\D+)/, '$1 ');
export const word = (value: Value): string => String(value).replace(/_EXT$/, '');

/** Those of a typed array, or of a plain one. */
export const numbersOf = (value: Value, data: Data): number[] => Array.from(arrayOf(value, data) ?? [], Number);

export function arrayOf(value: Value, data: Data): TypedArray | Uint8Array | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const array = decode(value, { handles: new Map(), data, constant: Number });
  return array instanceof ArrayBuffer || array instanceof DataView ? bytesOf(array) : (array as TypedArray);
}
