// The canvas behind a web page's <canvas>, whose tasks and warnings are the page's. The package does not export it.
import { toShownBytes } from './core/numbers/color-spaces.ts';
import { DeferringDevice } from './device/deferral/deferring-device.ts';
import { Canvas, HOST } from './webgl/canvas/canvas.ts';
import { CANVAS_CONTEXTS, type Context, type Host } from './webgl/context/context.ts';
import { storedColors } from './webgl/context/drawing-buffer.ts';
import { GlError } from './webgl/context/errors.ts';

export { defaultThreads, useThreads } from './device/scheduling/job-runner.ts';
export { browserHost, serveAsThread } from './device/scheduling/threads/browser.ts';
export {
  type ColorSpace,
  convertBytes,
  convertLevels,
  divideLevelsByAlpha,
  multiplyLevelsByAlpha,
  roundedToBytes,
} from './core/numbers/color-spaces.ts';
export { MAX_IMAGE_SIZE } from './core/layouts/limits.ts';
export { decodeFloat, encodeSmallFloat } from './core/numbers/small-floats.ts';
export { CLASSES } from './webgl/bindings/classes.ts';
export { expectManyProperties } from './webgl/bindings/methods.ts';
export { CALL_LOG, kindOfCall } from './webgl/context/call-log.ts';
export type { Host };

/** What it adds to a canvas needs a context, and changes none of that context's state. */
export class HostedCanvas extends Canvas {
  constructor(width: number, height: number, host: Host) {
    super(width, height);
    this[HOST] = {
      defer: (action) => host.defer(action),
      warn: (text) => host.warn(text),
      frameNumber: () => host.frameNumber?.() ?? 0,
      Device: DeferringDevice,
    };
  }

  get #context(): Context {
    return CANVAS_CONTEXTS.get(this)!;
  }

  /** Whether draws or reads now go to the default framebuffer. */
  usesDrawingBuffer(direction: 'draw' | 'read'): boolean {
    return this.#context.framebuffers[direction] === null;
  }

  /** An object that is replaced whenever the drawing buffer is. */
  get drawingBuffer(): object {
    return this.#context.drawingBuffer;
  }

  /** Whether the drawing buffer has its size from `drawingBufferStorage`. */
  get hasOwnSize(): boolean {
    return this.#context.storage.size !== undefined;
  }

  /** RGBA as it is stored, bottom row first: floats for RGBA16F, and otherwise bytes. Null if the context is lost. */
  readStoredColors(): Uint8Array | Float32Array | null {
    const context = this.#context;
    context.finishDrawing();
    return context.lost ? null : storedColors(context.device, context.drawingBuffer);
  }

  /** The same as bytes in sRGB. */
  readDrawingBuffer(): { width: number; height: number; data: Uint8Array } | null {
    const colors = this.readStoredColors();
    if (colors === null) return null;
    const { settings, drawingBuffer } = this.#context;
    const { width, height } = drawingBuffer;
    const data = toShownBytes(colors, settings.colorSpace ?? 'srgb', settings.attributes.premultipliedAlpha === true);
    return { width, height, data };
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
