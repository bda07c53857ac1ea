// A texture's record: what its lookups read at run time. A header is followed by one entry for each level.
import type { TextureBinding } from '../../state/draw.ts';
import { type HeapViews, layout } from '../../state/layout.ts';
import { Int, type Int4, type Pointer } from '../../wasm/index.ts';

/** Levels count from the base level. The limits on the level of detail are floats. */
export const TEXTURE = layout({ lastLevel: 4, minLod: 4, maxLod: 4 });

const LEVEL = layout({ address: 4, rowPitch: 4, width: 4, height: 4 });

export function textureRecordSize(binding: TextureBinding | null): number {
  return binding === null ? 0 : TEXTURE.size + binding.levels.length * LEVEL.size;
}

export function writeTextureRecord({ i32, f32 }: HeapViews, address: number, binding: TextureBinding | null): void {
  if (binding === null) return;
  const { levels, sampler } = binding;
  i32[(address + TEXTURE.lastLevel) >> 2] = levels.length - 1;
  f32[(address + TEXTURE.minLod) >> 2] = sampler.minLod;
  f32[(address + TEXTURE.maxLod) >> 2] = sampler.maxLod;
  for (let level = 0; level < levels.length; level++) {
    const image = levels[level][0];
    const entry = address + TEXTURE.size + level * LEVEL.size;
    i32[(entry + LEVEL.address) >> 2] = image.address;
    i32[(entry + LEVEL.rowPitch) >> 2] = image.rowPitch;
    i32[(entry + LEVEL.width) >> 2] = image.width;
    i32[(entry + LEVEL.height) >> 2] = image.height;
  }
}

/** The image that each lane reads. */
export interface Level {
  readonly address: Int4;
  readonly rowPitch: Int4;
  /** Width and height. */
  readonly size: readonly Int4[];
}

/** `index` is one level for all lanes or one for each, and must not be past the last. */
export function loadLevel(record: Pointer, index: Int | Int4): Level {
  const field = (offset: number): Int4 => {
    const first = record.at(TEXTURE.size + offset);
    return index instanceof Int ? first.at(index.mul(LEVEL.size)).loadSplat() : first.gather(index.mul(LEVEL.size));
  };
  return {
    address: field(LEVEL.address),
    rowPitch: field(LEVEL.rowPitch),
    size: [field(LEVEL.width), field(LEVEL.height)],
  };
}
