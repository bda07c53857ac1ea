// The text of `exact-gl/browser.js`. It is one function that calls itself, so that it can give its own text to workers.
import { extname } from 'node:path';
import type { BrowserOptions } from '../../page/browser/agent.ts';
import { INSTALL_IN_FRAME } from '../../page/browser/program.ts';
import { PAGE_EXPORTS, pageScript } from '../../support/html/page-script.ts';

/** The script keeps these as they are when it starts. A page may later replace one, or have a variable of that name. */
const KEPT_GLOBALS =
  `Array ArrayBuffer Atomics Blob DataView Date Error Event EventTarget Float32Array Float64Array Int8Array
  Int16Array Int32Array JSON Map Math Number Object Promise Proxy Reflect Set String Symbol TextDecoder TextEncoder
  Uint8Array Uint8ClampedArray Uint16Array Uint32Array WeakMap WeakRef WeakSet WebAssembly`.split(/\s+/);

const NOT_A_BROWSER =
  'exact-gl/browser.js runs in a browser that has OffscreenCanvas. To inject it from Node, read the file that ' +
  "require.resolve('exact-gl/browser.js') names.";

/** It does nothing the second time. In a frame, it uses the embedder's copy if that is of the same origin. */
const GUARD = `if (!('OffscreenCanvas' in globalThis)) throw new globalThis.Error(${JSON.stringify(NOT_A_BROWSER)});
const key = globalThis.Symbol.for('${INSTALL_IN_FRAME}');
if (key in globalThis) return;
const embedder = globalThis.frameElement?.ownerDocument.defaultView;
if (embedder?.[key]) return embedder[key](globalThis);`;

let code: Promise<string> | undefined;

/** Without options, the script takes them from the page. */
export async function browserScript(options?: BrowserOptions): Promise<string> {
  code ??= pageScript(new URL(`script${extname(import.meta.url)}`, import.meta.url));
  return wrapScript(await code, options);
}

/** `code` is from `pageScript`, of a module that exports `start`. */
export function wrapScript(code: string, options?: BrowserOptions): string {
  return `(function exactGLScript(launch) {
'use strict';
${GUARD}
const { ${KEPT_GLOBALS.join(', ')} } = globalThis;
${code}
${PAGE_EXPORTS}.start(exactGLScript, launch);
})(${options === undefined ? '' : JSON.stringify({ options })});
`;
}
