// Bundles the entry points, because loading hundreds of modules takes longer than drawing a first picture.
//
// The bundles are CommonJS, which Jest and every bundler can load. `import` gets a small ES module that passes their
// exports on, so a process that both imports and requires the package still has one copy of it.
// The bundler is Rolldown, which leaves a top-level `const` one. esbuild makes it a `var`, which V8 checks at each use.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build, type OutputChunk, type Plugin } from 'rolldown';
import { replacePlugin } from 'rolldown/plugins';
import { GL } from '../../rasterizer/core/formats/enums.ts';
import { ROOT } from '../process.mjs';
import { buildIdAsConstant } from './build-id.ts';
import { LOADER_GROUP, LOADER_NAME, LOADER_PATH, withBytecode } from './bytecode/plugin.ts';
import { BUNDLE_FOLDER, bundleNameOf, MAIN_ENTRY, PUBLIC_ENTRIES, SHARED_ENTRIES } from './entries.ts';
import { bundleJsdom, useBundledJsdom } from './jsdom/bundle.ts';
import { writeNotices } from './notices.ts';
import { COMMON, OUTPUT } from './options.ts';
import { externalPackages, nodeGlobalsForPackages, PAGE_FOLDER, packagesOnFirstUse } from './packages.ts';
import { ENCODER_FILE, ENCODER_PATHS, encodersAsText, selfContained, WORKER_FILE } from './self-contained.ts';

/** The packages that pages.ts bundles for pages. */
const IN_PAGE_SCRIPTS = ['core-js', 'fast-png', 'fflate', 'iobuffer'].map((name) => join(ROOT, 'node_modules', name));

/** A number costs nothing, where V8 looks a property up anew at each place that runs for the first time. */
function enumsAsNumbers(): Plugin {
  const numbers = Object.entries(GL).map(([name, value]) => [`GL.${name}`, `(${value})`]);
  return replacePlugin(Object.fromEntries(numbers), { sourcemap: true });
}

/** A source map keeps our own source for whoever steps into it. That of other packages would only swell the install. */
function dropPackageSources(file: string): void {
  const map = JSON.parse(readFileSync(file, 'utf8')) as { sources: string[]; sourcesContent?: (string | null)[] };
  map.sourcesContent &&= map.sourcesContent.map((text, at) => (map.sources[at].includes('node_modules') ? null : text));
  writeFileSync(file, JSON.stringify(map));
}

/** A module finds child programs and pages beside itself, so in a bundle it keeps the URL that it has in dist/. */
const ownUrls: Plugin = {
  name: 'own-urls',
  transform: {
    filter: { id: /\.ts$/, code: 'import.meta' },
    handler(code, path) {
      const compiled = relative(ROOT, path).replaceAll('\\', '/').replace(/ts$/, 'js');
      const url = `new URL(${JSON.stringify(`../${compiled}`)}, import.meta.url).href`;
      const edited = code.replaceAll('import.meta.url', url).replaceAll('import.meta.resolve', 'require.resolve');
      // No line moves, so the source map holds.
      return { code: edited, map: null };
    },
  },
};

async function workerAsText(): Promise<string> {
  const input = 'rasterizer/device/scheduling/threads/worker.ts';
  const { output } = await build({ ...COMMON, input, plugins: [enumsAsNumbers()], output: OUTPUT, write: false });
  return `module.exports = \`${output[0].code.replace(/\\|`|\$\{/g, '\\$&')}\`;\n`;
}

function esModuleFor({ fileName, exports }: OutputChunk): string {
  if (exports.length === 0) return `import './${fileName}';\n`;
  const named = exports.filter((name) => name !== 'default');
  const lines = [
    `import bundle from './${fileName}';`,
    ...named.map((name) => `export const ${name} = bundle.${name};`),
    ...(exports.includes('default') ? ['export default bundle.default;'] : []),
  ];
  return `${lines.join('\n')}\n`;
}

/** `pageEntries` are the modules of page/ that the programs import. */
export async function bundleEntries(dist: string, pageEntries: string[]): Promise<void> {
  const dir = join(dist, BUNDLE_FOLDER);
  const jsdom = await bundleJsdom(dir);
  const entries = [...PUBLIC_ENTRIES, ...SHARED_ENTRIES, ...pageEntries];
  const { output } = await build({
    ...COMMON,
    input: { ...Object.fromEntries(entries.map((entry) => [bundleNameOf(entry), entry])), [LOADER_NAME]: LOADER_PATH },
    external: [WORKER_FILE, ENCODER_FILE],
    makeAbsoluteExternalsRelative: false,
    plugins: [
      selfContained(),
      buildIdAsConstant,
      withBytecode('core'),
      useBundledJsdom(jsdom),
      packagesOnFirstUse,
      nodeGlobalsForPackages,
      externalPackages,
      ownUrls,
      enumsAsNumbers(),
    ],
    output: {
      ...OUTPUT,
      dir,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      sourcemap: true,
      exports: 'named',
      esModule: false,
      generatedCode: { symbols: false },
      // All that a context needs goes into one file.
      codeSplitting: {
        groups: [
          LOADER_GROUP,
          { name: 'core', test: /rasterizer[\\/]webgl[\\/](bindings[\\/]classes|canvas[\\/]canvas)\.ts$/ },
        ],
      },
      // In Jest's sandbox, each use of a global calls into Node, which is ruinous in a loop over pixels.
      intro: ({ moduleIds }) =>
        moduleIds.some((id) => id.startsWith(PAGE_FOLDER))
          ? 'const { Array, Math, Number, Object, String, Uint8Array } = globalThis;'
          : '',
      // `require('exact-gl')` gives a function, as `require('gl')` does. It has the other exports as properties.
      footer: ({ name, isEntry }) =>
        isEntry && name === bundleNameOf(MAIN_ENTRY) ? 'module.exports = exports.default;' : '',
    },
  });
  writeFileSync(join(dir, WORKER_FILE), await workerAsText());
  writeFileSync(join(dir, ENCODER_FILE), encodersAsText());
  for (const { fileName } of output) if (fileName.endsWith('.map')) dropPackageSources(join(dir, fileName));
  const chunks = output.filter((file) => file.type === 'chunk');
  for (const chunk of chunks) if (chunk.isEntry) writeFileSync(join(dir, `${chunk.name}.mjs`), esModuleFor(chunk));
  writeNotices(
    join(dir, 'THIRD-PARTY-NOTICES.txt'),
    [...chunks, jsdom].flatMap(({ moduleIds }) => moduleIds).concat(ENCODER_PATHS, IN_PAGE_SCRIPTS),
  );
}
