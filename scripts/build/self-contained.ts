// Lets users bundle the rasterizer again, for a server or a browser. In the source, two modules find files by their own
// URL, which a bundler cannot follow. The package has others in their place.
import { join } from 'node:path';
import type { Plugin } from 'rolldown';
import { ROOT } from '../process.mjs';

/** pngjs's `PNG.sync.write`, without its streams and its decoder. */
const PNG_WRITER = 'pngjs/lib/packer-sync.js';
const ZLIB = '\0zlib';

/** Beside the bundles. It exports the whole worker as text. */
export const WORKER_FILE = './worker-code.cjs';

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
    // A `require` of it would fail in a user's bundle for a browser, and in one that is an ES module.
    [ZLIB, "module.exports = process.getBuiltinModule('node:zlib');"],
  ]);
  return {
    name: 'self-contained',
    resolveId: { filter: { id: /^zlib$/ }, handler: () => ZLIB },
    load: (id) => replacements.get(id),
  };
}
