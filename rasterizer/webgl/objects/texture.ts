// A texture object: its images, its parameters, and whether they add up to something that can be sampled.
import type { SamplerState, TextureBinding } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import { type PixelFormat, sampledFormat } from '../../core/formats/formats.ts';
import type { Image } from '../../core/layouts/resources.ts';
import type { Device } from '../../device/index.ts';
import type { Size } from '../images/convert.ts';
import type { Features, InternalFormat } from '../images/internal-formats.ts';
import { releaseStore, type ImageStore } from '../images/store.ts';
import { StorageObject } from './object.ts';
import { INITIAL_SAMPLER } from './sampler.ts';

export interface TextureParameters extends SamplerState {
  baseLevel: number;
  maxLevel: number;
  /** `DEPTH_COMPONENT` or `STENCIL_INDEX_WEBGL`: which of the two is sampled, in a texture that has both. */
  depthStencilMode: number;
}

const CUBE_FACES = 6;

export function hasPowerOfTwoSides({ width, height }: Size): boolean {
  return (width & (width - 1)) === 0 && (height & (height - 1)) === 0;
}

export function usesMipmaps({ minFilter }: SamplerState): boolean {
  return minFilter !== GL.NEAREST && minFilter !== GL.LINEAR;
}

export function canSample(
  features: Features,
  format: InternalFormat,
  sampler: SamplerState,
  readsStencil: boolean,
): boolean {
  const { minFilter, magFilter, compareMode } = sampler;
  if (magFilter === GL.NEAREST && (minFilter === GL.NEAREST || minFilter === GL.NEAREST_MIPMAP_NEAREST)) return true;
  if (readsStencil) return false;
  return format.sized && format.storage.depth ? compareMode !== GL.NONE : format.filterable(features);
}

/** Whether `store` has this size and, in effect, this format. */
export function matches(store: ImageStore | undefined, format: InternalFormat, size: Size): store is ImageStore {
  if (!store || store.width !== size.width || store.height !== size.height || store.depth !== size.depth) return false;
  const own = store.format;
  return own.storage === format.storage && own.format === format.format && own.blocks === format.blocks;
}

export class WebGLTexture extends StorageObject {
  /** Fixed by the first binding; 0 before it. */
  target = 0;
  /** Set by `texStorage2D` and `texStorage3D`; 0 for a mutable texture. */
  immutableLevels = 0;
  readonly parameters: TextureParameters = {
    ...INITIAL_SAMPLER,
    baseLevel: 0,
    maxLevel: 1000,
    depthStencilMode: GL.DEPTH_COMPONENT,
  };
  /** Grows with each change that can affect a sampler or a framebuffer. */
  revision = 0;
  /** By level, then by face. */
  private readonly stores = new Map<number, ImageStore>();
  /** The last complete binding, and what it was made from. */
  private cached: { binding: TextureBinding; sampler: SamplerState; revision: number } | undefined;

  get faces(): number {
    return this.target === GL.TEXTURE_CUBE_MAP ? CUBE_FACES : 1;
  }

  /** An immutable texture holds its base level to the levels that it has. */
  get baseLevel(): number {
    const { baseLevel } = this.parameters;
    return this.immutableLevels > 0 ? Math.min(baseLevel, this.immutableLevels - 1) : baseLevel;
  }

  level(level: number, face = 0): ImageStore | undefined {
    return this.stores.get(level * CUBE_FACES + face);
  }

  /** By level, then by face. */
  definedLevels(): { level: number; face: number; store: ImageStore }[] {
    const keys = [...this.stores.keys()].sort((a, b) => a - b);
    return keys.map((key) => ({
      level: Math.floor(key / CUBE_FACES),
      face: key % CUBE_FACES,
      store: this.stores.get(key)!,
    }));
  }

  setLevel(device: Device, level: number, face: number, store: ImageStore): void {
    releaseStore(device, this.level(level, face));
    if (store.image !== null) device.setOwner(store.image, this);
    this.stores.set(level * CUBE_FACES + face, store);
    this.revision++;
  }

  dropLevels(device: Device): void {
    for (const store of this.stores.values()) releaseStore(device, store);
    this.stores.clear();
    this.revision++;
  }

  setParameter(name: keyof TextureParameters, value: number): void {
    if (this.parameters[name] === value) return;
    this.parameters[name] = value;
    this.revision++;
  }

  /** How many levels lead from this size down to one texel. An array's layers do not shrink. */
  mipmapCount({ width, height, depth }: Size): number {
    return 32 - Math.clz32(Math.max(width, height, this.target === GL.TEXTURE_3D ? depth : 1));
  }

  mipmapSize({ width, height, depth }: Size, steps: number): Size {
    const shrink = (side: number): number => Math.max(side >> steps, 1);
    return {
      width: shrink(width),
      height: shrink(height),
      depth: this.target === GL.TEXTURE_3D ? shrink(depth) : depth,
    };
  }

  /** The last level of the chain that starts with `base`: q in OpenGL ES 3.0, section 3.8.10.4. */
  lastLevel(base: Size): number {
    const { baseLevel, immutableLevels } = this;
    let { maxLevel } = this.parameters;
    if (immutableLevels > 0) maxLevel = Math.min(Math.max(baseLevel, maxLevel), immutableLevels - 1);
    return Math.min(baseLevel + this.mipmapCount(base) - 1, maxLevel);
  }

  /** The base level, if it has texels and a cube map's faces all agree. */
  completeBase(): ImageStore | null {
    const base = this.level(this.baseLevel);
    return base && this.imagesOfLevel(base, 0) ? base : null;
  }

  /** Whether a framebuffer can be complete with this level attached (OpenGL ES 3.0, section 4.4.4.1). */
  canDrawTo(level: number): boolean {
    if (this.immutableLevels > 0) return true;
    const base = this.completeBase();
    if (base === null || level < this.baseLevel || level > this.lastLevel(base)) return false;
    return level === this.baseLevel || this.mipmaps(base) !== null;
  }

  /** What a sampler sees; null when the texture is incomplete. */
  binding(features: Features, sampler: SamplerState = this.parameters): TextureBinding | null {
    const { cached, revision, target } = this;
    if (cached?.revision === revision && cached.sampler === sampler) return cached.binding;
    const levels = this.completeLevels(features, sampler);
    if (levels === null) return null;
    const readsStencil = this.readsStencil(levels[0][0].format);
    const binding = { target, levels, sampler: { ...sampler }, legacy: features.version === 1, readsStencil };
    this.cached = { binding, sampler, revision };
    return binding;
  }

  /** Undefined while the base level has no image. */
  formatForSamplers(): PixelFormat | undefined {
    const storage = this.level(this.baseLevel)?.format.storage;
    return storage && sampledFormat(storage, this.readsStencil(storage));
  }

  readsStencil({ stencil }: PixelFormat): boolean {
    return stencil !== undefined && this.parameters.depthStencilMode !== GL.DEPTH_COMPONENT;
  }

  /** The faces of the level `steps` above the base, if all have the size and the format that it implies. */
  private imagesOfLevel(base: ImageStore, steps: number): Image[] | null {
    const size = this.mipmapSize(base, steps);
    const images: Image[] = [];
    for (let face = 0; face < this.faces; face++) {
      const store = this.level(this.baseLevel + steps, face);
      if (!matches(store, base.format, size) || store.image === null) return null;
      images.push(store.image);
    }
    return images;
  }

  private mipmaps(base: ImageStore): Image[][] | null {
    const length = this.lastLevel(base) - this.baseLevel + 1;
    const levels = Array.from({ length }, (_, steps) => this.imagesOfLevel(base, steps));
    return length > 0 && levels.every((images) => images !== null) ? levels : null;
  }

  /** OpenGL ES 3.0, section 3.8.13, and for WebGL 1 the rules of OpenGL ES 2.0, section 3.8.2. */
  private completeLevels(features: Features, sampler: SamplerState): Image[][] | null {
    const base = this.level(this.baseLevel);
    if (!base || !canSample(features, base.format, sampler, this.readsStencil(base.format.storage))) return null;
    if (features.version === 1 && !hasPowerOfTwoSides(base)) {
      if (usesMipmaps(sampler) || sampler.wrapS !== GL.CLAMP_TO_EDGE || sampler.wrapT !== GL.CLAMP_TO_EDGE) return null;
    }
    // Whatever the filter, `texelFetch` and `textureSize` see all the mipmaps of a texture that has them.
    const mipmaps = this.mipmaps(base);
    if (mipmaps !== null || usesMipmaps(sampler)) return mipmaps;
    const images = this.imagesOfLevel(base, 0);
    return images && [images];
  }

  protected override dispose(device: Device): void {
    this.dropLevels(device);
  }
}
