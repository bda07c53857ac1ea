// The package's entry point: WebGL contexts that draw in software.
import { supplyGlobal } from './page.ts';
import { CLASSES, installGlobals } from './webgl/bindings/classes.ts';
import { Canvas, createCanvas, createContext } from './webgl/canvas/canvas.ts';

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

// The code that runs scenes knows an implementation only through its context, and finds this on the canvas.
Object.defineProperty(Canvas.prototype, Symbol.for('exact-gl.supplyGlobal'), { value: supplyGlobal });

/** What `require('exact-gl')` returns: a function, as `require('gl')` is. */
const commonJs = Object.assign(
  createContext,
  { default: createContext, createContext, createCanvas, installGlobals },
  CLASSES,
);

export { createContext as default, createContext, createCanvas, installGlobals, commonJs as 'module.exports' };
