// Merges the two shaders' default uniform blocks into one list of words.
import type { Limits } from '../options.ts';
import type { DefaultUniform, SamplerSlot, Uniforms } from '../program.ts';
import type { Shader, Variable } from '../tree.ts';
import { byName, declared, leaves, refuse, requireWithin, sameType } from './interface.ts';
import { fitsInVectors } from './packing.ts';

function checkLimits(shader: Shader, vectors: number, samplers: number): number {
  const active = declared(shader, 'uniform').filter((variable) => shader.active.has(variable));
  const used = active.reduce((sum, { type }) => sum + type.samplers, 0);
  requireWithin(used, samplers, `samplers in the ${shader.stage} shader`);
  if (!fitsInVectors(active, vectors)) refuse(`the ${shader.stage} shader's uniforms do not fit in ${vectors} vectors`);
  return used;
}

export function linkUniforms(vertex: Shader, fragment: Shader, limits: Limits): Uniforms {
  const samplersUsed =
    checkLimits(vertex, limits.maxVertexUniformVectors, limits.maxVertexTextureImageUnits) +
    checkLimits(fragment, limits.maxFragmentUniformVectors, limits.maxTextureImageUnits);
  requireWithin(samplersUsed, limits.maxCombinedTextureImageUnits, 'samplers');

  const inVertex = byName(declared(vertex, 'uniform'));
  const inFragment = byName(declared(fragment, 'uniform'));
  const offsets = new Map<Variable, number>();
  const firstSlots = new Map<Variable, number>();
  const active: DefaultUniform[] = [];
  const samplers: SamplerSlot[] = [];
  let words = 0;
  for (const [name, { type }] of new Map([...inVertex, ...inFragment])) {
    const v = inVertex.get(name);
    const f = inFragment.get(name);
    if (v !== undefined && f !== undefined) {
      if (!sameType(v.type, f.type, false)) refuse(`uniform '${name}' has a different type in each shader`);
      const bothUse = vertex.staticallyUsed.has(v) && fragment.staticallyUsed.has(f);
      if (bothUse && (v.precision !== f.precision || !sameType(v.type, f.type, true))) {
        refuse(`uniform '${name}' has a different precision in each shader`);
      }
    }
    const stages = {
      vertex: v !== undefined && vertex.active.has(v),
      fragment: f !== undefined && fragment.active.has(f),
    };
    if (!stages.vertex && !stages.fragment) continue;
    for (const variable of [v, f].filter((one) => one !== undefined)) {
      offsets.set(variable, words);
      if (type.samplers > 0) firstSlots.set(variable, samplers.length);
    }
    for (const leaf of leaves(name, type, words)) {
      active.push(leaf);
      if (leaf.type.kind !== 'sampler') continue;
      for (let i = 0; i < leaf.size; i++) samplers.push({ type: leaf.type, offset: leaf.offset + i, ...stages });
    }
    words += type.components;
  }
  return { words, offsets, active, firstSlots, samplers };
}
