// Builds the inspector: one HTML file that holds a scene's recording, the rasterizer and the page that drives it.
import { extname } from 'node:path';
import { deflateSync } from 'node:zlib';
import createContext from '../rasterizer/index.ts';
import { record } from '../scene/recording/record.ts';
import type { Scene } from '../scene/scene.ts';
import { markup, page } from '../support/html/html.ts';
import { pageScript } from '../support/html/page-script.ts';
import type { Header } from './page/payload.ts';
import { STYLE } from './page/style.ts';

/** The worker is made from a blob, and the rasterizer in it compiles Wasm. */
const SCRIPT_SOURCES = "blob: 'wasm-unsafe-eval'";

const moduleOfPage = (name: string): URL => new URL(`page/${name}${extname(import.meta.url)}`, import.meta.url);

/** Base64 has no character that means anything in HTML, so nothing that a scene holds can become markup. */
const pack = (...parts: Uint8Array[]): string => deflateSync(Buffer.concat(parts)).toString('base64');

export async function inspectorPage(scene: Scene): Promise<string> {
  const [{ recording, frame }, worker] = await Promise.all([
    record(scene, createContext),
    pageScript(moduleOfPage('worker/main')),
  ]);
  const { data, ...rest } = recording;
  const header: Header = { ...rest, lengths: [...data].map(([hash, bytes]) => [hash, bytes.length]) };
  const body = markup`<noscript>The inspector runs the rasterizer in this page, which takes JavaScript.</noscript>
<div id="payload" hidden data-worker="${pack(Buffer.from(worker))}" data-header="${pack(Buffer.from(JSON.stringify(header)))}"
 data-bytes="${pack(...data.values())}" data-color="${pack(frame.color)}"></div>`;
  return page(`${scene.name} - exact-gl inspector`, STYLE, body, moduleOfPage('main'), SCRIPT_SOURCES);
}
