// Vertex attributes: the arrays that feed them, and their current values.
import { GL } from '../../../core/formats/enums.ts';
import { MAX_VERTEX_ATTRIBS } from '../../../core/layouts/limits.ts';
import { boolean, float, int, int64, numberList, uint, type Converter } from '../../bindings/idl.ts';
import { command, getter, type Call, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, checkNotNegative, invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { swapReference } from '../../objects/object.ts';
import type { AttributeArray } from '../../objects/vertex-array.ts';
import type { WordType } from '../../objects/words.ts';
import { bufferAt } from './buffers.ts';

interface ComponentType {
  readonly bytes: number;
  readonly since: 1 | 2;
  /** Present when `vertexAttribIPointer` takes the type. */
  readonly integer?: WordType;
  /** All four components share the bytes. */
  readonly packed?: boolean;
}

const COMPONENT_TYPES: Record<number, ComponentType | undefined> = {
  [GL.BYTE]: { bytes: 1, since: 1, integer: 'int' },
  [GL.UNSIGNED_BYTE]: { bytes: 1, since: 1, integer: 'uint' },
  [GL.SHORT]: { bytes: 2, since: 1, integer: 'int' },
  [GL.UNSIGNED_SHORT]: { bytes: 2, since: 1, integer: 'uint' },
  [GL.FLOAT]: { bytes: 4, since: 1 },
  [GL.INT]: { bytes: 4, since: 2, integer: 'int' },
  [GL.UNSIGNED_INT]: { bytes: 4, since: 2, integer: 'uint' },
  [GL.HALF_FLOAT]: { bytes: 2, since: 2 },
  [GL.INT_2_10_10_10_REV]: { bytes: 4, since: 2, packed: true },
  [GL.UNSIGNED_INT_2_10_10_10_REV]: { bytes: 4, since: 2, packed: true },
};

const ARRAY_PARAMETERS: Record<number, { field: keyof AttributeArray; since: 1 | 2 } | undefined> = {
  [GL.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING]: { field: 'source', since: 1 },
  [GL.VERTEX_ATTRIB_ARRAY_ENABLED]: { field: 'enabled', since: 1 },
  [GL.VERTEX_ATTRIB_ARRAY_SIZE]: { field: 'size', since: 1 },
  [GL.VERTEX_ATTRIB_ARRAY_STRIDE]: { field: 'declaredStride', since: 1 },
  [GL.VERTEX_ATTRIB_ARRAY_TYPE]: { field: 'type', since: 1 },
  [GL.VERTEX_ATTRIB_ARRAY_NORMALIZED]: { field: 'normalized', since: 1 },
  [GL.VERTEX_ATTRIB_ARRAY_INTEGER]: { field: 'integer', since: 2 },
  [GL.VERTEX_ATTRIB_ARRAY_DIVISOR]: { field: 'divisor', since: 2 },
};

const MAX_STRIDE = 255;

export function checkAttributeIndex(index: number): void {
  if (index >= MAX_VERTEX_ATTRIBS) throw invalidValue(`attribute locations end at ${MAX_VERTEX_ATTRIBS - 1}`);
}

function arrayAt(context: Context, index: number): AttributeArray {
  checkAttributeIndex(index);
  return context.vertexArray.attributes[index];
}

function setPointer(
  context: Context,
  index: number,
  size: number,
  type: number,
  reading: 'scaled' | 'normalized' | 'integer',
  stride: number,
  offset: number,
): void {
  const array = arrayAt(context, index);
  if (size < 1 || size > 4) throw invalidValue('the size must be from 1 to 4');
  const component = COMPONENT_TYPES[type];
  const base = reading === 'integer' ? component?.integer : 'float';
  if (!component || component.since > context.version || !base) throw invalidEnum('attribute type', type);
  if (stride < 0 || stride > MAX_STRIDE) throw invalidValue(`the stride must be from 0 to ${MAX_STRIDE}`);
  checkNotNegative('offset', offset);
  if (component.packed && size !== 4) throw invalidOperation('a packed type needs a size of 4');
  if (stride % component.bytes !== 0 || offset % component.bytes !== 0) {
    throw invalidOperation(`the stride and the offset must be multiples of ${component.bytes}`);
  }
  const source = bufferAt(context, GL.ARRAY_BUFFER);
  if (source === null && offset !== 0) throw invalidOperation('no buffer is bound to ARRAY_BUFFER');

  array.source = swapReference(context.device, array.source, source);
  array.size = size;
  array.type = type;
  array.normalized = reading === 'normalized';
  array.integer = reading === 'integer';
  array.base = base;
  array.bytes = component.packed ? component.bytes : component.bytes * size;
  array.declaredStride = stride;
  array.stride = stride === 0 ? array.bytes : stride;
  array.offset = offset;
}

function setCurrent(context: Context, index: number, base: WordType, x: number, y = 0, z = 0, w = 1): void {
  checkAttributeIndex(index);
  const current = context.currentAttributes[index];
  const values = current.as(base);
  current.base = base;
  values[0] = x;
  values[1] = y;
  values[2] = z;
  values[3] = w;
}

/** `vertexAttrib2f` and `vertexAttrib2fv`, say. */
function currentValueCalls(name: string, base: WordType, size: number): Record<string, Call> {
  const components = new Array<Converter<number>>(size).fill({ float, int, uint }[base]);
  return {
    [name]: command<number[]>([uint, ...components], (context, index, x, y, z, w) =>
      setCurrent(context, index, base, x, y, z, w),
    ),
    [`${name}v`]: command([uint, numberList], (context, index, list) => {
      if (list.length < size) throw invalidValue(`the list needs ${size} values`);
      setCurrent(context, index, base, list[0], size > 1 ? list[1] : 0, size > 2 ? list[2] : 0, size > 3 ? list[3] : 1);
    }),
  };
}

function getVertexAttrib(context: Context, index: number, name: number): unknown {
  const array = arrayAt(context, index);
  const current = context.currentAttributes[index];
  if (name === GL.CURRENT_VERTEX_ATTRIB) return current.as(current.base).slice();
  const parameter = ARRAY_PARAMETERS[name];
  const extended = name === GL.VERTEX_ATTRIB_ARRAY_DIVISOR && context.hasPromoted('ANGLE_instanced_arrays');
  if (!parameter || (parameter.since > context.version && !extended)) throw invalidEnum('attribute parameter', name);
  return array[parameter.field];
}

export const vertexAttributes: Module = {
  webgl1: {
    calls: {
      enableVertexAttribArray: command([uint], (context, index) => {
        arrayAt(context, index).enabled = true;
      }),
      disableVertexAttribArray: command([uint], (context, index) => {
        arrayAt(context, index).enabled = false;
      }),
      vertexAttribPointer: command(
        [uint, int, uint, boolean, int, int64],
        (context, index, size, type, normalized, stride, offset) =>
          setPointer(context, index, size, type, normalized ? 'normalized' : 'scaled', stride, offset),
      ),
      ...currentValueCalls('vertexAttrib1f', 'float', 1),
      ...currentValueCalls('vertexAttrib2f', 'float', 2),
      ...currentValueCalls('vertexAttrib3f', 'float', 3),
      ...currentValueCalls('vertexAttrib4f', 'float', 4),
      getVertexAttrib: getter([uint, uint], getVertexAttrib),
      getVertexAttribOffset: getter(
        [uint, uint],
        (context, index, name) => {
          checkEnum('attribute parameter', name, [GL.VERTEX_ATTRIB_ARRAY_POINTER]);
          return arrayAt(context, index).offset;
        },
        0,
      ),
    },
  },
  webgl2: {
    calls: {
      vertexAttribIPointer: command([uint, int, uint, int, int64], (context, index, size, type, stride, offset) =>
        setPointer(context, index, size, type, 'integer', stride, offset),
      ),
      vertexAttribDivisor: command([uint, uint], (context, index, divisor) => {
        arrayAt(context, index).divisor = divisor;
      }),
      ...currentValueCalls('vertexAttribI4i', 'int', 4),
      ...currentValueCalls('vertexAttribI4ui', 'uint', 4),
    },
  },
};
