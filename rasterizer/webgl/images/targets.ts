// The targets that name a texture's images, and how large those can be.
import { GL } from '../../core/formats/enums.ts';
import { MAX_IMAGE_SIZE } from '../../core/layouts/limits.ts';
import { invalidEnum, invalidValue } from '../context/errors.ts';
import { MAX_3D_SIZE } from '../context/limits.ts';

/** For the target of a 2D image: the target that its texture is bound to, and which face of that it is. */
export function faceOfTarget(target: number): { binding: number; face: number } {
  if (target === GL.TEXTURE_2D) return { binding: target, face: 0 };
  if (target < GL.TEXTURE_CUBE_MAP_POSITIVE_X || target > GL.TEXTURE_CUBE_MAP_NEGATIVE_Z) {
    throw invalidEnum('2D image target', target);
  }
  return { binding: GL.TEXTURE_CUBE_MAP, face: target - GL.TEXTURE_CUBE_MAP_POSITIVE_X };
}

export function largestSide(binding: number): number {
  return binding === GL.TEXTURE_3D ? MAX_3D_SIZE : MAX_IMAGE_SIZE;
}

export function checkLevel(binding: number, level: number): void {
  const last = 31 - Math.clz32(largestSide(binding));
  if (level < 0 || level > last) throw invalidValue(`levels go from 0 to ${last}`);
}
