// The values of a draw's uniforms and uniform blocks, as a shader takes them.
import type { BaseType, Type, Variable } from '../../../rasterizer/compiler/glsl/index.ts';
import type { Inputs } from '../measure/inputs.ts';
import type { DrawStep } from '../script/steps.ts';
import { subtract } from '../shader/arithmetic.ts';
import { HIGHP, inAllLanes, type Value } from '../shader/lanes.ts';

const alignedTo = (offset: number, alignment: number): number => Math.ceil(offset / alignment) * alignment;

/** Visits each scalar of a value that starts at or after `start`, by the std140 rules (section 2.12.6.4). Returns its end. */
function layOut(type: Type, start: number, rowMajor: boolean, visit: (offset: number, base: BaseType) => void): number {
  if (type.kind === 'numeric') {
    const { rows, columns, base } = type;
    const first = alignedTo(start, columns > 1 || rows > 2 ? 16 : 4 * rows);
    const [columnStep, rowStep] = columns > 1 && rowMajor ? [4, 16] : [16, 4];
    for (let at = 0; at < type.components; at++)
      visit(first + Math.floor(at / rows) * columnStep + (at % rows) * rowStep, base);
    return first + (columns === 1 ? 4 * rows : 16 * (rowMajor ? rows : columns));
  }
  let end = alignedTo(start, 16);
  if (type.kind === 'struct')
    for (const field of type.fields) end = layOut(field.type, end, field.rowMajor ?? rowMajor, visit);
  if (type.kind === 'array')
    for (let at = 0; at < type.length; at++) end = alignedTo(layOut(type.element, end, rowMajor, visit), 16);
  return alignedTo(end, 16);
}

export const viewOf = ({ buffer, byteOffset, byteLength }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, byteLength);

export const scalarAt = (view: DataView, offset: number, base: BaseType): number =>
  base === 'float'
    ? view.getFloat32(offset, true)
    : base === 'int'
      ? view.getInt32(offset, true)
      : view.getUint32(offset, true);

function blockOf(type: Type, name: string, step: DrawStep, inputs: Inputs): number[] {
  const range = step.blocks.get(name)!;
  const [view, values] = [viewOf(inputs.bytesOf(range.contents)), [] as number[]];
  layOut(type, 0, false, (offset, base) => {
    const value = scalarAt(view, range.offset + offset, base);
    values.push(base === 'bool' ? Number(value !== 0) : value);
  });
  return values;
}

function valueOf({ name, type, storage }: Variable, step: DrawStep, inputs: Inputs): Value {
  if (name === 'gl_DepthRange') {
    const [near, far] = step.state.depthRange.map((end) => inAllLanes(end));
    return [near, far, subtract(far, near, HIGHP)];
  }
  const values =
    storage !== 'block'
      ? (step.uniforms.get(name) ?? Array<number>(type.components).fill(0))
      : type.kind === 'array'
        ? Array.from({ length: type.length }, (_, at) =>
            blockOf(type.element, `${type.element.name}[${at}]`, step, inputs),
          ).flat()
        : blockOf(type, type.name, step, inputs);
  return values.map((value) => inAllLanes(value));
}

/** Each is worked out once. */
export function uniformsOf(step: DrawStep, inputs: Inputs): (variable: Variable) => Value {
  const known = new Map<Variable, Value>();
  return (variable) => known.get(variable) ?? known.set(variable, valueOf(variable, step, inputs)).get(variable)!;
}
