// What every call that fills a texture checks: which level it names, and whether a size or a box fits that level.
import { GL } from '../../../core/formats/enums.ts';
import type { Contents } from '../../../device/index.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, checkNotNegative, checkSize, invalidOperation, invalidValue } from '../../context/errors.ts';
import { MAX_LAYERS } from '../../context/limits.ts';
import type { Box, Size } from '../../images/convert.ts';
import { isColor, type InternalFormat } from '../../images/internal-formats.ts';
import { createStore, type ImageStore } from '../../images/store.ts';
import { checkLevel, faceOfTarget, largestSide } from '../../images/targets.ts';
import { hasPowerOfTwoSides, type WebGLTexture } from '../../objects/texture.ts';
import { boundTexture } from './textures.ts';

export type Dimensions = 2 | 3;

export interface LevelAddress {
  readonly texture: WebGLTexture;
  readonly level: number;
  readonly face: number;
}

export function addressLevel(context: Context, dimensions: Dimensions, target: number, level: number): LevelAddress {
  if (dimensions === 3) checkEnum('3D image target', target, [GL.TEXTURE_3D, GL.TEXTURE_2D_ARRAY]);
  const { binding, face } = dimensions === 3 ? { binding: target, face: 0 } : faceOfTarget(target);
  const texture = boundTexture(context, binding);
  checkLevel(binding, level);
  return { texture, level, face };
}

export function checkLevelSize(context: Context, { texture, level }: LevelAddress, size: Size, border = 0): void {
  const { width, height, depth } = size;
  checkSize(width, height);
  checkNotNegative('depth', depth);
  const limit = largestSide(texture.target) >> level;
  if (width > limit || height > limit) throw invalidValue(`the sides of level ${level} are at most ${limit}`);
  const depthLimit = texture.target === GL.TEXTURE_3D ? limit : MAX_LAYERS;
  if (depth > depthLimit) throw invalidValue(`the depth of level ${level} is at most ${depthLimit}`);
  if (texture.faces > 1 && width !== height) throw invalidValue("a cube map's faces are square");
  if (border !== 0) throw invalidValue('the border must be 0');
  if (context.version === 1 && level > 0 && !hasPowerOfTwoSides(size)) {
    throw invalidValue('in WebGL 1, the sides of a mipmap are powers of two');
  }
}

/** Whether the level can be given a new image of this format and size. */
export function checkDefinable({ texture, level }: LevelAddress, format: InternalFormat, size: Size): void {
  if (texture.immutableLevels > 0) throw invalidOperation('the texture is immutable');
  if (texture.target === GL.TEXTURE_3D && !isColor(format)) throw invalidOperation('a 3D texture cannot hold depth');
  const { blocks } = format;
  if (!blocks) return;
  const isVolume = texture.target === GL.TEXTURE_3D || texture.target === GL.TEXTURE_2D_ARRAY;
  if (isVolume && !blocks.volumeTargets.includes(texture.target)) {
    throw invalidOperation(`${texture.target === GL.TEXTURE_3D ? 'a 3D' : 'an array'} texture cannot have that format`);
  }
  if (blocks.needsWholeBlocks && ((size.width | size.height) << level) % blocks.width !== 0) {
    throw invalidOperation(`in that format, the sides of level 0 are multiples of ${blocks.width}`);
  }
}

export function defineLevel(
  { device }: Context,
  address: LevelAddress,
  format: InternalFormat,
  size: Size,
  contents?: Contents,
): ImageStore {
  const store = createStore(device, format, size, 1, contents);
  address.texture.setLevel(device, address.level, address.face, store);
  return store;
}

/** The level that a call changes a box of. */
export function levelContaining({ texture, level, face }: LevelAddress, box: Box): ImageStore {
  const { x, y, z, width, height, depth } = box;
  if (Math.min(x, y, z, width, height, depth) < 0) throw invalidValue('an offset or a side is negative');
  const store = texture.level(level, face);
  if (!store) throw invalidOperation(`level ${level} has no image yet`);
  if (x + width > store.width || y + height > store.height || z + depth > store.depth) {
    throw invalidValue('the box reaches outside the level');
  }
  return store;
}

export function wholeBox({ width, height, depth }: Size): Box {
  return { x: 0, y: 0, z: 0, width, height, depth };
}
