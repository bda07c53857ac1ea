// The vocabulary of a recording's values, and the way back from them to a call's arguments.
import { SceneError } from '../errors.ts';
import type { Call, Value } from './recording.ts';

/** What JSON cannot hold. */
export const SPECIAL_VALUES = new Map<string, number | undefined>([
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
  ['-0', -0],
  ['undefined', undefined],
]);

export const TYPED_ARRAYS = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};

export type TypedArrayName = keyof typeof TYPED_ARRAYS;
export type TypedArray = InstanceType<(typeof TYPED_ARRAYS)[TypedArrayName]>;

export interface ArrayValue {
  array: TypedArrayName | 'ArrayBuffer' | 'DataView';
  data?: string;
  values?: Value[];
  zeros?: number;
}

export interface ImageValue {
  image: [width: number, height: number];
  /** Whether a channel is a 32-bit float, and not a byte. */
  floats?: true;
  data: string;
}

export type DataUse = Partial<ArrayValue & ImageValue> & { data: string };

export const dataUsesOf = ({ args }: Call): DataUse[] =>
  (args as unknown[]).filter(
    (value): value is DataUse => typeof value === 'object' && value !== null && 'data' in value,
  );

export interface Scope {
  handles: Map<string, unknown>;
  data: Map<string, Uint8Array>;
  constant(name: string): number;
}

export function bytesOf(source: ArrayBufferView | ArrayBufferLike): Uint8Array {
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

/** Each call gets its own copy, aligned and at offset 0, which it may write to. */
function copyOfData(hash: string, scope: Scope): ArrayBuffer {
  const bytes = scope.data.get(hash);
  if (bytes === undefined) throw new SceneError(`the recording lacks the data ${hash}`);
  return new Uint8Array(bytes).buffer;
}

function decodeArray({ array, data, values, zeros = 0 }: ArrayValue, scope: Scope): unknown {
  if (array === 'ArrayBuffer' || array === 'DataView') {
    const buffer = data === undefined ? new ArrayBuffer(zeros) : copyOfData(data, scope);
    return array === 'DataView' ? new DataView(buffer) : buffer;
  }
  const Type = TYPED_ARRAYS[array] as new (source: ArrayBuffer | number | unknown[]) => TypedArray;
  if (data !== undefined) return new Type(copyOfData(data, scope));
  return new Type(values?.map((value) => decode(value, scope)) ?? zeros);
}

function decodeFloatImage(width: number, height: number, levels: Float32Array): unknown {
  if (typeof process !== 'undefined') return { width, height, data: levels };
  // A browser's images have no more than half floats.
  const Halves: Float32ArrayConstructor = Reflect.get(globalThis, 'Float16Array');
  return Reflect.construct(ImageData, [new Halves(levels), width, height, { pixelFormat: 'rgba-float16' }]);
}

function decodeImage({ image: [width, height], floats, data }: ImageValue, scope: Scope): unknown {
  if (floats) return decodeFloatImage(width, height, new Float32Array(copyOfData(data, scope)));
  const pixels = new Uint8ClampedArray(copyOfData(data, scope));
  // A browser takes only the real class, and Node does not have it.
  return typeof ImageData === 'undefined' ? { width, height, data: pixels } : new ImageData(pixels, width, height);
}

function decodeWord(word: string, scope: Scope): unknown {
  if (word.startsWith('@')) {
    if (!scope.handles.has(word)) throw new SceneError(`no earlier call returns ${word}`);
    return scope.handles.get(word);
  }
  if (SPECIAL_VALUES.has(word)) return SPECIAL_VALUES.get(word);
  return word.split('|').reduce((bits, name) => (bits | scope.constant(name)) >>> 0, 0);
}

export function decode(value: Value, scope: Scope): unknown {
  if (typeof value === 'string') return decodeWord(value, scope);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((element) => decode(element, scope));
  if ('array' in value) return decodeArray(value as unknown as ArrayValue, scope);
  if ('image' in value) return decodeImage(value as unknown as ImageValue, scope);
  return value.text ?? value.block;
}

/** An argument that was a string, such as a shader's source. */
export const textOf = (value: Value): string => String((value as { text?: string } | null)?.text);
