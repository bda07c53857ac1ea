// A sampler object: sampling parameters that replace those of a unit's texture.
import type { SamplerState } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import { WebGLObject } from './object.ts';

export const INITIAL_SAMPLER: Readonly<SamplerState> = {
  minFilter: GL.NEAREST_MIPMAP_LINEAR,
  magFilter: GL.LINEAR,
  wrapS: GL.REPEAT,
  wrapT: GL.REPEAT,
  wrapR: GL.REPEAT,
  minLod: -1000,
  maxLod: 1000,
  compareMode: GL.NONE,
  compareFunc: GL.LEQUAL,
  maxAnisotropy: 1,
};

export class WebGLSampler extends WebGLObject {
  /** Replaced, never changed, so that a texture can tell when what it worked out for it is stale. */
  parameters = INITIAL_SAMPLER;
}
