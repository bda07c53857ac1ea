// RGBA8 textures of seeded noise, in which every texel differs from its neighbours.

import type { GL } from './program.ts';
import { Random, times } from './random.ts';

export const FILTERS = ['NEAREST', 'LINEAR'] as const;
export const WRAPS = ['REPEAT', 'CLAMP_TO_EDGE', 'MIRRORED_REPEAT'] as const;

export interface Texture {
  width: number;
  height: number;
  seed?: number;
  filter?: (typeof FILTERS)[number];
  /** The filter for minification, where it is not `filter`. */
  minFilter?: (typeof FILTERS)[number];
  wrapS?: (typeof WRAPS)[number];
  wrapT?: (typeof WRAPS)[number];
}

export function noiseBytes(count: number, seed: number): Uint8Array {
  const random = new Random(seed);
  return new Uint8Array(times(count, () => random.integer(0, 255)));
}

/** Makes the texture and leaves it bound to the active unit. */
export function bindNoise(gl: GL, texture: Texture): WebGLTexture {
  const { width, height, seed = 1, filter = 'NEAREST', minFilter = filter, wrapS = 'REPEAT', wrapT = wrapS } = texture;
  const handle = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, handle);
  const texels = noiseBytes(width * height * 4, seed);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl[filter]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl[minFilter]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl[wrapS]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl[wrapT]);
  return handle;
}
