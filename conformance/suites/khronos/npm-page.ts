// Runs a page of npm's gl-conformance: a CommonJS function that reports through the interface of tape.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setInterval, setTimeout } from 'node:timers';
import type { Context, Subject, SubjectCanvas, ContextTracker } from './subject.ts';

const require = createRequire(import.meta.url);

/** The suite waits for a frame by a timer of this many milliseconds. */
const FRAME_DELAY = 1000 / 70;

const windowPrototype = Object.getPrototypeOf(require('gl-conformance/lib/shims/window-shim')());

/** The suite's 2D context lacks this. The pages copy whole canvases. */
require('gl-conformance/lib/shims/context2d-shim').prototype.drawImage = function (source: {
  _gl: WebGLRenderingContext;
}) {
  const gl = source._gl;
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const pixels = new Uint32Array(width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(pixels.buffer));
  this.getImageData = (left: number, top: number, columns: number, rows: number) => {
    const scaled = Uint32Array.from({ length: columns * rows }, (_, at) => {
      const x = Math.floor(((left + (at % columns)) * width) / this._canvas.width);
      const y = Math.floor(((top + Math.floor(at / columns)) * height) / this._canvas.height);
      return pixels[(height - 1 - y) * width + x];
    });
    return { data: new Uint8Array(scaled.buffer) };
  };
};

/** Starts the page, and returns the function that clears up after it. */
export function startNpmPage(subject: Subject, contexts: ContextTracker): () => void {
  const { reporter } = contexts;
  const tape = {
    pass: (message: unknown) => reporter.report(true, message),
    fail: (message: unknown) => reporter.report(false, message),
    ok: (value: unknown, message: unknown) => reporter.report(Boolean(value), message),
    // Some pages go on asserting in the task in which they call this.
    end: () => void setImmediate(() => reporter.finish()),
  };
  const canvases = new Map<Context, SubjectCanvas>();
  const createContext = (width: number, height: number, options: unknown): Context | null => {
    const canvas = subject.createCanvas(width, height);
    // The suite is written for headless-gl, which never antialiases.
    const gl = canvas.getContext('webgl', { antialias: false, ...Object(options) });
    if (gl === null) return null;
    contexts.track(gl);
    canvases.set(gl, canvas);
    // The suite's own canvas passes a new size on through this method.
    const resize = (width: number, height: number): unknown => Object.assign(canvas, { width, height });
    return Object.defineProperty(gl, 'resize', { value: resize });
  };
  const showFrame = (): void => {
    // Only the canvases of the page's markup have an id, and only they are shown.
    for (const [gl, canvas] of canvases) if (Object(gl.canvas).id !== '') canvas.present?.();
  };
  // The pages share this process's timers, so a page's own end with it.
  const timers: NodeJS.Timeout[] = [];
  const kept = (timer: NodeJS.Timeout): NodeJS.Timeout => (timers.push(timer), timer);
  Object.assign(globalThis, {
    setTimeout: (callback: () => void, delay?: number, ...args: []) =>
      kept(setTimeout(delay === FRAME_DELAY ? () => (callback(), showFrame()) : callback, delay, ...args)),
    setInterval: (...args: [() => void]) => kept(setInterval(...args)),
  });
  for (const holder of [globalThis, windowPrototype]) Object.assign(holder, subject.classes);
  const path = join(reporter.job.root, `${reporter.job.name.replace('/', '_')}.js`);
  try {
    require(path)({ tape, createContext });
  } catch (error) {
    reporter.crash(error);
  }
  return () => {
    timers.forEach(clearTimeout);
    delete require.cache[path];
  };
}
