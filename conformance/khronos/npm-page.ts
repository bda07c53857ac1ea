// Runs a page of npm's gl-conformance: a CommonJS function that reports through the interface of tape.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Context, Subject, Watcher } from './subject.ts';

const require = createRequire(import.meta.url);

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
  const createContext = (width: number, height: number, options: unknown): Context | null => {
    const gl = subject.createContext(width, height, options);
    if (gl === null) return null;
    watcher.watch(gl);
    // The suite's canvas assigns `gl.canvas`, and resizes through `gl.resize`.
    const resizer = gl.getExtension('STACKGL_resize_drawingbuffer') as Context;
    return Object.defineProperties(gl, {
      canvas: { value: gl.canvas, writable: true, enumerable: true, configurable: true },
      resize: { value: (...size: unknown[]) => resizer.resize(...size), configurable: true },
    });
  };
  Object.assign(globalThis, subject.classes);
  const path = join(tally.job.root, `${tally.job.name.replace('/', '_')}.js`);
  try {
    require(path)({ tape, createContext });
  } catch (error) {
    tally.crash(error);
  }
  return () => delete require.cache[path];
}
