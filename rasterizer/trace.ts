// The way into a context's pipeline, for the inspector. The package does not export it.
import type { RenderTarget } from './core/descriptions/draw.ts';
import type { Image } from './core/layouts/resources.ts';
import { Tracer } from './device/trace/tracer.ts';
import { CONTEXT, type ContextHandle } from './webgl/context/context.ts';

export { NoSuchVariable, type VariableWatch } from './compiler/probes/index.ts';
export type { Attachment } from './core/descriptions/draw.ts';
export type * from './core/descriptions/shader-run.ts';
export type { Image };
export { targetOf } from './device/trace/attachments.ts';
export { type FragmentChoice, rankOf } from './device/trace/draw-tracer.ts';
export type { Listing } from './device/trace/listing.ts';
export type { Pixel } from './device/trace/probe-block.ts';
export type { Tracer, TraceRequest } from './device/trace/tracer.ts';
export type { CallLog, Rejection } from './webgl/context/call-log.ts';
export type { BuildFailure } from './webgl/context/errors.ts';
export type * from './core/descriptions/trace.ts';

export interface Tracing {
  readonly tracer: Tracer;
  /** Where draws go now; null if that framebuffer is incomplete. */
  drawTarget(): RenderTarget | null;
  /** The latest GL error since the last call, with its reason. */
  takeError(): string | null;
  drawingBuffer(): RenderTarget;
  /** Lent until the next call. */
  bytesOf(image: Image): Uint8Array;
}

/** `gl` must be one of our contexts. */
export function startTracing(gl: WebGLRenderingContext | WebGL2RenderingContext): Tracing {
  const context = (gl as unknown as ContextHandle)[CONTEXT];
  return {
    tracer: context.device.intercept((hooks, drawContext) => new Tracer(hooks, drawContext)),
    drawTarget: () =>
      gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE ? context.drawTarget : null,
    takeError() {
      const error = context.lastError;
      context.lastError = null;
      return error && `${error.name}: ${error.reason}`;
    },
    drawingBuffer: () => context.drawingBuffer,
    bytesOf: (image) => context.device.read(image),
  };
}
