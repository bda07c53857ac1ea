// Runs a page of npm's gl-conformance: a CommonJS function that reports through the interface of tape.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Context, Subject, SubjectCanvas, Watcher } from './subject.ts';

const require = createRequire(import.meta.url);

const frames = require('gl-conformance/lib/shims/raf-shim');
const { requestAnimationFrame } = frames;
const windowPrototype = Object.getPrototypeOf(require('gl-conformance/lib/shims/window-shim')());

/** Starts the page, and returns the function that clears up after it. */
export function startNpmPage(subject: Subject, watcher: Watcher): () => void {
  const { tally } = watcher;
  const tape = {
    pass: (message: unknown) => tally.report(true, message),
    fail: (message: unknown) => tally.report(false, message),
    ok: (value: unknown, message: unknown) => tally.report(Boolean(value), message),
    // Some pages go on asserting in the task in which they call this.
    end: () => void setImmediate(() => tally.finish()),
  };
  const canvases = new Map<Context, SubjectCanvas>();
  const createContext = (width: number, height: number, options: unknown): Context | null => {
    const canvas = subject.createCanvas(width, height);
    // The suite is written for headless-gl, which never antialiases.
    const gl = canvas.getContext('webgl', { antialias: false, ...Object(options) });
    if (gl === null) return null;
    watcher.watch(gl);
    canvases.set(gl, canvas);
    // The suite's own canvas passes a new size on through this method.
    const resize = (width: number, height: number): unknown => Object.assign(canvas, { width, height });
    return Object.defineProperty(gl, 'resize', { value: resize });
  };
  frames.requestAnimationFrame = (callback: () => void) =>
    requestAnimationFrame(() => {
      callback();
      // Only the canvases of the page's markup have an id, and only they are shown.
      for (const [gl, canvas] of canvases) if (Object(gl.canvas).id !== '') canvas.present?.();
    });
  for (const holder of [globalThis, windowPrototype]) Object.assign(holder, subject.classes);
  const path = join(tally.job.root, `${tally.job.name.replace('/', '_')}.js`);
  try {
    require(path)({ tape, createContext });
  } catch (error) {
    tally.crash(error);
  }
  return () => delete require.cache[path];
}
