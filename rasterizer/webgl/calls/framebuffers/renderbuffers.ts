// Renderbuffer objects: binding them, giving them storage, and what they report.
import { GL } from '../../../core/formats/enums.ts';
import { isInteger } from '../../../core/formats/formats.ts';
import { MAX_IMAGE_SIZE, MAX_SAMPLES } from '../../../core/layouts/limits.ts';
import { instance, int, nullable, uint } from '../../bindings/idl.ts';
import { command, creator, getter, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import {
  checkEnum,
  checkNotNegative,
  checkSize,
  invalidEnum,
  invalidOperation,
  invalidValue,
} from '../../context/errors.ts';
import { renderbufferFormat, type InternalFormat } from '../../images/internal-formats.ts';
import { createStore } from '../../images/store.ts';
import { checkUsable, isDeletable, isLive } from '../../objects/object.ts';
import { WebGLRenderbuffer } from '../../objects/renderbuffer.ts';
import { bitsOf } from './framebuffer-queries.ts';
import { detachFromBoundFramebuffers } from './framebuffers.ts';

const renderbufferOrNull = nullable(instance(WebGLRenderbuffer));

function checkTarget(target: number): void {
  checkEnum('renderbuffer target', target, [GL.RENDERBUFFER]);
}

function boundRenderbuffer({ renderbuffer }: Context, target: number): WebGLRenderbuffer {
  checkTarget(target);
  if (renderbuffer === null) throw invalidOperation('no renderbuffer is bound');
  return renderbuffer;
}

/** The numbers of samples that a format can have, beside none. */
function sampleCounts({ id, storage }: InternalFormat): number[] {
  return isInteger(storage) || id === GL.DEPTH_STENCIL ? [] : [MAX_SAMPLES];
}

function storage(context: Context, target: number, samples: number, id: number, width: number, height: number): void {
  const renderbuffer = boundRenderbuffer(context, target);
  const format = renderbufferFormat(context, id);
  checkSize(width, height);
  checkNotNegative('number of samples', samples);
  if (Math.max(width, height) > MAX_IMAGE_SIZE) throw invalidValue(`the sides are at most ${MAX_IMAGE_SIZE}`);
  const granted = samples === 0 ? 1 : sampleCounts(format).find((count) => count >= samples);
  if (granted === undefined) throw invalidOperation(`that format cannot have ${samples} samples`);
  renderbuffer.setStore(context.device, createStore(context.device, format, { width, height, depth: 1 }, granted));
}

function getRenderbufferParameter(context: Context, target: number, name: number): number {
  const { store } = boundRenderbuffer(context, target);
  if (name >= GL.RENDERBUFFER_RED_SIZE && name <= GL.RENDERBUFFER_STENCIL_SIZE) {
    return bitsOf(store?.format.storage)[name - GL.RENDERBUFFER_RED_SIZE];
  }
  if (name === GL.RENDERBUFFER_WIDTH) return store?.width ?? 0;
  if (name === GL.RENDERBUFFER_HEIGHT) return store?.height ?? 0;
  if (name === GL.RENDERBUFFER_SAMPLES && context.version === 2) return store && store.samples > 1 ? store.samples : 0;
  if (name !== GL.RENDERBUFFER_INTERNAL_FORMAT) throw invalidEnum('renderbuffer parameter', name);
  const id = store?.format.id ?? GL.RGBA4;
  return id === GL.DEPTH_STENCIL && context.version === 2 ? GL.DEPTH24_STENCIL8 : id;
}

export const renderbuffers: Module = {
  webgl1: {
    calls: {
      createRenderbuffer: creator((context) => new WebGLRenderbuffer(context.owner)),
      deleteRenderbuffer: command([renderbufferOrNull], (context, renderbuffer) => {
        if (!isDeletable(context.owner, renderbuffer)) return;
        if (context.renderbuffer === renderbuffer) context.renderbuffer = null;
        detachFromBoundFramebuffers(context, renderbuffer);
        renderbuffer.markDeleted(context.device);
      }),
      isRenderbuffer: getter(
        [renderbufferOrNull],
        ({ owner }, object) => isLive(owner, object) && object.everBound,
        false,
      ),
      bindRenderbuffer: command([uint, renderbufferOrNull], (context, target, renderbuffer) => {
        checkUsable(context.owner, renderbuffer);
        checkTarget(target);
        if (renderbuffer !== null) renderbuffer.everBound = true;
        context.renderbuffer = renderbuffer;
      }),
      renderbufferStorage: command([uint, uint, int, int], (context, target, id, width, height) =>
        storage(context, target, 0, id, width, height),
      ),
      getRenderbufferParameter: getter([uint, uint], getRenderbufferParameter),
    },
    parameters: { [GL.RENDERBUFFER_BINDING]: (context) => context.renderbuffer },
  },
  webgl2: {
    calls: {
      renderbufferStorageMultisample: command([uint, int, uint, int, int], storage),
      getInternalformatParameter: getter([uint, uint, uint], (context, target, id, name) => {
        checkTarget(target);
        const sized = id === GL.RGBA ? GL.RGBA8 : id === GL.RGB ? GL.RGB8 : id;
        const format = renderbufferFormat(context, sized);
        checkEnum('format parameter', name, [GL.SAMPLES]);
        return Int32Array.from(sampleCounts(format));
      }),
    },
  },
};
