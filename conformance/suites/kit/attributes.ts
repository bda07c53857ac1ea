// Vertex attributes as plain data, packed into buffers in any of WebGL's formats.

import { encodeSmallFloat } from '../../../rasterizer/core/numbers/small-floats.ts';
import type { GL } from './program.ts';
import { times, type Random } from './random.ts';

/** `range` is what a stored component can hold; for the float types it is where random values are taken from. */
export const COMPONENT_TYPES = {
  BYTE: { array: Int8Array, range: [-0x80, 0x7f] },
  UNSIGNED_BYTE: { array: Uint8Array, range: [0, 0xff] },
  SHORT: { array: Int16Array, range: [-0x8000, 0x7fff] },
  UNSIGNED_SHORT: { array: Uint16Array, range: [0, 0xffff] },
  INT: { array: Int32Array, range: [-0x80000000, 0x7fffffff] },
  UNSIGNED_INT: { array: Uint32Array, range: [0, 0xffffffff] },
  INT_2_10_10_10_REV: { array: Uint32Array, range: [-0x200, 0x1ff] },
  UNSIGNED_INT_2_10_10_10_REV: { array: Uint32Array, range: [0, 0x3ff] },
  HALF_FLOAT: { array: Uint16Array, range: [-1, 1] },
  FLOAT: { array: Float32Array, range: [-1, 1] },
};

export type ComponentType = keyof typeof COMPONENT_TYPES;

export const isPacked = (type: ComponentType): boolean => type.endsWith('_REV');
export const isFloat = (type: ComponentType): boolean => type.endsWith('FLOAT');
export const TYPE_NAMES = Object.keys(COMPONENT_TYPES) as ComponentType[];
/** The types that `vertexAttribIPointer` takes. */
export const INTEGER_TYPES = TYPE_NAMES.filter((type) => !isPacked(type) && !isFloat(type));

export interface AttributeArray {
  /** One list of one to four components for each vertex or instance. */
  values: number[][];
  type?: ComponentType;
  normalized?: boolean;
  /** Feeds an `int` or `uint` input. */
  integer?: boolean;
  /** Unused components between one element and the next. With none, the stride is given as 0. */
  gap?: number;
  /** Unused components before the first element. */
  skip?: number;
  divisor?: number;
}

export type Attribute = AttributeArray | { constant: number[] };

/** Fills gaps, so that reading from one shows. */
const FILLER = 0x5b;

export function setAttribute(gl: GL, location: number, attribute: Attribute): void {
  if ('constant' in attribute) {
    const [x, y = 0, z = 0, w = 1] = attribute.constant;
    gl.disableVertexAttribArray(location);
    gl.vertexAttrib4f(location, x, y, z, w);
    return;
  }
  const { values, type = 'FLOAT', normalized = false, integer = false, gap = 0, skip = 0, divisor = 0 } = attribute;
  const { array } = COMPONENT_TYPES[type];
  const elements = values.map((components) => encode(type, components));
  const step = elements[0].length + gap;
  // The buffer ends with the last element: a gap after it need not be there.
  const data = new array(skip + step * elements.length - gap).fill(FILLER);
  elements.forEach((element, index) => data.set(element, skip + index * step));
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
  const stride = gap === 0 ? 0 : step * array.BYTES_PER_ELEMENT;
  const offset = skip * array.BYTES_PER_ELEMENT;
  if (integer) gl.vertexAttribIPointer(location, values[0].length, gl[type], stride, offset);
  else gl.vertexAttribPointer(location, values[0].length, gl[type], normalized, stride, offset);
  gl.vertexAttribDivisor(location, divisor);
  gl.enableVertexAttribArray(location);
}

function encode(type: ComponentType, components: number[]): number[] {
  if (type === 'HALF_FLOAT') return components.map((value) => encodeSmallFloat(value, 16, 'toward-zero'));
  if (!isPacked(type)) return components;
  const [x, y, z, w] = components;
  return [(x & 0x3ff) | ((y & 0x3ff) << 10) | ((z & 0x3ff) << 20) | (w << 30)];
}

/** Components from all over a type's range, its two ends often among them. */
export function randomComponents(random: Random, type: ComponentType, count: number): number[] {
  const [low, high] = COMPONENT_TYPES[type].range;
  return times(count, (index) => {
    if (isFloat(type)) return Math.fround(random.between(low, high));
    const value = random.chance(0.1) ? random.pick([low, high]) : random.integer(low, high);
    return isPacked(type) && index === 3 ? value >> 8 : value;
  });
}
