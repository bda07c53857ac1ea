// Decides which packages are copied into the bundles. The others are loaded from the user's node_modules.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, sep } from 'node:path';
import type { Plugin } from 'rolldown';
import { ROOT } from '../process.mjs';

const BUNDLED_PACKAGES = [
  // Only the build installs these.
  /^(bunny|teapot|gl-matrix|meshoptimizer\/encoder)$/,
  // See self-contained.ts.
  /^pngjs\/lib\//,
  // These are ES modules alone, which Jest cannot require.
  /^(p-map|p-timeout|pixelmatch|@noble\/hashes\/.*)$/,
];

const INSTALLED = Object.keys(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).dependencies);
export const PAGE_FOLDER = join(ROOT, 'page', sep);

/** The libraries of page/ are copied with all that they need, unless users install them for their Wasm or data. */
function isBundled(id: string, importer = ''): boolean {
  if (BUNDLED_PACKAGES.some((pattern) => pattern.test(id))) return true;
  if (isBuiltin(id) || INSTALLED.some((name) => `${id}/`.startsWith(`${name}/`))) return false;
  return importer.startsWith(PAGE_FOLDER) || importer.includes('node_modules');
}

export const externalPackages: Plugin = {
  name: 'external-packages',
  resolveId: {
    filter: { id: /^[@\w][^\\]*$/ },
    handler: (id, importer, { isEntry }) => (isEntry || isBundled(id, importer) ? null : { id, external: true }),
  },
};

/** Jest's jsdom hides these globals of Node, which some libraries count on. */
export const nodeGlobalsForPackages: Plugin = {
  name: 'node-globals-for-packages',
  transform: {
    filter: { id: /node_modules[\\/](@exodus|meriyah)[\\/]/ },
    handler(code) {
      const edited = code.replace(/(?<![\w.])(TextDecoder|TextEncoder|structuredClone)(?=\()/g, (name) => {
        const ofNode = `process.getBuiltinModule('node:vm').runInThisContext('${name}')`;
        return code.includes(`class ${name}`) ? name : `(globalThis.${name} ?? ${ofNode})`;
      });
      return { code: edited, map: null };
    },
  },
};

const ON_FIRST_USE = join(PAGE_FOLDER, 'on-first-use:');
const REQUIRE_CALL = /(?:createRequire\(import\.meta\.url\)|\brequire)\('([@\w][^']*)'\)/g;

/** page/ loads a heavy library with `createRequire`, which bundlers do not follow. This copies it, and keeps it lazy. */
export const packagesOnFirstUse: Plugin = {
  name: 'packages-on-first-use',
  transform: {
    filter: { id: /\.ts$/, code: 'createRequire' },
    handler(code, path) {
      if (!path.startsWith(PAGE_FOLDER)) return null;
      const imports: string[] = [];
      const edited = code.replace(REQUIRE_CALL, (call, id: string) => {
        if (!isBundled(id, path)) return call;
        const name = `requirePackage${imports.length}`;
        imports.push(`import ${name} from ${JSON.stringify(ON_FIRST_USE + encodeURIComponent(id) + '.js')};`);
        return `${name}()`;
      });
      // No line moves, so the source map holds.
      return { code: [edited, ...imports].join('\n'), map: null };
    },
  },
  resolveId: { filter: { id: /on-first-use:/ }, handler: (id) => id },
  load: {
    filter: { id: /on-first-use:/ },
    handler: (id) => `export default () => require('${decodeURIComponent(id.slice(ON_FIRST_USE.length, -3))}');`,
  },
};
