// The standard uniform block layout (OpenGL ES 3.0, section 2.12.6.4). Everything is in bytes.
import type { BlockLayout } from '../program.ts';
import type { NumericType, Type } from '../types.ts';

const WORD = 4;
const VECTOR = 16;

const roundUp = (bytes: number, alignment: number): number => Math.ceil(bytes / alignment) * alignment;

export function std140(type: Type, rowMajor: boolean): { layout: BlockLayout; size: number; alignment: number } {
  if (type.kind === 'array') {
    const element = std140(type.element, rowMajor);
    const stride = roundUp(element.size, VECTOR);
    return {
      layout: { kind: 'array', stride, element: element.layout },
      size: stride * type.length,
      alignment: VECTOR,
    };
  }
  if (type.kind === 'struct') {
    let end = 0;
    const fields = type.fields.map((field) => {
      const { layout, size, alignment } = std140(field.type, field.rowMajor ?? rowMajor);
      const offset = roundUp(end, alignment);
      end = offset + size;
      return { offset, layout };
    });
    return { layout: { kind: 'struct', fields }, size: roundUp(end, VECTOR), alignment: VECTOR };
  }
  const { rows, columns } = type as NumericType;
  const byRows = rowMajor && columns > 1;
  const layout = { kind: 'numeric', columnStride: byRows ? WORD : VECTOR, rowStride: byRows ? VECTOR : WORD } as const;
  if (columns > 1) return { layout, size: VECTOR * (byRows ? rows : columns), alignment: VECTOR };
  return { layout, size: WORD * rows, alignment: rows === 3 ? VECTOR : WORD * rows };
}
