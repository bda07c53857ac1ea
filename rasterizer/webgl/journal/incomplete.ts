// Says why the texture of a sampler is incomplete (OpenGL ES 3.0, section 3.8.13).
import { GL } from '../../core/formats/enums.ts';
import { nameOf } from '../../device/trace/state.ts';
import { SAMPLER_TARGETS } from '../calls/drawing/draw-images.ts';
import type { Context } from '../context/context.ts';
import { canSample, hasPowerOfTwoSides, matches, usesMipmaps } from '../objects/texture.ts';

/** The slot is one of the program in use, and its texture must be incomplete. */
export function whyIncomplete(context: Context, slot: number): string {
  const { linked, values } = context.program!.executable!;
  const { type, offset } = linked.uniforms.samplers[slot];
  const [unit, target] = [values.int[offset], SAMPLER_TARGETS[type.dimension]];
  const texture = context.textureUnits[unit].get(target);
  if (!texture) return `no texture is bound to ${nameOf(target)} of unit ${unit}`;
  const sampler = context.samplers[unit]?.parameters ?? texture.parameters;
  const base = texture.completeBase();
  if (base === null) {
    const hasFace = texture.faces > 1 && texture.definedLevels().some(({ level }) => level === texture.baseLevel);
    return hasFace
      ? 'its six faces do not all have one size and format'
      : `its level ${texture.baseLevel} has no image`;
  }
  const { storage } = base.format;
  if (!canSample(context, base.format, sampler, texture.readsStencil(storage))) {
    return `${storage.name} cannot be filtered here, and its filters are ${nameOf(sampler.minFilter)} and ${nameOf(sampler.magFilter)}`;
  }
  const repeats = sampler.wrapS !== GL.CLAMP_TO_EDGE || sampler.wrapT !== GL.CLAMP_TO_EDGE;
  if (context.version === 1 && !hasPowerOfTwoSides(base) && (repeats || usesMipmaps(sampler))) {
    return `it is ${base.width}x${base.height}, and WebGL 1 ${repeats ? 'repeats' : 'has mipmaps for'} only powers of two`;
  }
  let steps = 1;
  while (
    steps < texture.mipmapCount(base) - 1 &&
    matches(texture.level(texture.baseLevel + steps), base.format, texture.mipmapSize(base, steps))
  )
    steps++;
  return `its filter ${nameOf(sampler.minFilter)} needs mipmaps, and level ${texture.baseLevel + steps} is missing or does not fit`;
}
