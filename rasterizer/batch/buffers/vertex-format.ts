// A vertex format: named attributes, and where each lies in an interleaved vertex.
import { BatchError, checkChoice, checkWhole } from '../errors.ts';
import { COMPONENTS, type ComponentType } from './components.ts';

/** How a shader gets a stored integer: as the same number in a float, scaled to [0, 1] or [-1, 1], or unchanged. */
export type Fetch = 'float' | 'normalized' | 'integer';

export interface AttributeDefinition {
  type: ComponentType;
  /** Components in the vector, or in each column of the matrix. 1 by default, and always 4 for a packed type. */
  size?: number;
  /** Above 1 for a matrix, which takes a location for each column. */
  columns?: number;
  /** 'float' by default. */
  fetch?: Fetch;
}

export interface Attribute extends Readonly<Required<AttributeDefinition>> {
  readonly name: string;
  /** Bytes from the start of the vertex. */
  readonly offset: number;
  /** Bytes from one column to the next. */
  readonly columnStride: number;
}

/** Enough for every type, and what Direct3D and Metal need to read a buffer without converting it. */
const ALIGNMENT = 4;
/** WebGL 1.0, "Vertex Attribute Data Stride". */
const MAX_STRIDE = 255;

function layOut(name: string, definition: AttributeDefinition, offset: number): Attribute {
  const of = `of attribute "${name}"`;
  const type = checkChoice(`The type ${of}`, definition.type, COMPONENTS);
  const { bits, array } = COMPONENTS[type];
  const smallest = array === undefined ? 4 : 1;
  const { size = smallest, columns = 1, fetch = 'float' } = definition;
  checkWhole(`The number of columns ${of}`, columns, 1, 4);
  checkWhole(`The size ${of}`, size, Math.max(smallest, columns > 1 ? 2 : 1), 4);
  checkChoice(`The fetch ${of}`, fetch, {
    float: true,
    ...(type !== 'f32' && { normalized: true }),
    // GLSL has no matrices of integers, and vertexAttribIPointer takes no packed type.
    ...(type !== 'f32' && array !== undefined && columns === 1 && { integer: true }),
  } as Record<Fetch, true>);
  const bytes = bits.slice(0, size).reduce((sum, width) => sum + width) / 8;
  const columnStride = Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
  return Object.freeze({ name, type, size, columns, fetch, offset, columnStride });
}

export class VertexFormat {
  readonly attributes: readonly Attribute[];
  /** Bytes from one vertex to the next. */
  readonly stride: number = 0;

  /** The attributes lie in the order of their names here. */
  constructor(definitions: Record<string, AttributeDefinition>) {
    const attributes: Attribute[] = [];
    for (const [name, definition] of Object.entries(definitions)) {
      const attribute = layOut(name, definition, this.stride);
      attributes.push(attribute);
      this.stride += attribute.columns * attribute.columnStride;
      if (this.stride > MAX_STRIDE) {
        throw new BatchError(
          `Attribute "${name}" brings the stride to ${this.stride} bytes, and WebGL allows ${MAX_STRIDE}. Move it to another buffer.`,
        );
      }
    }
    if (attributes.length === 0) throw new BatchError('A vertex format needs at least one attribute.');
    this.attributes = Object.freeze(attributes);
  }

  find(name: string): Attribute | undefined {
    return this.attributes.find((attribute) => attribute.name === name);
  }
}

/** The kind of scalar that a shader must declare to read an attribute. */
export type ScalarKind = 'float' | 'int' | 'uint';

export function scalarKindOf({ type, fetch }: Attribute): ScalarKind {
  if (fetch !== 'integer') return 'float';
  return COMPONENTS[type].signed ? 'int' : 'uint';
}
