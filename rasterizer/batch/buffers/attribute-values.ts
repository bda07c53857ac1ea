// Converts between the numbers that a shader reads and the bytes of interleaved vertices.
import { BatchError } from '../errors.ts';
import { COMPONENTS, largest } from './components.ts';
import type { Attribute } from './vertex-format.ts';

/** Components one after another, or a list of vectors. A matrix goes column by column. */
export type Values = ArrayLike<number> | readonly ArrayLike<number>[];

/** Lets a unit vector that was rounded to float32 into a normalized attribute. */
const ROUNDING_SLACK = 1e-6;

function flatten(what: string, values: Values, width: number): ArrayLike<number> {
  if (typeof values?.length !== 'number') throw new BatchError(`${what} takes an array, and got ${values}.`);
  if (typeof values[0] !== 'object') return values as ArrayLike<number>;
  return (values as ArrayLike<number>[]).flatMap((vector, at) => {
    if (vector?.length === width) return Array.from(vector);
    throw new BatchError(`${what} has ${width} components, but vector ${at} has ${vector?.length}.`);
  });
}

/** The numbers to store for `values`. Throws if any does not fit, so that a write is whole or not at all. */
export function encode(what: string, attribute: Attribute, values: Values): ArrayLike<number> {
  const { type, size, columns, fetch } = attribute;
  const component = COMPONENTS[type];
  const flat = flatten(what, values, size * columns);
  if (flat.length % (size * columns) !== 0) {
    throw new BatchError(`${what} has ${size * columns} components, so ${flat.length} numbers leave one unfinished.`);
  }
  if (component.array !== undefined && flat instanceof component.array) return flat;
  return Float64Array.from(flat, (value, at) => {
    const refuse = (range: string): never => {
      throw new BatchError(`${what} takes ${range}, but number ${at} is ${value}.`);
    };
    if (typeof value !== 'number') return refuse('numbers');
    if (type === 'f32') return value;
    const high = largest(component, at % size);
    if (fetch === 'normalized') {
      const low = component.signed ? -1 : 0;
      if (!(value >= low - ROUNDING_SLACK && value <= 1 + ROUNDING_SLACK)) refuse(`numbers from ${low} to 1`);
      return Math.sign(value) * Math.round(Math.abs(Math.min(Math.max(value, low), 1)) * high);
    }
    const low = component.signed ? -high - 1 : 0;
    return Number.isInteger(value) && value >= low && value <= high
      ? value
      : refuse(`whole numbers from ${low} to ${high}`);
  });
}

/** Visits `length` components of the attribute, from the first vertex of `bytes` on. */
function forEachComponent(
  bytes: Uint8Array,
  stride: number,
  { size, columns, offset, columnStride }: Attribute,
  length: number,
  visit: (view: DataView, byte: number, index: number, at: number) => void,
): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0, start = offset; at < length; start += stride) {
    for (let column = 0; column < columns; column++) {
      for (let index = 0; index < size; index++) visit(view, start + column * columnStride, index, at++);
    }
  }
}

export function scatter(bytes: Uint8Array, stride: number, attribute: Attribute, stored: ArrayLike<number>): void {
  const { store } = COMPONENTS[attribute.type];
  forEachComponent(bytes, stride, attribute, stored.length, (view, byte, index, at) =>
    store(view, byte, index, stored[at]),
  );
}

/** The attribute's value in each vertex of `bytes`. */
export function gather(bytes: Uint8Array, stride: number, attribute: Attribute): Float64Array {
  const component = COMPONENTS[attribute.type];
  const values = new Float64Array((bytes.length / stride) * attribute.size * attribute.columns);
  forEachComponent(bytes, stride, attribute, values.length, (view, byte, index, at) => {
    const stored = component.load(view, byte, index);
    values[at] = attribute.fetch === 'normalized' ? Math.max(stored / largest(component, index), -1) : stored;
  });
  return values;
}
