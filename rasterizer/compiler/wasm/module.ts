// Builds a routine: a Wasm module with one exported function, which works on the heap that it imports.
import { rebuildWaves } from './waves/rebuild.ts';
import { recordFunction, recorder } from './builder/recorder.ts';
import { Int } from './builder/values.ts';
import { compileFunction } from './encoder/encode-function.ts';
import { encodeModule } from './encoder/encode-module.ts';
import { schedule } from './encoder/schedule.ts';
import { compileModule } from './engine/compile.ts';

type Body = (...parameters: Int[]) => Int | void;

/** The routine takes as many integers as `body` declares, and returns the one that `body` returns, if any. */
export function encodeRoutine(name: string, body: Body): Uint8Array<ArrayBuffer> {
  let main = recordFunction(() => {
    const result = body(...Array.from({ length: body.length }, () => new Int(recorder().parameter('i32'))));
    return result instanceof Int ? [result.node] : [];
  });
  if (main.hasWaves) {
    schedule(main);
    main = rebuildWaves(main);
  }
  return encodeModule(compileFunction(name, main));
}

export function buildRoutine(name: string, body: Body): WebAssembly.Module {
  return compileModule(encodeRoutine(name, body));
}
