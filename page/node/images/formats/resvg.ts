// Draws SVG with resvg. Its WebAssembly imports nothing by which it could reach a file or a host.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import type { Resvg, ResvgRenderOptions } from '@resvg/resvg-wasm';
import { messageOf } from '../../../../support/messages.ts';
import type { Bitmap } from '../../../images/bitmap.ts';
import { damaged } from './format.ts';

/** The package starts only once, and asynchronously. Added to its script, these are the same steps without waiting. */
const START = `
__wbg_finalize_init(new WebAssembly.Instance(compiled, __wbg_get_imports()), compiled);
initialized = true;
return module.exports.Resvg;`;

let start: (() => typeof Resvg) | undefined;

function load(): () => typeof Resvg {
  const filename = createRequire(import.meta.url).resolve('@resvg/resvg-wasm');
  const compiled = new WebAssembly.Module(readFileSync(filename.replace(/\.js$/, '_bg.wasm')));
  const parameters = ['module', 'compiled', 'Uint8Array', 'FinalizationRegistry'];
  const script = compileFunction(readFileSync(filename, 'utf8') + START, parameters, { filename });
  return () => script({}, compiled, Uint8Array);
}

/** Each image gets an instance of its own, whose memory goes with it. */
export function parseSvg(text: string, options?: ResvgRenderOptions): InstanceType<typeof Resvg> {
  const Parsed = (start ??= load())();
  try {
    return new Parsed(text, options);
  } catch (error) {
    throw damaged(messageOf(error).replace(/^SVG data parsing failed cause /, ''));
  }
}

export function drawSvg(text: string, options?: ResvgRenderOptions): Bitmap {
  const { width, height, pixels } = parseSvg(text, options).render();
  return { width, height, data: pixels, premultiplied: true };
}
