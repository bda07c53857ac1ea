// Lets users bundle the rasterizer again, for a server or a browser. In the source, three modules find files by their own
// URL, which a bundler cannot follow. The package has others in their place.
import { join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import type { Plugin } from 'rolldown';
import { ENCODER_FILES, encoderCode } from '../../rasterizer/webgl/canvas/encoder-code.ts';
import { ROOT } from '../process.mjs';

/** pngjs's `PNG.sync.write`, without its streams and its decoder. */
const PNG_WRITER = 'pngjs/lib/packer-sync.js';
const ZLIB = '\0zlib';

/** Beside the bundles. It exports the whole worker as text. */
export const WORKER_FILE = './worker-code.cjs';

/** Also beside them. It exports the files of the JPEG and WebP encoders, compressed, since users' bundles carry it. */
export const ENCODER_FILE = './encoder-code.cjs';

export const ENCODER_PATHS = Object.values(ENCODER_FILES).map((path) => join(ROOT, 'node_modules', path));

export function encodersAsText(): string {
  const names = Object.keys(ENCODER_FILES) as (keyof typeof ENCODER_FILES)[];
  return names
    .map((name) => `exports.${name} = '${brotliCompressSync(encoderCode(name)).toString('base64')}';\n`)
    .join('');
}

export function selfContained(): Plugin {
  const replacements = new Map([
    [
      join(ROOT, 'rasterizer/device/scheduling/threads/worker-program.ts'),
      `export const workerProgram = () => require('${WORKER_FILE}');`,
    ],
    [
      join(ROOT, 'rasterizer/webgl/canvas/png-writer.ts'),
      `export const writePng = (image) => require('${PNG_WRITER}')(image);`,
    ],
    [
      join(ROOT, 'rasterizer/webgl/canvas/encoder-code.ts'),
      `export const encoderCode = (name) =>
        process.getBuiltinModule('node:zlib').brotliDecompressSync(Buffer.from(require('${ENCODER_FILE}')[name], 'base64'));`,
    ],
    // A `require` of it would fail in a user's bundle for a browser, and in one that is an ES module.
    [ZLIB, "module.exports = process.getBuiltinModule('node:zlib');"],
  ]);
  return {
    name: 'self-contained',
    resolveId: { filter: { id: /^zlib$/ }, handler: () => ZLIB },
    load: (id) => replacements.get(id),
  };
}
