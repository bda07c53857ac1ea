// A texture object: its images, its parameters, and whether they add up to something that can be sampled.
import type { Device } from '../../device/index.ts';
import type { SamplerState, TextureBinding } from '../../state/draw.ts';
import { GL } from '../../state/enums.ts';
import type { Image } from '../../state/resources.ts';
import { WebGLObject } from './object.ts';

export interface TextureParameters extends SamplerState {
  baseLevel: number;
  maxLevel: number;
}

export interface TextureLevel {
  readonly internalFormat: number;
  readonly width: number;
  readonly height: number;
  /** Null when the level has no texels. */
  readonly image: Image | null;
}

export function isPowerOfTwo(side: number): boolean {
  return (side & (side - 1)) === 0;
}

/** How many levels lead from this size down to 1x1. */
export function mipmapCount(width: number, height: number): number {
  return 32 - Math.clz32(Math.max(width, height));
}

export function mipmapSide(side: number, level: number): number {
  return Math.max(side >> level, 1);
}

export class WebGLTexture extends WebGLObject {
  /** Fixed by the first binding; 0 before it. */
  target = 0;
  /** Set by `texStorage2D`; 0 for a mutable texture. */
  immutableLevels = 0;
  readonly levels: (TextureLevel | undefined)[] = [];
  readonly parameters: TextureParameters = {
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
    baseLevel: 0,
    maxLevel: 1000,
  };
  /** Undefined when a change has made it stale. */
  private cachedBinding: TextureBinding | null | undefined;

  setLevel(device: Device, index: number, level: TextureLevel | undefined): void {
    const old = this.levels[index]?.image;
    if (old) device.release(old);
    this.levels[index] = level;
    this.cachedBinding = undefined;
  }

  setParameter(name: keyof TextureParameters, value: number): void {
    this.parameters[name] = value;
    this.cachedBinding = undefined;
  }

  /** What a sampler sees; null when the texture is incomplete. */
  binding(version: 1 | 2): TextureBinding | null {
    if (this.cachedBinding === undefined) {
      const levels = this.completeLevels(version);
      this.cachedBinding = levels && { target: this.target, levels, sampler: { ...this.parameters } };
    }
    return this.cachedBinding;
  }

  /** OpenGL ES 3.0, section 3.8.13, and for WebGL 1 the rules of OpenGL ES 2.0, section 3.8.2. */
  private completeLevels(version: 1 | 2): Image[][] | null {
    const { minFilter, wrapS, wrapT } = this.parameters;
    let { baseLevel, maxLevel } = this.parameters;
    if (this.immutableLevels > 0) {
      baseLevel = Math.min(baseLevel, this.immutableLevels - 1);
      maxLevel = Math.min(Math.max(baseLevel, maxLevel), this.immutableLevels - 1);
    }
    const base = this.levels[baseLevel];
    if (!base?.image) return null;

    const mipmapped = minFilter !== GL.NEAREST && minFilter !== GL.LINEAR;
    if (version === 1 && !(isPowerOfTwo(base.width) && isPowerOfTwo(base.height))) {
      if (mipmapped || wrapS !== GL.CLAMP_TO_EDGE || wrapT !== GL.CLAMP_TO_EDGE) return null;
    }
    if (!mipmapped) return [[base.image]];
    if (maxLevel < baseLevel) return null;

    const images: Image[][] = [];
    const count = Math.min(mipmapCount(base.width, base.height), maxLevel - baseLevel + 1);
    for (let step = 0; step < count; step++) {
      const level = this.levels[baseLevel + step];
      if (!level?.image || level.image.format !== base.image.format) return null;
      if (level.width !== mipmapSide(base.width, step) || level.height !== mipmapSide(base.height, step)) return null;
      images.push([level.image]);
    }
    return images;
  }

  protected override dispose(device: Device): void {
    this.levels.forEach((_, index) => this.setLevel(device, index, undefined));
  }
}
