// Merges the two shaders' default uniform blocks into one list of words.
import type { Diagnostics } from '../diagnostics.ts';
import type { Limits } from '../options.ts';
import type { DefaultUniform, SamplerSlot, Uniforms } from '../program.ts';
import type { Shader, Variable } from '../tree.ts';
import { byName, checkWithin, declared, leaves, sameType } from './interface.ts';
import { fitsInVectors } from './packing.ts';

/** Returns how many samplers count toward the combined limit: none, if they are too many already. */
function checkLimits(shader: Shader, vectors: number, samplers: number, diagnostics: Diagnostics): number {
  const active = declared(shader, 'uniform').filter((variable) => shader.active.has(variable));
  const used = active.reduce((sum, { type }) => sum + type.samplers, 0);
  const fits = checkWithin(used, samplers, `samplers in the ${shader.stage} shader`, diagnostics);
  if (!fitsInVectors(active, vectors))
    diagnostics.reportLinkError(`the ${shader.stage} shader's uniforms do not fit in ${vectors} vectors`);
  return fits ? used : 0;
}

export function linkUniforms(vertex: Shader, fragment: Shader, limits: Limits, diagnostics: Diagnostics): Uniforms {
  const samplersUsed =
    checkLimits(vertex, limits.maxVertexUniformVectors, limits.maxVertexTextureImageUnits, diagnostics) +
    checkLimits(fragment, limits.maxFragmentUniformVectors, limits.maxTextureImageUnits, diagnostics);
  checkWithin(samplersUsed, limits.maxCombinedTextureImageUnits, 'samplers', diagnostics);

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
      const bothUse = vertex.staticallyUsed.has(v) && fragment.staticallyUsed.has(f);
      if (!sameType(v.type, f.type, false)) {
        diagnostics.reportLinkError(`uniform '${name}' has a different type in each shader`);
      } else if (bothUse && (v.precision !== f.precision || !sameType(v.type, f.type, true))) {
        diagnostics.reportLinkError(`uniform '${name}' has a different precision in each shader`);
      }
    }
    // Listing what is past a limit could take long.
    if (diagnostics.errorsMet > 0) continue;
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
