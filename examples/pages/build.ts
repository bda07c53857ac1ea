// Builds each page as its users would, into a folder of its own under the folder that is named on the command line.
import { cpSync, renameSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import HtmlWebpackPlugin from 'html-webpack-plugin';
import * as vite from 'vite';
import webpack, { type Configuration, type Stats } from 'webpack';

const PACKAGES = join(import.meta.dirname, 'node_modules');
const LORA = '@fontsource/lora/files/lora-latin-700-normal';

/** Puts files of packages side by side in the page's vendor/ folder. */
function vendor(to: string, ...files: string[]): void {
  for (const file of files) cpSync(join(PACKAGES, file), join(to, 'vendor', basename(file)));
}

async function withEsbuild(from: string, to: string, options: esbuild.BuildOptions): Promise<void> {
  cpSync(join(from, 'index.html'), join(to, 'index.html'));
  await esbuild.build({ entryPoints: [join(from, 'main.ts')], outdir: to, bundle: true, minify: true, ...options });
}

const BUILDS: Record<string, (from: string, to: string) => void | Promise<void>> = {
  three(from, to) {
    cpSync(from, to, { recursive: true });
    const addons = ['controls', 'libs/draco', 'loaders', 'utils'].map((folder) => `examples/jsm/${folder}`);
    for (const path of ['build/three.module.js', 'build/three.core.js', ...addons]) {
      cpSync(join(PACKAGES, 'three', path), join(to, 'vendor/three', path), { recursive: true });
    }
  },

  async 'react-three-fiber'(from, to) {
    await vite.build({ root: from, logLevel: 'error', build: { outDir: to } });
  },

  async pixi(from, to) {
    const stats = await promisify<Configuration, Stats | undefined>(webpack)({
      mode: 'production',
      context: from,
      entry: './main.js',
      output: { path: to },
      plugins: [new HtmlWebpackPlugin({ template: 'index.html' })],
    });
    if (stats?.hasErrors()) throw new Error(stats.toString('errors-only'));
  },

  babylon: (from, to) => withEsbuild(from, to, { format: 'esm', splitting: true, loader: { '.jpg': 'file' } }),

  maplibre(from, to) {
    cpSync(from, to, { recursive: true });
    const library = ['.mjs', '-worker.mjs', '.css'].map((ending) => `maplibre-gl/dist/maplibre-gl${ending}`);
    vendor(to, ...library, `${LORA}.woff2`);
  },

  async deck(from, to) {
    cpSync(join(from, 'assets'), join(to, 'assets'), { recursive: true });
    await withEsbuild(from, to, { format: 'iife' });
  },

  p5(from, to) {
    cpSync(from, to, { recursive: true });
    vendor(to, 'p5/lib/p5.min.js', `${LORA}.woff`);
  },
};

for (const [name, build] of Object.entries(BUILDS)) {
  const to = resolve(process.argv[2], name);
  rmSync(to, { recursive: true, force: true });
  await build(join(import.meta.dirname, name), to);
  // A baseline takes its page's file name, so these must differ.
  renameSync(join(to, 'index.html'), join(to, `${name}.html`));
}
