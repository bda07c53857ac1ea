// WebGL's classes under their standard names, and with the types that TypeScript declares for the globals.
import { WebGLContextEvent } from './context.ts';
import { WebGLBuffer } from './objects/buffer.ts';
import { WebGLActiveInfo, WebGLProgram, WebGLUniformLocation } from './objects/program.ts';
import { WebGLQuery } from './objects/query.ts';
import { WebGLShader, WebGLShaderPrecisionFormat } from './objects/shader.ts';
import { WebGLSync } from './objects/sync.ts';
import { WebGLTexture } from './objects/texture.ts';
import { WebGLTransformFeedback } from './objects/transform-feedback.ts';
import { WebGLVertexArrayObject } from './objects/vertex-array.ts';
import { WebGL2RenderingContext, WebGLRenderingContext } from './rendering-context.ts';

const OWN = {
  WebGLRenderingContext,
  WebGL2RenderingContext,
  WebGLActiveInfo,
  WebGLBuffer,
  WebGLContextEvent,
  WebGLFramebuffer: class {},
  WebGLProgram,
  WebGLQuery,
  WebGLRenderbuffer: class {},
  WebGLSampler: class {},
  WebGLShader,
  WebGLShaderPrecisionFormat,
  WebGLSync,
  WebGLTexture,
  WebGLTransformFeedback,
  WebGLUniformLocation,
  WebGLVertexArrayObject,
};

// Libraries tell the classes apart by these names, which must outlive a bundler's renaming.
for (const [name, Class] of Object.entries(OWN)) {
  Object.defineProperty(Class, 'name', { value: name });
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: name, configurable: true });
}

export const CLASSES = OWN as unknown as Pick<typeof globalThis, keyof typeof OWN>;

/** Makes the classes globals, as they are in a browser, in place of any that have those names. */
export function installGlobals(): void {
  for (const [name, value] of Object.entries(CLASSES)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}
