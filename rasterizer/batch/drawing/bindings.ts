// Matches a shader's inputs with the attributes of a batch's buffers, by name.
import { COMPONENTS } from '../buffers/components.ts';
import { STORAGE } from '../buffers/shared-buffer.ts';
import type { VertexBuffer } from '../buffers/vertex-buffer.ts';
import { scalarKindOf, type Attribute } from '../buffers/vertex-format.ts';
import type { Context, GL } from '../context.ts';
import { BatchError } from '../errors.ts';
import type { Input } from './shader-interface.ts';

export interface Source {
  buffer: VertexBuffer;
  /** 0 for a buffer with an element a vertex. */
  divisor: number;
  /** A second name for the buffer's first attribute. */
  alias?: string;
}

/** A buffer, and the locations that it feeds. */
export interface BufferBinding extends Source {
  attributes: { attribute: Attribute; location: number }[];
}

export interface Bindings {
  buffers: BufferBinding[];
  unbound: Input[];
}

/** The components that headless-gl's vertexAttribPointer refuses. */
const NOT_IN_HEADLESS_GL = ['i32', 'u32', 'i10_10_10_2', 'u10_10_10_2'];

function checkCompatible(context: Context, input: Input, attribute: Attribute, buffer: VertexBuffer): void {
  const what = `Attribute "${attribute.name}" of ${buffer[STORAGE].label}`;
  const kind = scalarKindOf(attribute);
  if (kind !== input.kind || attribute.columns !== input.columns) {
    const { type, fetch, columns } = attribute;
    throw new BatchError(
      `${what} does not fit the shader's "${input.type} ${input.name}". It is ${type} fetched as ${fetch}, which feeds ` +
        (columns > 1 ? `a matrix of ${columns} columns.` : `${kind} and its vectors.`),
    );
  }
  if (context.isHeadlessGl && kind === 'float' && NOT_IN_HEADLESS_GL.includes(attribute.type)) {
    throw new BatchError(`${what} is ${attribute.type}, which headless-gl cannot fetch as floats. Use f32.`);
  }
}

/** The first source that has an input's name feeds it. */
export function matchInputs(context: Context, inputs: Input[], sources: Source[]): Bindings {
  const buffers = sources.map((source): BufferBinding => ({ ...source, attributes: [] }));
  const unbound = inputs.filter((input) => {
    for (const { buffer, alias, attributes } of buffers) {
      const attribute = input.name === alias ? buffer.format.attributes[0] : buffer.format.find(input.name);
      if (attribute === undefined) continue;
      checkCompatible(context, input, attribute, buffer);
      attributes.push({ attribute, location: input.location });
      return false;
    }
    return true;
  });
  return { buffers: buffers.filter(({ attributes }) => attributes.length > 0), unbound };
}

/** Points the bound vertex array at a binding's buffer, from element `first` on. */
export function setAttributePointers(
  context: Context,
  { buffer, divisor, attributes }: BufferBinding,
  first: number,
): void {
  const { gl } = context;
  const { stride } = buffer.format;
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer[STORAGE].upload(context));
  for (const { attribute, location } of attributes) {
    const { size, fetch, columns, columnStride } = attribute;
    const { glType } = COMPONENTS[attribute.type];
    for (let column = 0; column < columns; column++) {
      const offset = first * stride + attribute.offset + column * columnStride;
      if (fetch === 'integer') gl.vertexAttribIPointer(location + column, size, glType, stride, offset);
      else gl.vertexAttribPointer(location + column, size, glType, fetch === 'normalized', stride, offset);
      gl.enableVertexAttribArray(location + column);
      if (divisor > 0) gl.vertexAttribDivisor(location + column, divisor);
    }
  }
}

const CONSTANT_SETTERS = { float: 'vertexAttrib4f', int: 'vertexAttribI4i', uint: 'vertexAttribI4ui' } as const;

/** These values belong to the context and not to a vertex array, so each draw sets them again. */
export function setDefaultValues(gl: GL, unbound: Input[]): void {
  for (const { kind, location, columns } of unbound) {
    for (let column = 0; column < columns; column++) gl[CONSTANT_SETTERS[kind]](location + column, 0, 0, 0, 1);
  }
}
