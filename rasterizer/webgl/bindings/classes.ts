// WebGL's classes under their standard names, and with the types that TypeScript declares for the globals.
import { WebGLContextEvent } from '../context/context.ts';
import { WebGLBuffer } from '../objects/buffer.ts';
import { WebGLFramebuffer } from '../objects/framebuffer.ts';
import { WebGLActiveInfo, WebGLProgram, WebGLUniformLocation } from '../objects/program.ts';
import { WebGLQuery } from '../objects/query.ts';
import { WebGLRenderbuffer } from '../objects/renderbuffer.ts';
import { WebGLSampler } from '../objects/sampler.ts';
import { WebGLShader, WebGLShaderPrecisionFormat } from '../objects/shader.ts';
import { WebGLSync } from '../objects/sync.ts';
import { WebGLTexture } from '../objects/texture.ts';
import { WebGLTransformFeedback } from '../objects/transform-feedback.ts';
import { WebGLVertexArrayObject } from '../objects/vertex-array.ts';
import { ObjectState, handleClassOf } from './handles.ts';
import { WebGL2RenderingContext, WebGLRenderingContext } from './rendering-context.ts';

const IMPLEMENTATIONS = {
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
};

const entries = Object.entries(IMPLEMENTATIONS).map(([name, type]) => {
  const Class = type.prototype instanceof ObjectState ? handleClassOf(type) : type;
  // Libraries tell the classes apart by these names, which must outlive a bundler's renaming.
  Object.defineProperty(Class, 'name', { value: name });
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: name, configurable: true });
  return [name, Class];
});

export const CLASSES: Pick<typeof globalThis, keyof typeof IMPLEMENTATIONS> = Object.fromEntries(entries);

/** Makes the classes globals, as they are in a browser, in place of any that have those names. */
export function installGlobals(): void {
  for (const [name, value] of Object.entries(CLASSES)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}
