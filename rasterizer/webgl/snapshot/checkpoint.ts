// A context as it stood at one moment. Taking one is cheap enough to do in every frame.
import type { ColorSpace } from '../../core/numbers/color-spaces.ts';
import type { Context } from '../context/context.ts';
import type { DrawingBuffer } from '../context/drawing-buffer.ts';
import type { WebGLBuffer } from '../objects/buffer.ts';
import type { WebGLSampler } from '../objects/sampler.ts';
import type { WebGLTexture } from '../objects/texture.ts';
import type { WordType } from '../objects/words.ts';
import { SavedObjects, type SavedRange } from './saved-objects.ts';
import { changedSettings, type SettingCall } from './settings.ts';

const FLOAT_ONE = 0x3f800000;

type Bindings = Pick<
  Context,
  'renderbuffer' | 'framebuffers' | 'backBuffer' | 'program' | 'vertexArray' | 'transformFeedback'
>;

export class Checkpoint {
  readonly objects: SavedObjects;
  /** The names of the enabled extensions, in the order in which they were enabled. */
  readonly extensions: string[];
  readonly settings: SettingCall[];
  readonly bindings: Bindings;
  readonly buffers: [target: number, buffer: WebGLBuffer | null][];
  readonly uniformBuffers: SavedRange[];
  readonly textures: [unit: number, target: number, texture: WebGLTexture][] = [];
  readonly samplers: [unit: number, sampler: WebGLSampler][] = [];
  /** Those that are not (0, 0, 0, 1). */
  readonly currentAttributes: { index: number; base: WordType; values: ArrayLike<number> }[] = [];
  drawingBuffer!: DrawingBuffer;
  readonly colorSpace: ColorSpace;

  constructor(readonly context: Context) {
    const objects = (this.objects = new SavedObjects(context));
    const { renderbuffer, framebuffers, backBuffer, program, vertexArray, transformFeedback } = context;
    this.extensions = [...context.extensions.keys()];
    this.colorSpace = context.settings.colorSpace ?? 'srgb';
    this.settings = changedSettings(context);
    this.bindings = {
      ...{ renderbuffer, program, vertexArray, transformFeedback },
      framebuffers: { ...framebuffers },
      backBuffer: { ...backBuffer },
    };
    this.buffers = [...context.buffers];
    this.uniformBuffers = objects.saveRanges(context.uniformBuffers);
    context.textureUnits.forEach((bound, unit) => {
      for (const [target, texture] of bound) this.textures.push([unit, target, texture]);
    });
    context.samplers.forEach((sampler, unit) => sampler !== null && this.samplers.push([unit, sampler]));
    context.currentAttributes.forEach((current, index) => {
      const { base, uint } = current;
      if (base === 'float' && (uint[0] | uint[1] | uint[2]) === 0 && uint[3] === FLOAT_ONE) return;
      this.currentAttributes.push({ index, base, values: current.as(base).slice() });
    });
    for (const object of [
      // A call can bind the two default objects without naming them.
      ...[context.defaultVertexArray, context.defaultTransformFeedback, vertexArray, transformFeedback],
      ...[program, renderbuffer, framebuffers.draw, framebuffers.read],
      ...context.activeFeedbacks,
      ...context.activeQueries.values(),
      ...context.buffers.values(),
      ...this.textures.map(([, , texture]) => texture),
      ...this.samplers.map(([, sampler]) => sampler),
    ]) {
      objects.reach(object);
    }
    this.keepDrawingBuffer(false);
  }

  get isDrawingBufferUsed(): boolean {
    const { color, depthStencil } = this.drawingBuffer;
    return [color, depthStencil].some((image) => this.objects.contents.isUsed(image));
  }

  /** Takes the context's present drawing buffer for the one that it had at that moment. */
  keepDrawingBuffer(isNew: boolean): void {
    const { color, depthStencil } = (this.drawingBuffer = this.context.drawingBuffer);
    for (const image of [color, depthStencil]) this.objects.contents.keep(image, isNew);
  }
}
