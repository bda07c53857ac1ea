// The package's entry point: WebGL contexts that draw in software.
import type * as rules from './core/descriptions/rules.ts';
import type * as statistics from './core/descriptions/statistics.ts';
import { CLASSES, installGlobals } from './webgl/bindings/classes.ts';
import * as canvas from './webgl/canvas/canvas.ts';
import type * as readback from './webgl/extensions/depth-stencil-readback.ts';
import type * as counters from './webgl/extensions/pipeline-statistics.ts';
import type * as stackgl from './webgl/extensions/stackgl.ts';

const { createCanvas } = canvas;

/** It has the other exports as properties, since it is all that `require('exact-gl')` gives, as with `require('gl')`. */
const createContext = Object.assign(
  canvas.createContext,
  { default: canvas.createContext, createContext: canvas.createContext, createCanvas, installGlobals },
  CLASSES,
);

// A namespace is the only way for a function to carry types, as headless-gl's does.
// eslint-disable-next-line @typescript-eslint/no-namespace
declare namespace createContext {
  type Canvas = canvas.Canvas;
  type ContextOptions = canvas.ContextOptions;
  type ExactWebGL2Context = canvas.ExactWebGL2Context;
  type ExactWebGLContext = canvas.ExactWebGLContext;
  type HeadlessOptions = canvas.HeadlessOptions;
  type PipelineStatistics = statistics.PipelineStatistics;
  type Rules = rules.Rules;
  type EXACT_depth_stencil_readback = readback.EXACT_depth_stencil_readback;
  type EXACT_pipeline_statistics = counters.EXACT_pipeline_statistics;
  type STACKGL_destroy_context = stackgl.STACKGL_destroy_context;
  type STACKGL_resize_drawingbuffer = stackgl.STACKGL_resize_drawingbuffer;
  type StackGLExtension = stackgl.StackGLExtension;
}

export type { Rules } from './core/descriptions/rules.ts';
export type { PipelineStatistics } from './core/descriptions/statistics.ts';
export type {
  Canvas,
  ContextOptions,
  ExactWebGL2Context,
  ExactWebGLContext,
  HeadlessOptions,
} from './webgl/canvas/canvas.ts';
export type { EXACT_depth_stencil_readback } from './webgl/extensions/depth-stencil-readback.ts';
export type { EXACT_pipeline_statistics } from './webgl/extensions/pipeline-statistics.ts';
export type {
  STACKGL_destroy_context,
  STACKGL_resize_drawingbuffer,
  StackGLExtension,
} from './webgl/extensions/stackgl.ts';

export const {
  WebGLRenderingContext,
  WebGL2RenderingContext,
  WebGLActiveInfo,
  WebGLBuffer,
  WebGLContextEvent,
  WebGLFramebuffer,
  WebGLProgram,
  WebGLQuery,
  WebGLRenderbuffer,
  WebGLSampler,
  WebGLShader,
  WebGLShaderPrecisionFormat,
  WebGLSync,
  WebGLTexture,
  WebGLTransformFeedback,
  WebGLUniformLocation,
  WebGLVertexArrayObject,
} = CLASSES;

export { createContext as default, createContext, createCanvas, installGlobals };
