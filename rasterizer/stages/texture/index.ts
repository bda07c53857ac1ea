// The sampler: what a shader's texture functions do with the texture of one sampler uniform.
import type { Sampler, SamplerType } from '../../compiler/environment.ts';
import { Float4, Int, type Int4, type Pointer, type Vector } from '../../compiler/wasm/index.ts';
import { FORMATS, isInteger } from '../../core/formats/formats.ts';
import { withDefaults } from '../common/channels.ts';
import { decodeTexels } from '../common/texel-formats.ts';
import type { SamplerKey, TextureKey } from './key.ts';
import type { LookupProbe } from './lookup-probe.ts';
import { type Level, loadLevel, TEXTURE } from './record.ts';
import { sample } from './sample.ts';
import { loadTexels, type Texel } from './texels.ts';

export { type SamplerKey, samplerKey } from './key.ts';
export type { LookupProbe };
export { textureRecordSize, writeTextureRecord } from './record.ts';

/** An incomplete texture behaves as one texel of (0, 0, 0, 1). */
function incompleteSampler({ base, dimension }: SamplerType): Sampler {
  const black = (): Vector[] => withDefaults([], base !== 'float');
  const sides = dimension === '2D' || dimension === 'Cube' ? 2 : 3;
  return { sample: black, fetch: black, size: (level) => Array<Int4>(sides).fill(level.eq(0).and(1)) };
}

/** A level that the shader names. One that the texture does not have is empty. */
function namedLevel(key: TextureKey, record: Pointer, index: Int4): Level {
  const baseOnly = key.singleLevel || index.known === 0;
  const exists = baseOnly ? index.eq(0) : index.leUnsigned(record.at(TEXTURE.lastLevel).loadSplat());
  const level = loadLevel(key, record, baseOnly ? Int.of(0) : index.and(exists));
  return { ...level, size: level.size.map((side) => side.and(exists)) };
}

/** WebGL makes a texel outside the texture zero. */
function fetchTexel(key: TextureKey, level: Level, texel: Texel, probe?: LookupProbe): Vector[] {
  const format = FORMATS[key.format];
  const inside = texel.map((place, axis) => place.ltUnsigned(level.size[axis])).reduce((all, one) => all.and(one));
  probe?.texel(level, texel, Float4.of(1).and(inside));
  const words = loadTexels(
    format,
    level,
    texel.map((place) => place.and(inside)),
  );
  return decodeTexels(
    format,
    words.map((word) => word.and(inside)),
  );
}

/** `record` points at constant memory that `writeTextureRecord` has filled. */
export function createSampler(key: SamplerKey, type: SamplerType, record: Pointer, probe?: LookupProbe): Sampler {
  if (key === null) return incompleteSampler(type);
  const toColor = (channels: readonly Vector[]): Vector[] =>
    withDefaults(key.luminance ? Array<Vector>(3).fill(channels[0]) : channels, isInteger(FORMATS[key.format]));
  return {
    sample: (lookup) => toColor(sample(key, record, lookup, probe)),
    fetch: (coordinates, level) => toColor(fetchTexel(key, namedLevel(key, record, level), coordinates, probe)),
    size: (level) => [...namedLevel(key, record, level).size],
  };
}
