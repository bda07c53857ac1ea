// WebGL's two context classes, composed from the modules. To add a part of WebGL, add its module to the list.
import { WEBGL1_ENUMS, GL } from '../../core/formats/enums.ts';
import { isColorSpace } from '../../core/numbers/color-spaces.ts';
import { buffers } from '../calls/buffers/buffers.ts';
import { indexedBuffers } from '../calls/buffers/indexed-buffers.ts';
import { transformFeedbacks } from '../calls/buffers/transform-feedback.ts';
import { vertexArrays } from '../calls/buffers/vertex-arrays.ts';
import { vertexAttributes } from '../calls/buffers/vertex-attributes.ts';
import { clears } from '../calls/drawing/clear.ts';
import { draws } from '../calls/drawing/draw.ts';
import { queries } from '../calls/drawing/queries.ts';
import { syncs } from '../calls/drawing/sync.ts';
import { blits } from '../calls/framebuffers/blit.ts';
import { drawingBuffers, setColorSpace } from '../calls/framebuffers/drawing-buffer.ts';
import { framebufferQueries } from '../calls/framebuffers/framebuffer-queries.ts';
import { framebuffers } from '../calls/framebuffers/framebuffers.ts';
import { readback } from '../calls/framebuffers/read-pixels.ts';
import { renderbuffers } from '../calls/framebuffers/renderbuffers.ts';
import { programInterface } from '../calls/programs/program-interface.ts';
import { programs } from '../calls/programs/programs.ts';
import { shaders } from '../calls/programs/shaders.ts';
import { uniforms } from '../calls/programs/uniforms.ts';
import { blendState } from '../calls/state/blend-state.ts';
import { capabilities } from '../calls/state/capabilities.ts';
import { fragmentState } from '../calls/state/fragment-state.ts';
import { implementation } from '../calls/state/implementation.ts';
import { rasterState } from '../calls/state/raster-state.ts';
import { compressedTextures } from '../calls/textures/compressed-textures.ts';
import { pixelStore } from '../calls/textures/pixel-store.ts';
import { textureCopies } from '../calls/textures/texture-copies.ts';
import { textureImages } from '../calls/textures/texture-images.ts';
import { textureStorage } from '../calls/textures/texture-storage.ts';
import { textures } from '../calls/textures/textures.ts';
import { CALL_LOG } from '../context/call-log.ts';
import { CONTEXT, type Context, type ContextHandle } from '../context/context.ts';
import { invalidEnum } from '../context/errors.ts';
import { extensions } from '../extensions/index.ts';
import { formatStoredAs } from '../images/internal-formats.ts';
import { requireInternalArgument } from './handles.ts';
import { uint } from './idl.ts';
import { bindMethods, defineEnums, defineMethods, expectManyProperties } from './methods.ts';
import { getter, type Feature, type Module } from './module.ts';

const MODULES: readonly Module[] = [
  ...[implementation, extensions, capabilities, rasterState, fragmentState, blendState],
  ...[buffers, indexedBuffers, vertexArrays, vertexAttributes, transformFeedbacks],
  ...[shaders, programs, programInterface, uniforms],
  ...[textures, textureImages, textureStorage, textureCopies, compressedTextures, pixelStore],
  ...[renderbuffers, framebuffers, framebufferQueries, blits, drawingBuffers],
  ...[clears, draws, readback, queries, syncs],
];

export class WebGLRenderingContext implements ContextHandle {
  [CONTEXT]: Context;

  constructor(context: Context) {
    this[CONTEXT] = requireInternalArgument(context);
  }
}

export class WebGL2RenderingContext implements ContextHandle {
  [CONTEXT]: Context;

  constructor(context: Context) {
    this[CONTEXT] = requireInternalArgument(context);
  }
}

const PROPERTIES: Record<string, (context: Context) => unknown> = {
  canvas: ({ settings }) => settings.canvas,
  drawingBufferWidth: ({ lost, drawingBuffer }) => (lost ? 0 : drawingBuffer.width),
  drawingBufferHeight: ({ lost, drawingBuffer }) => (lost ? 0 : drawingBuffer.height),
  drawingBufferFormat: ({ lost, drawingBuffer }) => (lost ? 0 : formatStoredAs(drawingBuffer.color.format).id),
  drawingBufferColorSpace: ({ settings }) => settings.colorSpace ?? 'srgb',
};

const CLASSES = { 1: WebGLRenderingContext, 2: WebGL2RenderingContext };

function shadowCanvas(this: ContextHandle, value: unknown): void {
  Object.defineProperty(this, 'canvas', { value, writable: true, enumerable: true, configurable: true });
}

const PARAMETERS: Record<1 | 2, NonNullable<Feature['parameters']>> = { 1: {}, 2: {} };

/** What answers `getParameter` for a name. Undefined if the context, with the extensions enabled so far, has none. */
export function parameterReader(context: Context, name: number): ((context: Context) => unknown) | undefined {
  return context.extensionParameters[name] ?? PARAMETERS[context.version][name];
}

const SETTERS: Record<string, PropertyDescriptor['set']> = {
  // headless-gl's contexts have no canvas, so its users assign one.
  canvas: shadowCanvas,
  drawingBufferColorSpace: setColorSpace,
};

/** Returns the names of the methods. */
function compose(version: 1 | 2): string[] {
  const { prototype } = CLASSES[version];
  const features = MODULES.flatMap(({ webgl1 = {}, webgl2 = {} }) => (version === 1 ? [webgl1] : [webgl1, webgl2]));
  Object.assign(PARAMETERS[version], ...features.map(({ parameters }) => parameters));
  const getParameter = getter([uint], (context, name) => {
    const read = parameterReader(context, name);
    if (!read) throw invalidEnum('parameter', name);
    return read(context);
  });
  [CLASSES[version], prototype].forEach(expectManyProperties);
  const calls = Object.assign({ getParameter }, ...features.map((feature) => feature.calls));
  defineMethods(prototype, calls);
  for (const holder of [CLASSES[version], prototype]) defineEnums(holder, version === 1 ? WEBGL1_ENUMS : GL);
  for (const [name, read] of Object.entries(PROPERTIES)) {
    Object.defineProperty(prototype, name, {
      get(this: ContextHandle) {
        return read(this[CONTEXT]);
      },
      set: SETTERS[name],
      enumerable: true,
      configurable: true,
    });
  }
  Object.defineProperty(prototype, 'unpackColorSpace', {
    get(this: ContextHandle) {
      return this[CONTEXT].settings.unpackColorSpace ?? 'srgb';
    },
    // Web IDL ignores a value that an enumeration lacks.
    set(this: ContextHandle, value: unknown) {
      const name = `${value as string}`;
      if (isColorSpace(name)) this[CONTEXT].settings.unpackColorSpace = name;
    },
    enumerable: true,
    configurable: true,
  });
  Object.defineProperty(prototype, CALL_LOG, {
    get(this: ContextHandle) {
      return this[CONTEXT].log;
    },
  });
  return Object.keys(calls);
}

const METHOD_NAMES = { 1: compose(1), 2: compose(2) };

/** The object that users hold. headless-gl binds its methods, and a browser does not. */
export function createRenderingContext(context: Context): ContextHandle {
  context.handle = new CLASSES[context.version](context);
  if (!context.settings.likeBrowser) bindMethods(context.handle, METHOD_NAMES[context.version]);
  return context.handle;
}
