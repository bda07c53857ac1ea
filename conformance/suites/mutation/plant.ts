// Builds a copy of the rasterizer with one fault in it. The source on disk is only read.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import type createExactContext from '../../../rasterizer/index.ts';
import type { CreateContext } from '../../../scene/scene.ts';
import type { Fault } from './faults.ts';

const sourcePath = (file: string): string => fileURLToPath(new URL(`../../../rasterizer/${file}`, import.meta.url));

/** The file's text with the fault in it. Throws if the edit no longer applies. */
export async function plantedSource({ name, file, from, to }: Fault): Promise<string> {
  const pieces = (await readFile(sourcePath(file), 'utf8')).replaceAll('\r\n', '\n').split(from);
  if (pieces.length === 2) return pieces.join(to);
  throw new Error(
    `The fault "${name}" no longer applies: rasterizer/${file} has ${JSON.stringify(from)} ` +
      `${pieces.length - 1} times, not once. Mend its row in conformance/suites/mutation/faults.ts.`,
  );
}

/** Without a fault it is the control: the same kind of copy, unchanged. */
export async function plant(fault?: Fault): Promise<CreateContext> {
  const contents = fault && (await plantedSource(fault));
  const edit: Plugin = {
    name: 'fault',
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        fault !== undefined && path === sourcePath(fault.file) ? { contents, loader: 'ts' } : undefined,
      ),
  };
  const { outputFiles } = await build({
    entryPoints: [sourcePath('index.ts')],
    bundle: true,
    platform: 'node',
    format: 'esm',
    define: { 'import.meta.url': JSON.stringify(new URL('../../../rasterizer/index.ts', import.meta.url)) },
    // Otherwise each line of a stack trace would hold the whole module.
    footer: { js: '//# sourceURL=planted-rasterizer.js' },
    plugins: [edit],
    write: false,
  });
  const url = `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`;
  const createContext: typeof createExactContext = (await import(url)).default;
  // A worker would load the code on disk.
  return (width, height, options) => createContext(width, height, { ...options, threads: 1 });
}
