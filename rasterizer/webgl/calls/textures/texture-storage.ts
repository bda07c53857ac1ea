// The calls that make a whole chain of levels: `texStorage2D`, `texStorage3D` and `generateMipmap`.
import { GL } from '../../../core/formats/enums.ts';
import { int, uint } from '../../bindings/idl.ts';
import { command, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import type { Size } from '../../images/convert.ts';
import { isColor, sizedTextureFormat, type InternalFormat } from '../../images/internal-formats.ts';
import { createStore, releaseStore, type ImageStore } from '../../images/store.ts';
import { hasPowerOfTwoSides, matches } from '../../objects/texture.ts';
import { checkDefinable, checkLevelSize, defineLevel } from './texture-levels.ts';
import { boundTexture } from './textures.ts';

function texStorage(context: Context, target: number, levels: number, id: number, size: Size): void {
  const texture = boundTexture(context, target);
  const format = sizedTextureFormat(context, id);
  if (Math.min(levels, size.width, size.height, size.depth) < 1) {
    throw invalidValue('the number of levels and the sides must be above 0');
  }
  const base = { texture, level: 0, face: 0 };
  checkLevelSize(context, base, size);
  if (levels > texture.mipmapCount(size)) throw invalidOperation('that size has fewer levels');
  checkDefinable(base, format, size);

  const { device } = context;
  const { faces } = texture;
  const levelOf = (index: number): number => Math.floor(index / faces);
  const stores: ImageStore[] = [];
  try {
    while (stores.length < levels * faces) {
      stores.push(createStore(device, format, texture.mipmapSize(size, levelOf(stores.length))));
    }
  } catch (error) {
    for (const store of stores) releaseStore(device, store);
    throw error;
  }
  texture.dropLevels(device);
  stores.forEach((store, index) => texture.setLevel(device, levelOf(index), index % faces, store));
  texture.immutableLevels = levels;
}

function canGenerateMipmaps(context: Context, format: InternalFormat): boolean {
  if (!isColor(format) || !format.filterable(context)) return false;
  return format.sized ? format.renderable(context) : format.storage.encoding !== 'srgb';
}

function generateMipmap(context: Context, target: number): void {
  const texture = boundTexture(context, target);
  const base = texture.completeBase();
  if (base === null) throw invalidOperation("the base level is empty, or a cube map's faces differ");
  const { format } = base;
  if (!canGenerateMipmaps(context, format)) throw invalidOperation('mipmaps cannot be generated for that format');
  if (context.version === 1 && !hasPowerOfTwoSides(base)) {
    throw invalidOperation('in WebGL 1, the sides of a texture with mipmaps are powers of two');
  }
  for (let level = texture.baseLevel + 1; level <= texture.lastLevel(base); level++) {
    const size = texture.mipmapSize(base, level - texture.baseLevel);
    for (let face = 0; face < texture.faces; face++) {
      const old = texture.level(level, face);
      const { image } = matches(old, format, size) ? old : defineLevel(context, { texture, level, face }, format, size);
      const source = texture.level(level - 1, face)?.image;
      if (source && image) context.device.generateLevel(source, image);
    }
  }
}

export const textureStorage: Module = {
  webgl1: { calls: { generateMipmap: command([uint], generateMipmap) } },
  webgl2: {
    calls: {
      texStorage2D: command([uint, int, uint, int, int], (context, target, levels, id, width, height) => {
        checkEnum('2D texture target', target, [GL.TEXTURE_2D, GL.TEXTURE_CUBE_MAP]);
        texStorage(context, target, levels, id, { width, height, depth: 1 });
      }),
      texStorage3D: command([uint, int, uint, int, int, int], (context, target, levels, id, width, height, depth) => {
        checkEnum('3D texture target', target, [GL.TEXTURE_3D, GL.TEXTURE_2D_ARRAY]);
        texStorage(context, target, levels, id, { width, height, depth });
      }),
    },
  },
};
