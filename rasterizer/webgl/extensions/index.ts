// The extensions on offer, and the calls that enable them.
import { string } from '../bindings/idl.ts';
import { bindMethods, defineEnums, defineMethods } from '../bindings/methods.ts';
import { getter, type Extension, type Module } from '../bindings/module.ts';
import { CONTEXT, type Context } from '../context/context.ts';
import { debugRendererInfo } from './debug-renderer-info.ts';
import { blendFuncExtended, drawBuffersIndexed } from './blending.ts';
import { debugShaders, parallelShaderCompile } from './compilation.ts';
import { depthStencilReadback, type EXACT_depth_stencil_readback } from './depth-stencil-readback.ts';
import { IMAGE_EXTENSIONS } from './images.ts';
import { loseContext } from './lose-context.ts';
import { multiDraw } from './multi-draw.ts';
import { multiview } from './multiview.ts';
import { pipelineStatistics, type EXACT_pipeline_statistics } from './pipeline-statistics.ts';
import { PROMOTED_EXTENSIONS } from './promoted.ts';
import { RASTER_EXTENSIONS } from './raster.ts';
import { SHADING_EXTENSIONS } from './shading.ts';
import { destroyContext, resizeDrawingBuffer } from './stackgl.ts';
import type { STACKGL_destroy_context, STACKGL_resize_drawingbuffer } from './stackgl.ts';

const EXTENSIONS = [
  ...PROMOTED_EXTENSIONS,
  ...IMAGE_EXTENSIONS,
  ...RASTER_EXTENSIONS,
  ...[drawBuffersIndexed, blendFuncExtended, multiview, parallelShaderCompile, debugShaders],
  ...[debugRendererInfo, loseContext, multiDraw],
  ...SHADING_EXTENSIONS,
  ...[depthStencilReadback, pipelineStatistics, destroyContext, resizeDrawingBuffer],
];

/** The extensions that TypeScript's own WebGL types do not know. */
export interface OwnExtensions {
  getExtension(name: 'EXACT_depth_stencil_readback'): EXACT_depth_stencil_readback | null;
  getExtension(name: 'EXACT_pipeline_statistics'): EXACT_pipeline_statistics | null;
  getExtension(name: 'STACKGL_destroy_context'): STACKGL_destroy_context | null;
  getExtension(name: 'STACKGL_resize_drawingbuffer'): STACKGL_resize_drawingbuffer | null;
}

function offered(context: Context): Extension[] {
  return EXTENSIONS.filter(({ versions }) => versions.includes(context.version));
}

function getExtension(context: Context, name: string): object | null {
  const extension = offered(context).find((entry) => entry.name.toLowerCase() === name.toLowerCase());
  if (!extension) return null;
  let object = context.extensions.get(extension.name);
  if (!object) {
    object = Object.create(Object.prototype, {
      [CONTEXT]: { value: context, writable: true },
      [Symbol.toStringTag]: { value: extension.name },
    }) as object;
    defineEnums(object, extension.enums);
    defineMethods(object, extension.calls);
    if (!context.settings.likeBrowser) bindMethods(object, Object.keys(extension.calls ?? {}));
    context.extensions.set(extension.name, object);
    Object.assign(context.extensionParameters, extension.parameters);
    Object.assign(context.extensionCapabilities, extension.capabilities);
    for (const [key, { get }] of Object.entries(extension.capabilities ?? {})) context.extensionParameters[+key] = get;
    if (extension.glslName) context.glslExtensions.push(extension.glslName);
    extension.onEnable?.(context);
    for (const implied of extension.implies ?? []) getExtension(context, implied);
  }
  return object;
}

export const extensions: Module = {
  webgl1: {
    calls: {
      getSupportedExtensions: getter([], (context) => offered(context).map(({ name }) => name)),
      getExtension: getter([string], getExtension),
    },
  },
};
