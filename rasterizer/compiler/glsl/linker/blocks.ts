// Merges the two shaders' uniform blocks and lists their members. Under std140 all are active, used or not.
import type { Diagnostics } from '../diagnostics.ts';
import type { Limits } from '../options.ts';
import type { BlockLayout, BlockUniform, UniformBlock, UniformBlocks } from '../program.ts';
import type { Shader, Variable } from '../tree.ts';
import { elementCount, elementType, type Type } from '../types.ts';
import { checkWithin, declared, describeLeaf, sameType } from './interface.ts';
import { std140 } from './std140.ts';

function members(name: string, type: Type, layout: BlockLayout, offset: number): Omit<BlockUniform, 'blockIndex'>[] {
  if (type.kind === 'struct' && layout.kind === 'struct') {
    return type.fields.flatMap((field, i) => {
      const place = layout.fields[i];
      return members(
        name === '' ? field.name : `${name}.${field.name}`,
        field.type,
        place.layout,
        offset + place.offset,
      );
    });
  }
  if (type.kind === 'array' && layout.kind === 'array' && type.element.kind === 'struct') {
    const { element, length } = type;
    return Array.from({ length }, (_, i) =>
      members(`${name}[${i}]`, element, layout.element, offset + i * layout.stride),
    ).flat();
  }
  const leaf = describeLeaf(name, type);
  const { rowStride, columnStride } = (layout.kind === 'array' ? layout.element : layout) as Extract<
    BlockLayout,
    { kind: 'numeric' }
  >;
  const isMatrix = leaf.type.kind === 'numeric' && leaf.type.columns > 1;
  const arrayStride = layout.kind === 'array' ? layout.stride : 0;
  const matrixStride = isMatrix ? Math.max(rowStride, columnStride) : 0;
  return [{ ...leaf, offset, arrayStride, matrixStride, rowMajor: rowStride > columnStride }];
}

/** `count` goes toward the combined limit, and is 0 if they are too many already. */
function blocksOf(
  shader: Shader,
  limit: number,
  diagnostics: Diagnostics,
): { byName: Map<string, Variable>; count: number } {
  const variables = declared(shader, 'block');
  const count = variables.reduce((sum, variable) => sum + elementCount(variable.type), 0);
  const fits = checkWithin(count, limit, `uniform blocks in the ${shader.stage} shader`, diagnostics);
  return {
    byName: new Map(variables.map((variable) => [elementType(variable.type).name, variable])),
    count: fits ? count : 0,
  };
}

export function linkUniformBlocks(
  vertex: Shader,
  fragment: Shader,
  limits: Limits,
  diagnostics: Diagnostics,
): UniformBlocks {
  const inVertex = blocksOf(vertex, limits.maxVertexUniformBlocks, diagnostics);
  const inFragment = blocksOf(fragment, limits.maxFragmentUniformBlocks, diagnostics);
  checkWithin(inVertex.count + inFragment.count, limits.maxCombinedUniformBlocks, 'uniform blocks', diagnostics);
  const blocks: UniformBlock[] = [];
  const indices = new Map<Variable, number>();
  const uniforms: BlockUniform[] = [];
  for (const [name, variable] of new Map([...inVertex.byName, ...inFragment.byName])) {
    const v = inVertex.byName.get(name);
    const f = inFragment.byName.get(name);
    const type = elementType(variable.type);
    const { layout, size: byteSize } = std140(type, false);
    checkWithin(byteSize, limits.maxUniformBlockSize, `bytes in uniform block '${name}'`, diagnostics);
    if (v !== undefined && f !== undefined) {
      const same = sameType(v.type, f.type, true) && (v.name === '') === (f.name === '');
      if (!same) diagnostics.reportLinkError(`uniform block '${name}' is declared differently in each shader`);
    }
    // Listing what is past a limit could take long.
    if (diagnostics.errorsMet > 0) continue;
    const blockIndex = blocks.length;
    for (const one of [v, f]) if (one !== undefined) indices.set(one, blockIndex);
    const listed = members(variable.name === '' ? '' : name, type, layout, 0);
    const memberIndices = listed.map((member) => uniforms.push({ ...member, blockIndex }) - 1);
    const stages = {
      vertex: v !== undefined && vertex.active.has(v),
      fragment: f !== undefined && fragment.active.has(f),
    };
    for (let i = 0; i < elementCount(variable.type); i++) {
      const fullName = variable.type.kind === 'array' ? `${name}[${i}]` : name;
      blocks.push({ name: fullName, byteSize, layout, members: memberIndices, ...stages });
    }
  }
  return { blocks, indices, uniforms };
}
