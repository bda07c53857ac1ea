// A draw's uniforms by name: each element of each array, and each member of each block.
import type { ActiveUniform, BlockUniform, Program, UniformBlock } from '../../compiler/glsl/index.ts';
import type { ShaderValue } from '../../core/descriptions/shader-run.ts';
import { float32Bits } from '../../core/numbers/small-floats.ts';
import { shaderValueOf } from './values.ts';

/** One that is no array, or one element. Its words are from `offset` in the default block. */
export interface UniformElement extends Pick<ActiveUniform, 'name' | 'type'> {
  readonly offset: number;
}

const elementName = ({ name, isArray }: ActiveUniform, index: number): string =>
  isArray ? name.replace(/\[0\]$/, `[${index}]`) : name;

const ELEMENTS = new WeakMap<Program['uniforms'], UniformElement[]>();

/** Of the default block, samplers included. */
export function uniformElements({ uniforms }: Program): UniformElement[] {
  if (!ELEMENTS.has(uniforms)) {
    const elements = uniforms.active.flatMap((uniform) =>
      Array.from({ length: uniform.size }, (_, index) => {
        const { type, offset } = uniform;
        return { name: elementName(uniform, index), type, offset: offset + index * type.components };
      }),
    );
    ELEMENTS.set(uniforms, elements);
  }
  return ELEMENTS.get(uniforms)!;
}

export function samplerName(program: Program, slot: number): string {
  return uniformElements(program).find(({ offset }) => offset === program.uniforms.samplers[slot].offset)!.name;
}

/** A copy of the default block in which the named elements have other values. */
export function withUniforms(program: Program, words: Uint32Array, values: Record<string, ShaderValue>): Uint32Array {
  const copy = words.slice();
  for (const { name, type, offset } of uniformElements(program)) {
    if (!Object.hasOwn(values, name)) continue;
    const numbers = [values[name]].flat().slice(0, type.components).map(Number);
    copy.set(type.base === 'float' ? numbers.map(float32Bits) : numbers, offset);
  }
  return copy;
}

function memberValue(member: BlockUniform, index: number, words: Int32Array): ShaderValue {
  const { type, offset, arrayStride, matrixStride, rowMajor } = member;
  const rows = type.kind === 'numeric' ? type.rows : 1;
  const [columnStride, rowStride] = rowMajor && matrixStride > 0 ? [4, matrixStride] : [matrixStride, 4];
  const start = offset + index * arrayStride;
  return shaderValueOf(
    type,
    (at) => words[(start + Math.floor(at / rows) * columnStride + (at % rows) * rowStride) >> 2],
  );
}

/** Each name starts with that of the block, as in `Lights.color[1]`. `words` are those of its range of a buffer. */
export function blockValues(
  { uniformBlocks }: Program,
  block: UniformBlock,
  words: Int32Array,
): [string, ShaderValue][] {
  const prefix = `${block.name.replace(/\[\d+\]$/, '')}.`;
  return block.members.flatMap((at) => {
    const member = uniformBlocks.uniforms[at];
    return Array.from({ length: member.size }, (_, index): [string, ShaderValue] => {
      const name = elementName(member, index);
      return [
        `${block.name}.${name.startsWith(prefix) ? name.slice(prefix.length) : name}`,
        memberValue(member, index, words),
      ];
    });
  });
}
