// The part of a texture's state that changes the code of its lookups.
import type { SamplerState, TextureBinding } from '../../core/descriptions/draw.ts';
import { DEFAULT_RULES, type Rules } from '../../core/descriptions/rules.ts';
import { GL, MIRROR_CLAMP_TO_EDGE_EXT } from '../../core/formats/enums.ts';
import { isInteger, sampledFormat } from '../../core/formats/formats.ts';
import { MAX_TEXTURE_LEVELS } from '../../core/layouts/limits.ts';

export type Filter = 'nearest' | 'linear';

/**
 * `mirror-once` is `MIRROR_CLAMP_TO_EDGE_EXT`. `repeat-power-of-two` is `REPEAT` along a side of such a length, for
 * which the reference has other arithmetic.
 */
export type Wrap = 'clamp' | 'mirror' | 'mirror-once' | 'repeat' | 'repeat-power-of-two';

export interface TextureKey {
  readonly target: number;
  readonly format: string;
  readonly magFilter: Filter;
  readonly minFilter: Filter;
  /** The filter between levels. */
  readonly mipFilter: Filter | 'none';
  readonly singleLevel: boolean;
  /** Whether the sampler's limits on the level of detail can matter. */
  readonly clampsLod: boolean;
  /** For s and t, and for r in a 3D texture. */
  readonly wraps: readonly Wrap[];
  /** The function that shadow lookups compare with. */
  readonly compare: number | null;
  readonly anisotropic: boolean;
  /** Whether a linear filter reaches over the edge of a cube map's face. */
  readonly seamless: boolean;
  /** Whether a depth is read into green and blue as well as red. */
  readonly luminance: boolean;
  readonly lerpTies: Rules['lerpTies'];
}

/** Null for an incomplete texture. */
export type SamplerKey = TextureKey | null;

const FILTERS: Readonly<Record<number, { texel: Filter; mip: Filter | 'none' }>> = {
  [GL.NEAREST]: { texel: 'nearest', mip: 'none' },
  [GL.LINEAR]: { texel: 'linear', mip: 'none' },
  [GL.NEAREST_MIPMAP_NEAREST]: { texel: 'nearest', mip: 'nearest' },
  [GL.LINEAR_MIPMAP_NEAREST]: { texel: 'linear', mip: 'nearest' },
  [GL.NEAREST_MIPMAP_LINEAR]: { texel: 'nearest', mip: 'linear' },
  [GL.LINEAR_MIPMAP_LINEAR]: { texel: 'linear', mip: 'linear' },
};

function wrapOf(mode: number, size: number): Wrap {
  if (mode === GL.CLAMP_TO_EDGE) return 'clamp';
  if (mode === GL.MIRRORED_REPEAT) return 'mirror';
  if (mode === MIRROR_CLAMP_TO_EDGE_EXT) return 'mirror-once';
  return (size & (size - 1)) === 0 ? 'repeat-power-of-two' : 'repeat';
}

function clampsLod({ minLod, maxLod }: SamplerState): boolean {
  return minLod > 0 || maxLod < MAX_TEXTURE_LEVELS;
}

function wrapsOf({ target, levels, sampler }: TextureBinding): Wrap[] {
  if (target === GL.TEXTURE_CUBE_MAP) return ['clamp', 'clamp'];
  const { width, height, depth } = levels[0][0];
  const wraps = [wrapOf(sampler.wrapS, width), wrapOf(sampler.wrapT, height)];
  if (target === GL.TEXTURE_3D) wraps.push(wrapOf(sampler.wrapR, depth));
  return wraps;
}

export function samplerKey(binding: TextureBinding | null, { lerpTies } = DEFAULT_RULES): SamplerKey {
  if (binding === null) return null;
  const { target, levels, sampler, legacy = false } = binding;
  const format = sampledFormat(levels[0][0].format, binding.readsStencil);
  const singleLevel = levels.length === 1;
  const isDepth = format.depth !== undefined;
  const compares = isDepth && sampler.compareMode === GL.COMPARE_REF_TO_TEXTURE;
  return {
    target,
    format: format.name,
    magFilter: FILTERS[sampler.magFilter].texel,
    minFilter: FILTERS[sampler.minFilter].texel,
    mipFilter: singleLevel ? 'none' : FILTERS[sampler.minFilter].mip,
    singleLevel,
    clampsLod: clampsLod(sampler),
    wraps: wrapsOf(binding),
    compare: compares ? sampler.compareFunc : null,
    anisotropic: sampler.maxAnisotropy >= 2 && !compares && !isInteger(format),
    seamless: target === GL.TEXTURE_CUBE_MAP && !legacy,
    luminance: isDepth && legacy,
    lerpTies,
  };
}
