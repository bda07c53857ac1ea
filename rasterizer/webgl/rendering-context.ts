// WebGL's two context classes, composed from the modules. To add a part of WebGL, add its module to the list.
import { WEBGL1_ENUMS, GL } from '../state/enums.ts';
import { buffers } from './calls/buffers.ts';
import { capabilities } from './calls/capabilities.ts';
import { clears } from './calls/clear.ts';
import { draws } from './calls/draw.ts';
import { fragmentState } from './calls/fragment-state.ts';
import { framebuffers } from './calls/framebuffers.ts';
import { implementation } from './calls/implementation.ts';
import { indexedBuffers } from './calls/indexed-buffers.ts';
import { pixelStore } from './calls/pixel-store.ts';
import { programInterface } from './calls/program-interface.ts';
import { programs } from './calls/programs.ts';
import { queries } from './calls/queries.ts';
import { rasterState } from './calls/raster-state.ts';
import { readback } from './calls/read-pixels.ts';
import { shaders } from './calls/shaders.ts';
import { syncs } from './calls/sync.ts';
import { textureImages } from './calls/texture-images.ts';
import { textures } from './calls/textures.ts';
import { transformFeedbacks } from './calls/transform-feedback.ts';
import { uniforms } from './calls/uniforms.ts';
import { vertexArrays } from './calls/vertex-arrays.ts';
import { vertexAttributes } from './calls/vertex-attributes.ts';
import { CONTEXT, type Context, type Facade } from './context.ts';
import { invalidEnum } from './errors.ts';
import { extensions } from './extensions/index.ts';
import { uint } from './idl.ts';
import { defineEnums, defineMethods } from './methods.ts';
import { getter, type Feature, type Module } from './module.ts';
import { missingCalls } from './not-built.ts';

const MODULES: readonly Module[] = [
  ...[implementation, extensions, capabilities, rasterState, fragmentState],
  ...[buffers, indexedBuffers, vertexArrays, vertexAttributes, transformFeedbacks],
  ...[shaders, programs, programInterface, uniforms],
  ...[textures, textureImages, pixelStore],
  ...[framebuffers, clears, draws, readback, queries, syncs],
  missingCalls,
];

abstract class RenderingContext implements Facade {
  [CONTEXT]: Context;

  constructor(context: Context) {
    this[CONTEXT] = context;
    context.facade = this;
  }
}

export class WebGLRenderingContext extends RenderingContext {}
export class WebGL2RenderingContext extends RenderingContext {}

const PROPERTIES: Record<string, (context: Context) => unknown> = {
  canvas: ({ settings }) => settings.canvas,
  drawingBufferWidth: ({ lost, drawingBuffer }) => (lost ? 0 : drawingBuffer.width),
  drawingBufferHeight: ({ lost, drawingBuffer }) => (lost ? 0 : drawingBuffer.height),
  drawingBufferFormat: ({ settings }) => (settings.attributes.alpha ? GL.RGBA8 : GL.RGB8),
};

const CLASSES = { 1: WebGLRenderingContext, 2: WebGL2RenderingContext };

function compose(version: 1 | 2): void {
  const { prototype } = CLASSES[version];
  const features = MODULES.flatMap(({ webgl1 = {}, webgl2 = {} }) => (version === 1 ? [webgl1] : [webgl1, webgl2]));
  const parameters: NonNullable<Feature['parameters']> = Object.assign({}, ...features.map((f) => f.parameters));
  const getParameter = getter([uint], (context, name) => {
    const read = context.extensionParameters[name] ?? (name in parameters ? parameters[name] : undefined);
    if (!read) throw invalidEnum('parameter', name);
    return read(context);
  });
  defineMethods(prototype, Object.assign({ getParameter }, ...features.map((feature) => feature.calls)));
  for (const holder of [CLASSES[version], prototype]) defineEnums(holder, version === 1 ? WEBGL1_ENUMS : GL);
  for (const [name, read] of Object.entries(PROPERTIES)) {
    Object.defineProperty(prototype, name, {
      get(this: Facade) {
        return read(this[CONTEXT]);
      },
      enumerable: true,
      configurable: true,
    });
  }
}

compose(1);
compose(2);

/** The object that users hold. */
export function createRenderingContext(context: Context): Facade {
  return new CLASSES[context.version](context);
}
