// Writes a hash of the rasterizer's bundle into that bundle, for the keys of the cache on disk. As a constant, it also
// holds in a user's own bundle.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';
import { ROOT } from '../process.mjs';

const MODULE = join(ROOT, 'rasterizer/device/cache/build-id.ts');
/** As long as the hash, so that the source map holds. */
const PLACEHOLDER = 'build-id'.repeat(8);

/** The chunk that has the module also has the compiler and the stages. */
export const buildIdAsConstant: Plugin = {
  name: 'build-id-as-constant',
  load: (id) => (id === MODULE ? `export const buildId = () => '${PLACEHOLDER}';` : null),
  renderChunk: (code) =>
    code.includes(PLACEHOLDER) ? { code: code.replaceAll(PLACEHOLDER, hash('sha256', code)), map: null } : null,
};
