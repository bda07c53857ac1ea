// The sampler: what a shader's texture functions do with the texture of one sampler uniform.
import type { Sampler, SamplerType } from '../../shader/environment.ts';
import { FORMATS } from '../../state/formats.ts';
import { Int, type Int4, type Pointer, type Vector } from '../../wasm/index.ts';
import { withDefaults } from '../channels.ts';
import type { SamplerKey, TextureKey } from './key.ts';
import { type Level, loadLevel, TEXTURE } from './record.ts';
import { sample } from './sample.ts';
import { decodeTexels, loadTexels } from './texels.ts';

export { type SamplerKey, samplerKey } from './key.ts';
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
  const level = loadLevel(record, baseOnly ? Int.of(0) : index.and(exists));
  return { ...level, size: level.size.map((side) => side.and(exists)) };
}

/** WebGL makes a texel outside the texture zero. */
function fetchTexel(key: TextureKey, level: Level, [x, y]: readonly Int4[]): Vector[] {
  const format = FORMATS[key.format];
  const inside = x.ltUnsigned(level.size[0]).and(y.ltUnsigned(level.size[1]));
  const words = loadTexels(format, level, x.and(inside), y.and(inside)).map((word) => word.and(inside));
  return decodeTexels(format, words);
}

/** `record` points at constant memory that `writeTextureRecord` has filled. */
export function createSampler(key: SamplerKey, type: SamplerType, record: Pointer): Sampler {
  if (key === null) return incompleteSampler(type);
  return {
    sample: (lookup) => sample(key, record, lookup),
    fetch: (coordinates, level) => fetchTexel(key, namedLevel(key, record, level), coordinates),
    size: (level) => [...namedLevel(key, record, level).size],
  };
}
