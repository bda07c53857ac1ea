// A framebuffer object: its attachments, and whether they add up to something that can be drawn to and read.
import type { Attachment, RenderTarget } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import type { Device } from '../../device/index.ts';
import { GlError } from '../context/errors.ts';
import { MULTIVIEW } from '../images/enums.ts';
import { isColor, type Features } from '../images/internal-formats.ts';
import type { ImageStore } from '../images/store.ts';
import { WebGLObject } from './object.ts';
import { WebGLRenderbuffer } from './renderbuffer.ts';
import type { WebGLTexture } from './texture.ts';

export interface Attached {
  readonly object: WebGLTexture | WebGLRenderbuffer;
  readonly level: number;
  /** Of a cube map, from 0. */
  readonly face: number;
  /** Of a 3D or array texture. */
  readonly layer: number;
  /** OVR_multiview2: how many layers are attached, from `layer` on. Absent unless that extension attached them. */
  readonly views?: number;
}

export function storeOf({ object, level, face }: Attached): ImageStore | undefined {
  return object instanceof WebGLRenderbuffer ? object.store : object.level(level, face);
}

/** WebGL 1 wants a format with exactly the aspects that the attachment point names. */
function fitsPoint(features: Features, point: number, { format }: ImageStore): boolean {
  const { depth, stencil } = format.storage;
  if (point === GL.DEPTH_STENCIL_ATTACHMENT) return depth !== undefined && stencil !== undefined;
  if (point === GL.DEPTH_ATTACHMENT) return depth !== undefined && (features.version === 2 || stencil === undefined);
  if (point === GL.STENCIL_ATTACHMENT) return stencil !== undefined && (features.version === 2 || depth === undefined);
  return isColor(format);
}

/** The image of an attachment that is complete (OpenGL ES 3.0, section 4.4.4.1). */
function completeImage(features: Features, point: number, attached: Attached): Attachment | null {
  const { object, level, layer, views = 1 } = attached;
  const store = storeOf(attached);
  if (!store?.image || layer + views > store.depth) return null;
  if (!store.format.renderable(features) || !fitsPoint(features, point, store)) return null;
  return object instanceof WebGLRenderbuffer || object.canDrawTo(level) ? { image: store.image, layer } : null;
}

export function isSameImage(first: Attachment, second: Attachment): boolean {
  return first.image === second.image && first.layer === second.layer;
}

/** A framebuffer's target is that of its first view. Each later view has the next layer of every attachment. */
export function targetOfView(target: RenderTarget, view: number): RenderTarget {
  if (view === 0) return target;
  const shift = (attachment: Attachment | null): Attachment | null =>
    attachment && { image: attachment.image, layer: attachment.layer + view };
  return { ...target, colors: target.colors.map(shift), depth: shift(target.depth), stencil: shift(target.stencil) };
}

const REASONS = {
  FRAMEBUFFER_INCOMPLETE_ATTACHMENT: 'an attachment has no image, or one that cannot be drawn to there',
  FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT: 'nothing is attached',
  FRAMEBUFFER_INCOMPLETE_DIMENSIONS: 'its images differ in size',
  FRAMEBUFFER_INCOMPLETE_MULTISAMPLE: 'its images differ in their number of samples',
  FRAMEBUFFER_INCOMPLETE_VIEW_TARGETS_OVR: 'its attachments differ in their views',
  FRAMEBUFFER_UNSUPPORTED: 'depth and stencil are two images, or one image is two colour attachments',
};

type Incompleteness = keyof typeof REASONS;

export class WebGLFramebuffer extends WebGLObject {
  everBound = false;
  readBuffer: number = GL.COLOR_ATTACHMENT0;
  /** By attachment point. Only WebGL 1 has DEPTH_STENCIL_ATTACHMENT as a point of its own. */
  readonly attachments = new Map<number, Attached>();
  /** Of a complete framebuffer: how many views it has, and whether OVR_multiview2 attached them, even if only one. */
  viewCount = 1;
  isMultiview = false;
  private selectedBuffers: readonly number[] = [GL.COLOR_ATTACHMENT0];
  private objects: Attached['object'][] = [];
  /** Kept while the framebuffer is complete and its objects' revisions have this sum. */
  private cached: { target: RenderTarget; revision: number } | undefined;

  get drawBuffers(): readonly number[] {
    return this.selectedBuffers;
  }

  set drawBuffers(buffers: readonly number[]) {
    this.selectedBuffers = buffers;
    this.cached = undefined;
  }

  attach(device: Device, point: number, attached: Attached | null): void {
    attached?.object.retain();
    this.attachments.get(point)?.object.release(device);
    if (attached) this.attachments.set(point, attached);
    else this.attachments.delete(point);
    this.objects = Array.from(this.attachments.values(), ({ object }) => object);
    const views = this.attachments.values().next().value?.views;
    this.viewCount = views ?? 1;
    this.isMultiview = views !== undefined;
    this.cached = undefined;
  }

  detach(device: Device, object: WebGLObject): void {
    for (const [point, attached] of this.attachments) if (attached.object === object) this.attach(device, point, null);
  }

  has(object: Attached['object']): boolean {
    return this.objects.includes(object);
  }

  status(features: Features): number {
    const result = this.resolve(features);
    if (typeof result !== 'string') return GL.FRAMEBUFFER_COMPLETE;
    return result === 'FRAMEBUFFER_INCOMPLETE_VIEW_TARGETS_OVR' ? MULTIVIEW[result] : GL[result];
  }

  /** Where draws go. It throws if the framebuffer is incomplete. */
  target(features: Features): RenderTarget {
    const result = this.resolve(features);
    if (typeof result !== 'string') return result;
    throw new GlError('INVALID_FRAMEBUFFER_OPERATION', `the framebuffer is incomplete: ${REASONS[result]}`);
  }

  /** The same for reading, which cannot choose among several views. */
  readTarget(features: Features): RenderTarget {
    const target = this.target(features);
    if (this.viewCount === 1) return target;
    throw new GlError(
      'INVALID_FRAMEBUFFER_OPERATION',
      'several views cannot be read; attach one with framebufferTextureLayer',
    );
  }

  private resolve(features: Features): RenderTarget | Incompleteness {
    let revision = 0;
    for (let index = 0; index < this.objects.length; index++) revision += this.objects[index].revision;
    if (this.cached?.revision === revision) return this.cached.target;
    const target = this.assemble(features);
    if (typeof target !== 'string') this.cached = { target, revision };
    return target;
  }

  /** OpenGL ES 3.0, section 4.4.4.2, and WebGL's "Framebuffer Object Attachments". */
  private assemble(features: Features): RenderTarget | Incompleteness {
    const images = new Map<number, Attachment>();
    for (const [point, attached] of this.attachments) {
      const image = completeImage(features, point, attached);
      if (image === null) return 'FRAMEBUFFER_INCOMPLETE_ATTACHMENT';
      images.set(point, image);
    }
    const all = [...images.values()];
    if (all.length === 0) return 'FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT';
    const { width, height, samples } = all[0].image;
    if (all.some(({ image }) => image.width !== width || image.height !== height)) {
      return 'FRAMEBUFFER_INCOMPLETE_DIMENSIONS';
    }
    if (all.some(({ image }) => image.samples !== samples)) return 'FRAMEBUFFER_INCOMPLETE_MULTISAMPLE';
    const [first, ...rest] = this.attachments.values();
    if (rest.some(({ views, layer }) => views !== first.views || (views !== undefined && layer !== first.layer))) {
      return 'FRAMEBUFFER_INCOMPLETE_VIEW_TARGETS_OVR';
    }

    const colors = all.filter(({ image }) => image.format.channels.length > 0);
    const others = all.filter((attachment) => !colors.includes(attachment));
    const shared = colors.some((color, index) => colors.slice(0, index).some((other) => isSameImage(color, other)));
    const split = others.length > 1 && (features.version === 1 || !isSameImage(others[0], others[1]));
    if (shared || split) return 'FRAMEBUFFER_UNSUPPORTED';

    const both = images.get(GL.DEPTH_STENCIL_ATTACHMENT) ?? null;
    return {
      width,
      height,
      samples,
      colors: this.selectedBuffers.map((point) => images.get(point) ?? null),
      depth: images.get(GL.DEPTH_ATTACHMENT) ?? both,
      stencil: images.get(GL.STENCIL_ATTACHMENT) ?? both,
    };
  }

  protected override dispose(device: Device): void {
    for (const point of this.attachments.keys()) this.attach(device, point, null);
  }
}
