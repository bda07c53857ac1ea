// A texture's record: what its lookups read at run time. A header is followed by one entry for each level.
import { Int, type Int4, type Pointer, transpose } from '../../compiler/wasm/index.ts';
import type { TextureBinding } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import { type HeapViews, layout } from '../../core/layouts/layout.ts';
import { writeFalloffTable } from '../../core/layouts/tables.ts';
import type { TextureKey } from './key.ts';

/** Levels count from the base level. The limits on the level of detail are floats. */
export const TEXTURE = layout({ lastLevel: 4, minLod: 4, maxLod: 4 });

const FLAT = { address: 4, rowPitch: 4, width: 4, height: 4 };
/** The entry of a 2D texture ends after its height. */
const LEVEL = layout({ ...FLAT, depth: 4, slicePitch: 4, faces: 6 * 4 });
const FLAT_SIZE = layout(FLAT).size;

const entrySize = (target: number): number => (target === GL.TEXTURE_2D ? FLAT_SIZE : LEVEL.size);

export function textureRecordSize(binding: TextureBinding | null): number {
  return binding === null ? 0 : TEXTURE.size + binding.levels.length * entrySize(binding.target);
}

export function writeTextureRecord(views: HeapViews, address: number, binding: TextureBinding | null): void {
  if (binding === null) return;
  const { i32, f32 } = views;
  const { target, levels, sampler } = binding;
  if (sampler.maxAnisotropy > 1) writeFalloffTable(views);
  i32[(address + TEXTURE.lastLevel) >> 2] = levels.length - 1;
  f32[(address + TEXTURE.minLod) >> 2] = sampler.minLod;
  f32[(address + TEXTURE.maxLod) >> 2] = sampler.maxLod;
  for (let level = 0; level < levels.length; level++) {
    const faces = levels[level];
    const image = faces[0];
    const entry = address + TEXTURE.size + level * entrySize(target);
    i32[(entry + LEVEL.address) >> 2] = image.address;
    i32[(entry + LEVEL.rowPitch) >> 2] = image.rowPitch;
    i32[(entry + LEVEL.width) >> 2] = image.width;
    i32[(entry + LEVEL.height) >> 2] = image.height;
    if (target === GL.TEXTURE_2D) continue;
    i32[(entry + LEVEL.depth) >> 2] = image.depth;
    i32[(entry + LEVEL.slicePitch) >> 2] = image.slicePitch;
    for (let face = 0; face < faces.length; face++) i32[((entry + LEVEL.faces) >> 2) + face] = faces[face].address;
  }
}

/** The image that each lane reads. */
export interface Level {
  /** Counted from the base level. */
  readonly index: Int | Int4;
  readonly rowPitch: Int4;
  /** The same as one number, if all lanes read one level. */
  readonly sharedRowPitch: Int | null;
  /** Width and height, and then the slices of a 3D texture or the layers of an array. */
  readonly size: readonly Int4[];
  /** Where a slice, a layer or a face starts. */
  sliceAddress(slice: Int4 | undefined): Int4;
}

/** `index` is one level for all lanes or one for each, and must not be past the last. */
export function loadLevel({ target }: TextureKey, record: Pointer, index: Int | Int4): Level {
  const entries = record.at(TEXTURE.size);
  const offset = index.mul(entrySize(target));
  const field = (at: number): Int4 => {
    if (offset instanceof Int) return entries.at(at).at(offset).loadSplat();
    const groups = [0, 1, 2, 3].map((lane) =>
      entries
        .at(at & ~15)
        .at(offset.lane(lane))
        .loadVector(),
    );
    return transpose(groups)[(at & 15) >> 2];
  };
  const isVolume = target === GL.TEXTURE_3D || target === GL.TEXTURE_2D_ARRAY;
  const height = target === GL.TEXTURE_CUBE_MAP ? LEVEL.width : LEVEL.height;
  return {
    index,
    rowPitch: field(LEVEL.rowPitch),
    sharedRowPitch: offset instanceof Int ? entries.at(LEVEL.rowPitch).at(offset).loadInt() : null,
    size: [LEVEL.width, height, ...(isVolume ? [LEVEL.depth] : [])].map(field),
    sliceAddress(slice) {
      if (slice === undefined) return field(LEVEL.address);
      if (isVolume) return field(LEVEL.address).add(slice.mul(field(LEVEL.slicePitch)));
      const faces = entries.at(LEVEL.faces);
      return offset instanceof Int ? faces.at(offset).gather(slice.shl(2)) : faces.gather(slice.shl(2).add(offset));
    },
  };
}
