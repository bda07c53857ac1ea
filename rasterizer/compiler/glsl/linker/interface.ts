// What the linker's parts share: a shader's variables by storage, matching across stages, and flattening.
import type { Diagnostics } from '../diagnostics.ts';
import type { ActiveUniform } from '../program.ts';
import { DISTANCE_ARRAYS, type Shader, type Storage, type Variable } from '../tree.ts';
import { elementType, type NumericType, type SamplerType, type Type } from '../types.ts';

/** Reports a count that is past its limit, and says whether it is within it. */
export function checkWithin(count: number, limit: number, what: string, diagnostics: Diagnostics): boolean {
  if (count > limit) diagnostics.reportLinkError(`too many ${what}: ${count}, and the limit is ${limit}`);
  return count <= limit;
}

/** The shader's own variables of one storage, in order. */
export function declared(shader: Shader, storage: Storage): Variable[] {
  return shader.interface.filter((variable) => variable.storage === storage && !variable.builtIn);
}

export function byName(variables: readonly Variable[]): Map<string, Variable> {
  return new Map(variables.map((variable) => [variable.name, variable]));
}

export function builtIn(shader: Shader, name: string): Variable | undefined {
  return shader.interface.find((variable) => variable.name === name);
}

/** gl_ClipDistance and gl_CullDistance, if the shader has them. */
export function distanceArrays(shader: Shader): Variable[] {
  return DISTANCE_ARRAYS.flatMap((name) => builtIn(shader, name) ?? []);
}

/** Whether types from two shaders are the same: structures match by name and by the name and type of each field. */
export function sameType(a: Type, b: Type, comparePrecision: boolean): boolean {
  if (a.kind === 'array' && b.kind === 'array') {
    return a.length === b.length && sameType(a.element, b.element, comparePrecision);
  }
  if (a.kind !== 'struct' || b.kind !== 'struct') return a === b;
  if (a.name !== b.name || a.fields.length !== b.fields.length || a.components !== b.components) return false;
  return a.fields.every((field, i) => {
    const other = b.fields[i];
    const samePrecision = !comparePrecision || field.precision === other.precision;
    const sameField = field.name === other.name && field.rowMajor === other.rowMajor && samePrecision;
    return sameField && sameType(field.type, other.type, comparePrecision);
  });
}

/** Describes a value that is not a structure or an array of them. */
export function describeLeaf(name: string, type: Type): ActiveUniform {
  const isArray = type.kind === 'array';
  const element = elementType(type) as NumericType | SamplerType;
  return { name: isArray ? `${name}[0]` : name, type: element, size: isArray ? type.length : 1, isArray };
}

/** Splits a value into the parts that WebGL lists, each with the offset of its first component. */
export function leaves(name: string, type: Type, offset = 0): (ActiveUniform & { offset: number })[] {
  if (type.kind === 'struct') {
    return type.fields.flatMap((field) => leaves(`${name}.${field.name}`, field.type, offset + field.offset));
  }
  if (type.kind !== 'array' || type.element.kind !== 'struct') return [{ ...describeLeaf(name, type), offset }];
  const { element, length } = type;
  return Array.from({ length }, (_, i) => leaves(`${name}[${i}]`, element, offset + i * element.components)).flat();
}
