// Has the package load the rasterizer's bundle through load.ts.
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

export const LOADER_NAME = 'bytecode';
export const LOADER_PATH = join(import.meta.dirname, 'load.ts');

/** The loader needs the cache on disk before the rasterizer is there, so that has a file of its own. */
export const LOADER_GROUP = {
  name: 'disk-cache',
  test: /bytecode[\\/]load\.ts$|cache[\\/]disk[\\/]index\.ts$/,
  priority: 1,
};

/** Moves the chunk's code to another file. What is left in its place also has a `require`, for bundlers to follow. */
export function withBytecode(chunkName: string): Plugin {
  return {
    name: 'with-bytecode',
    generateBundle(_, files) {
      for (const file of Object.values(files)) {
        if (file.type !== 'chunk' || file.name !== chunkName) continue;
        const fileName = file.fileName.replace(/cjs$/, 'code.cjs');
        this.emitFile({ type: 'asset', fileName, source: file.code });
        file.code = [
          `const { loadWithBytecode } = require('./${LOADER_NAME}.cjs');`,
          `module.exports = loadWithBytecode(module, '${fileName}') ?? require('./${fileName}');\n`,
        ].join('\n');
      }
    },
  };
}
