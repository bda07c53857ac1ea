// Loads Skia, as CanvasKit's WebAssembly. The "full" build is the one that encodes JPEG and WebP.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { TextDecoder } from 'node:util';
import { compileFunction, createContext, runInContext } from 'node:vm';
import type { CanvasKit } from 'canvaskit-wasm';

let loaded: CanvasKit | undefined;
/** How many calls of `withOwned` have not returned. */
let depth = 0;

/** The first call loads it. All pages of a process share it. */
export function skia(): CanvasKit {
  return (loaded ??= load());
}

/**
 * CanvasKit's script starts in an async function, and looks for a `window` or a `process`. In an empty context it
 * finds neither, and that context's own microtasks can be run to their end without waiting.
 */
function load(): CanvasKit {
  const filename = createRequire(import.meta.url).resolve('canvaskit-wasm/full');
  const module = new WebAssembly.Module(readFileSync(filename.replace(/js$/, 'wasm')));
  const globals = {
    // The script tests its arguments with `instanceof`.
    ...{ Array, ArrayBuffer, Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array, Int32Array, Float32Array },
    ...{ Math, TextDecoder, console: { log() {}, warn() {}, error() {} }, performance: { now: () => 0 } },
    // It has no option that takes a module, so these two give it the one that we have read.
    fetch() {},
    WebAssembly: {
      RuntimeError: WebAssembly.RuntimeError,
      instantiateStreaming: (_: unknown, imports: WebAssembly.Imports) => ({
        instance: new WebAssembly.Instance(module, imports),
      }),
    },
  };
  const context = createContext({}, { microtaskMode: 'afterEvaluate' });
  const source = `${readFileSync(filename, 'utf8')}\nreturn CanvasKitInit;`;
  const script = compileFunction(source, Object.keys(globals), { filename, parsingContext: context });
  // The script fills in the object that it is given.
  const kit = {} as CanvasKit;
  script(...Object.values(globals))(kit);
  runInContext('', context);
  return kit;
}

interface Deletable {
  delete(): void;
}

/** Marks an object to be freed, and returns it. */
export type Own = <Owned extends Deletable | null>(object: Owned) => Owned;

/** Skia's objects live in WebAssembly's memory. This frees those that `work` passes through `own`, when it ends. */
export function withOwned<Result>(work: (own: Own) => Result): Result {
  const owned: (Deletable | null)[] = [];
  depth++;
  try {
    return work((object) => (owned.push(object), object));
  } finally {
    for (const object of owned) object?.delete();
    depth--;
  }
}

/**
 * A script that loops for ever is ended wherever it is, without its `finally` blocks. If that was inside Skia, the
 * next page gets a new one. No object of the old one may be left.
 */
export function renewSkiaIfCutOff(): void {
  if (depth > 0) [loaded, depth] = [undefined, 0];
}
