// The objects of a frame, as they stood at its start.
//
// A call can change only what is bound, what it names, and what those refer to. So an object is saved when it first
// comes within reach, which is before anything can have changed it. The objects that a frame never reaches are not part
// of it, whether the program still holds them or not.
import type { DeferringDevice } from '../../device/deferral/deferring-device.ts';
import { counterOf } from '../calls/drawing/queries.ts';
import type { Context } from '../context/context.ts';
import type { ImageStore } from '../images/store.ts';
import { WebGLBuffer } from '../objects/buffer.ts';
import { WebGLFramebuffer } from '../objects/framebuffer.ts';
import type { IndexedBinding, IndexedBindings } from '../objects/indexed-bindings.ts';
import type { WebGLObject } from '../objects/object.ts';
import { WebGLProgram, WebGLUniformLocation } from '../objects/program.ts';
import { WebGLQuery } from '../objects/query.ts';
import { WebGLRenderbuffer } from '../objects/renderbuffer.ts';
import { WebGLSampler } from '../objects/sampler.ts';
import { WebGLShader } from '../objects/shader.ts';
import { WebGLSync } from '../objects/sync.ts';
import { WebGLTexture } from '../objects/texture.ts';
import { WebGLTransformFeedback } from '../objects/transform-feedback.ts';
import { type AttributeArray, WebGLVertexArrayObject } from '../objects/vertex-array.ts';
import { GL } from '../../core/formats/enums.ts';
import { StartContents } from './contents.ts';

/** Copies of some of an object's fields. The object itself stands for its handle. */
type Saved<Live extends WebGLObject, Fields extends keyof Live> = Pick<Live, Fields | 'deleted'> & { object: Live };

export interface SavedLevel {
  level: number;
  face: number;
  store: ImageStore;
  /** Of a compressed format, unless nothing was uploaded. */
  blocks: Uint8Array | undefined;
}

export type SavedRange = Pick<IndexedBinding, 'buffer' | 'offset' | 'size'> & { index: number };

export type SavedBuffer = Saved<WebGLBuffer, 'content' | 'usage' | 'size' | 'resource'>;
export type SavedTexture = Saved<WebGLTexture, 'target' | 'immutableLevels' | 'parameters'> & { levels: SavedLevel[] };
export type SavedRenderbuffer = Saved<WebGLRenderbuffer, 'everBound' | 'store'>;
export type SavedSampler = Saved<WebGLSampler, 'parameters'>;
export type SavedFramebuffer = Saved<WebGLFramebuffer, 'everBound' | 'attachments' | 'drawBuffers' | 'readBuffer'>;
export type SavedShader = Saved<WebGLShader, 'source' | 'compiledFrom' | 'isDestroyed'>;
export type SavedFeedback = Saved<WebGLTransformFeedback, 'everBound' | 'capture'> & { ranges: SavedRange[] };

export interface SavedProgram extends Saved<WebGLProgram, 'linkedFrom' | 'executable' | 'transformFeedback'> {
  shaders: WebGLShader[];
  attributeBindings: [name: string, location: number][];
  values: Uint32Array | undefined;
  blockBindings: number[] | undefined;
}

export interface SavedVertexArray extends Saved<WebGLVertexArrayObject, 'everBound' | 'indexBuffer'> {
  /** Those that are not as in a new array. */
  attributes: (Omit<AttributeArray, 'buffer' | 'base' | 'bytes' | 'stride' | 'constant'> & { index: number })[];
}

export interface SavedQuery extends Saved<WebGLQuery, 'target' | 'result'> {
  /** What it has counted so far, if it is active. */
  count: number | undefined;
}

function isUntouched({ enabled, source, divisor, size, type, normalized, declaredStride }: AttributeArray): boolean {
  return (
    !enabled && source === null && divisor + declaredStride === 0 && size === 4 && type === GL.FLOAT && !normalized
  );
}

export class SavedObjects {
  readonly contents: StartContents;
  readonly buffers: SavedBuffer[] = [];
  readonly textures: SavedTexture[] = [];
  readonly renderbuffers: SavedRenderbuffer[] = [];
  readonly samplers: SavedSampler[] = [];
  readonly framebuffers: SavedFramebuffer[] = [];
  readonly shaders: SavedShader[] = [];
  readonly programs: SavedProgram[] = [];
  readonly locations: WebGLUniformLocation[] = [];
  readonly vertexArrays: SavedVertexArray[] = [];
  readonly feedbacks: SavedFeedback[] = [];
  readonly queries: SavedQuery[] = [];
  readonly syncs: Saved<WebGLSync, never>[] = [];
  readonly #known = new Set<object>();

  constructor(private readonly context: Context) {
    this.contents = new StartContents(context.device as DeferringDevice);
  }

  /** The frame has made this object itself. */
  noteMade(object: object): void {
    this.#known.add(object);
  }

  /** Saves the object and those that it refers to, unless that has been done. */
  reach(object: object | null): void {
    if (object === null || this.#known.has(object)) return;
    this.#known.add(object);
    if (object instanceof WebGLUniformLocation) this.locations.push(object);
    else if (object instanceof WebGLBuffer) this.#saveBuffer(object);
    else if (object instanceof WebGLVertexArrayObject) this.#saveVertexArray(object);
    else if (object instanceof WebGLTexture) this.#saveTexture(object);
    else if (object instanceof WebGLProgram) this.#saveProgram(object);
    else if (object instanceof WebGLShader) this.#saveShader(object);
    else if (object instanceof WebGLFramebuffer) this.#saveFramebuffer(object);
    else if (object instanceof WebGLRenderbuffer) this.#saveRenderbuffer(object);
    else if (object instanceof WebGLTransformFeedback) this.#saveFeedback(object);
    else if (object instanceof WebGLQuery) this.#saveQuery(object);
    else if (object instanceof WebGLSync) this.syncs.push({ object, deleted: object.deleted });
    else if (object instanceof WebGLSampler) {
      this.samplers.push({ object, deleted: object.deleted, parameters: object.parameters });
    } else throw new Error(`A frame capture cannot save a ${object.constructor.name}.`);
  }

  saveRanges({ points }: IndexedBindings): SavedRange[] {
    const ranges: SavedRange[] = [];
    points.forEach(({ buffer, offset, size }, index) => {
      this.reach(buffer);
      if (buffer !== null) ranges.push({ index, buffer, offset, size });
    });
    return ranges;
  }

  #saveBuffer(object: WebGLBuffer): void {
    const { deleted, content, usage, size, resource } = object;
    this.contents.keep(resource);
    this.buffers.push({ object, deleted, content, usage, size, resource });
  }

  #saveVertexArray(object: WebGLVertexArrayObject): void {
    const { deleted, everBound, indexBuffer } = object;
    const attributes: SavedVertexArray['attributes'] = [];
    for (let index = 0; index < object.attributes.length; index++) {
      if (isUntouched(object.attributes[index])) continue;
      // Field by field, which is several times quicker than a spread.
      const { enabled, source, size, type, normalized, integer, declaredStride, offset, divisor } =
        object.attributes[index];
      this.reach(source);
      attributes.push({ index, enabled, source, size, type, normalized, integer, declaredStride, offset, divisor });
    }
    this.reach(indexBuffer);
    this.vertexArrays.push({ object, deleted, everBound, indexBuffer, attributes });
  }

  #saveTexture(object: WebGLTexture): void {
    const { deleted, target, immutableLevels } = object;
    const levels = object.definedLevels().map(({ level, face, store }): SavedLevel => {
      if (store.format.blocks === undefined) this.contents.keep(store.image);
      return { level, face, store, blocks: store.blocks?.share() };
    });
    this.textures.push({ object, deleted, target, immutableLevels, parameters: { ...object.parameters }, levels });
  }

  #saveRenderbuffer(object: WebGLRenderbuffer): void {
    const { deleted, everBound, store } = object;
    this.contents.keep(store?.image);
    this.renderbuffers.push({ object, deleted, everBound, store });
  }

  #saveFramebuffer(object: WebGLFramebuffer): void {
    const { deleted, everBound, drawBuffers, readBuffer } = object;
    const attachments = new Map(object.attachments);
    for (const attached of attachments.values()) this.reach(attached.object);
    this.framebuffers.push({ object, deleted, everBound, attachments, drawBuffers, readBuffer });
  }

  #saveShader(object: WebGLShader): void {
    const { deleted, isDestroyed, source, compiledFrom } = object;
    this.shaders.push({ object, deleted, isDestroyed, source, compiledFrom });
  }

  #saveProgram(object: WebGLProgram): void {
    const { deleted, linkedFrom, executable, transformFeedback } = object;
    const shaders = [...object.shaders.values()];
    for (const shader of shaders) this.reach(shader);
    this.programs.push({
      object,
      deleted,
      linkedFrom,
      executable,
      transformFeedback,
      shaders,
      attributeBindings: [...object.attributeBindings],
      values: executable?.values.uint.slice(),
      blockBindings: executable?.blockBindings.slice(),
    });
  }

  #saveFeedback(object: WebGLTransformFeedback): void {
    const { deleted, everBound, capture } = object;
    this.reach(capture?.program ?? null);
    const ranges = this.saveRanges(object.bindings);
    this.feedbacks.push({ object, deleted, everBound, capture: capture && { ...capture }, ranges });
  }

  #saveQuery(object: WebGLQuery): void {
    const { deleted, target, result, start } = object;
    const isActive = [...this.context.activeQueries.values()].includes(object);
    const count = isActive ? counterOf(this.context, target)() - start : undefined;
    this.queries.push({ object, deleted, target, result, count });
  }
}
