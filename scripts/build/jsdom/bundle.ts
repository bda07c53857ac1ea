// Bundles jsdom into a file of its own, which loads only when a page needs a DOM.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build, type OutputChunk, type Plugin } from 'rolldown';
import { LOADER_PATH } from '../bytecode/plugin.ts';
import { COMMON, OUTPUT } from '../options.ts';
import { editJsdom } from './edits.ts';

const LOADER = '\0jsdom';

export async function bundleJsdom(dir: string): Promise<OutputChunk> {
  const { output } = await build({
    ...COMMON,
    input: createRequire(import.meta.url).resolve('jsdom'),
    plugins: [editJsdom()],
    output: {
      ...OUTPUT,
      dir,
      entryFileNames: 'jsdom-[hash].cjs',
      // cssom assigns to properties that have no setter.
      strict: false,
      plugins: [asciiOnly],
    },
  });
  return output[0];
}

/** V8 keeps such text at one byte a character, and Node reads it without decoding. */
const asciiOnly: Plugin = {
  name: 'ascii-only',
  generateBundle(_, files) {
    const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    for (const file of Object.values(files)) {
      if (file.type === 'chunk') file.code = file.code.replace(/[\u0080-\uffff]/g, escape);
    }
  },
};

/** Gives that file to the modules that import `jsdom`. In a user's own bundle there is no such file. */
export function useBundledJsdom({ fileName }: OutputChunk): Plugin {
  const loader = `
    const { runWithBytecode } = require(${JSON.stringify(LOADER_PATH)});
    const { warmUp } = require(${JSON.stringify(join(import.meta.dirname, 'warm-up.ts'))});
    const path = require('node:path').join(__dirname, '${fileName}');
    module.exports = require('node:fs').existsSync(path) ? runWithBytecode(path, require, warmUp) : require('./${fileName}');`;
  return {
    name: 'use-bundled-jsdom',
    resolveId: {
      filter: { id: /jsdom/ },
      handler: (id) => (id === 'jsdom' ? LOADER : id === `./${fileName}` ? { id, external: true } : null),
    },
    load: { filter: { id: /jsdom$/ }, handler: (id) => (id === LOADER ? loader : null) },
  };
}
