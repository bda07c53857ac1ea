// Hands a module's bytes to the engine.
import { V8_VERSION, withFlags } from './flags.ts';

/** Node 20 has relaxed SIMD behind a flag, which it reads once for each module. */
export const needsRelaxedFlag = V8_VERSION === '11.3';
const MAX_ATTEMPTS = 100;

export function compileModule(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  const compile = (): WebAssembly.Module => new WebAssembly.Module(bytes);
  if (!needsRelaxedFlag) return compile();
  for (let attempt = 1; ; attempt++) {
    try {
      return withFlags({ 'experimental-wasm-relaxed-simd': true }, compile);
    } catch (error) {
      // Another thread that does the same may have put the flag back in between.
      if (attempt === MAX_ATTEMPTS || !String(error).includes('relaxed')) throw error;
    }
  }
}
