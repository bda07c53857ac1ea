// The canvas behind a web page's <canvas>, whose tasks and warnings are the page's. The package does not export it.
import { DeferringDevice } from './device/deferral/deferring-device.ts';
import { Canvas, HOST } from './webgl/canvas/canvas.ts';
import { CANVAS_CONTEXTS, type Context, type Host } from './webgl/context/context.ts';
import { drawingBufferPixels } from './webgl/context/drawing-buffer.ts';
import { GlError } from './webgl/context/errors.ts';

export { defaultThreads, useThreads } from './device/scheduling/job-runner.ts';
export { browserHost, serveAsThread } from './device/scheduling/threads/browser.ts';
export { type ColorSpace, convertBytes, convertLevels } from './core/numbers/color-spaces.ts';
export { decodeFloat, encodeSmallFloat } from './core/numbers/small-floats.ts';
export { CLASSES } from './webgl/bindings/classes.ts';
export { CALL_LOG, kindOfCall } from './webgl/context/call-log.ts';
export type { Host };

/** What it adds to a canvas needs a context, and changes none of that context's state. */
export class HostedCanvas extends Canvas {
  constructor(width: number, height: number, host: Host) {
    super(width, height);
    this[HOST] = { defer: (action) => host.defer(action), warn: (text) => host.warn(text), Device: DeferringDevice };
  }

  get #context(): Context {
    return CANVAS_CONTEXTS.get(this)!;
  }

  /** Whether draws or reads now go to the default framebuffer. */
  usesDrawingBuffer(direction: 'draw' | 'read'): boolean {
    return this.#context.framebuffers[direction] === null;
  }

  /** RGBA as it is stored, bottom row first. Null if the context is lost. */
  readDrawingBuffer(): { width: number; height: number; data: Uint8Array } | null {
    const context = this.#context;
    context.finishDrawing();
    if (context.lost) return null;
    const { device, drawingBuffer } = context;
    const { width, height } = drawingBuffer;
    return { width, height, data: drawingBufferPixels(device, drawingBuffer) };
  }

  /** For a call that the host has found wrong, and has not passed on. */
  raise(error: 'INVALID_VALUE' | 'INVALID_OPERATION', method: string, reason: string): void {
    if (!this.#context.lost) this.#context.handleError(method, new GlError(error, reason));
  }

  /** Frees the context's memory, with no event. */
  destroy(): void {
    if (!this.#context.lost) this.#context.destroy();
  }
}
