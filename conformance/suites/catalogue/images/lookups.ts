// The drawings that the groups of texture cases share.

import { bindImage, type Image, type Settings, showing } from '../../kit/images.ts';
import { type Entry, sized } from '../case.ts';

/** Noise does not compress, so these cases are small. */
export const SIDE = 32;

export const LINEAR: Settings = { MIN_FILTER: 'LINEAR', MAG_FILTER: 'LINEAR' };
export const TRILINEAR: Settings = { ...LINEAR, MIN_FILTER: 'LINEAR_MIPMAP_LINEAR' };

/** A lookup over the whole window, with `vUv` from 0 to 1. */
export function flat(image: Image, lookup: string): Entry {
  return sized(SIDE, SIDE, ({ gl, fill }) => {
    bindImage(gl, image);
    fill(showing(image, lookup));
  });
}

/** A lookup over a floor, whose near end is magnified and whose far end is minified. */
export function floor(image: Image, lookup = 'texture(image, vUv)'): Entry {
  return sized(SIDE, SIDE, ({ gl, draw }) => {
    bindImage(gl, image);
    const vertices = '0,0,0.1,1 32,1,0.1,1 5,31,0.9,9 28,32,0.9,9';
    draw('TRIANGLE_STRIP', vertices, { uv: '-0.1,0 0.8,0.1 -1,5 2,5.2', ...showing(image, lookup) });
  });
}

/** Each level of a mipmap in a column of its own. `place` is the texel's coordinates, from `ivec2 at` and `level`. */
export function levelsOf(image: Image, place = 'at'): Entry {
  const level = 'int(gl_FragCoord.x) / 8';
  const at = `ivec2(gl_FragCoord.xy) % textureSize(image, 1 + ${level}).xy`;
  const texel = place.replaceAll('at', `(${at})`).replaceAll('level', `1 + ${level}`);
  return flat({ ...image, set: { MIN_FILTER: 'NEAREST_MIPMAP_NEAREST' } }, `texelFetch(image, ${texel}, 1 + ${level})`);
}
