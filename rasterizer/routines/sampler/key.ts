// The part of a texture's state that changes the code of its lookups.
import type { SamplerState, TextureBinding } from '../../state/draw.ts';
import { GL } from '../../state/enums.ts';
import { FORMATS } from '../../state/formats.ts';
import { MAX_TEXTURE_LEVELS } from '../../state/limits.ts';

export type Filter = 'nearest' | 'linear';

/** `repeat-power-of-two` is `REPEAT` along a side of such a length, for which the reference has other arithmetic. */
export type Wrap = 'clamp' | 'mirror' | 'repeat' | 'repeat-power-of-two';

export interface TextureKey {
  readonly format: string;
  readonly magFilter: Filter;
  readonly minFilter: Filter;
  /** The filter between levels. */
  readonly mipFilter: Filter | 'none';
  readonly singleLevel: boolean;
  /** Whether the sampler's limits on the level of detail can matter. */
  readonly clampsLod: boolean;
  /** For s and t. */
  readonly wraps: readonly Wrap[];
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
  return (size & (size - 1)) === 0 ? 'repeat-power-of-two' : 'repeat';
}

function clampsLod({ minLod, maxLod }: SamplerState): boolean {
  return minLod > 0 || maxLod < MAX_TEXTURE_LEVELS;
}

export function samplerKey(binding: TextureBinding | null): SamplerKey {
  if (binding === null) return null;
  const { target, levels, sampler } = binding;
  const { format, width, height } = levels[0][0];
  if (target !== GL.TEXTURE_2D) throw new Error('Sampling a texture that is not TEXTURE_2D is not built yet.');
  if (format !== FORMATS.RGBA8 && format !== FORMATS.RGB8) {
    throw new Error(`Sampling a ${format.name} texture is not built yet. Use RGBA8 or RGB8.`);
  }
  const singleLevel = levels.length === 1;
  return {
    format: format.name,
    magFilter: FILTERS[sampler.magFilter].texel,
    minFilter: FILTERS[sampler.minFilter].texel,
    mipFilter: singleLevel ? 'none' : FILTERS[sampler.minFilter].mip,
    singleLevel,
    clampsLod: clampsLod(sampler),
    wraps: [wrapOf(sampler.wrapS, width), wrapOf(sampler.wrapT, height)],
  };
}
