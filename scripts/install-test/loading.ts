// Checks that the installed package loads in Jest, in bundlers and in TypeScript.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { ROOT } from '../process.mjs';
import { checkServerOutput } from './programs.ts';
import { node, npmInstall, tool } from './project.ts';

/** A server that imports the package and one that requires it, each bundled to both kinds of module. */
const SERVERS = ['mjs', 'cjs'].flatMap((from) =>
  ['mjs', 'cjs'].map((to) => ({ entry: `server.${from}`, file: `from-${from}.${to}`, isModule: to === 'mjs' })),
);

export function checkJest(project: string): void {
  tool(project, 'jest', ['--ci=false']);
  assert.ok(existsSync(join(project, '__golden__/red.test.js/is red.png')));
  tool(project, 'jest', ['--ci']);
}

const NODE_TYPES = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
export const TYPE_OPTIONS = ['--noEmit', '--strict', '--module', 'node16', ...NODE_TYPES];

export function checkTypes(project: string): void {
  tool(project, 'tsc', [...TYPE_OPTIONS, 'typed.cts', 'typed.mts']);
}

/** `outside` is a new folder from which exact-gl cannot be found, so a bundle runs there only if it has everything. */
export async function checkServerBundles(project: string, outside: string): Promise<void> {
  mkdirSync(outside);
  writeFileSync(join(outside, 'package.json'), '{}');
  npmInstall(outside, '--ignore-scripts', 'webpack@5');
  const configs = SERVERS.map(({ entry, file, isModule }) => ({
    mode: 'production',
    target: 'node20',
    entry: join(project, entry),
    experiments: { outputModule: isModule },
    output: { path: outside, filename: `webpack-${file}`, module: isModule },
  }));
  const report = "(error, stats) => console.log(error ?? stats.toString({ preset: 'errors-warnings' }))";
  writeFileSync(join(outside, 'pack.cjs'), `require('webpack')(${JSON.stringify(configs)}, ${report});`);
  assert.doesNotMatch(node(outside, 'pack.cjs'), /error|warning/i);

  for (const { entry, file, isModule } of SERVERS) {
    const [entryPoints, outfile] = [[join(project, entry)], join(outside, `esbuild-${file}`)];
    const format = isModule ? 'esm' : 'cjs';
    assert.deepEqual((await build({ entryPoints, outfile, format, bundle: true, platform: 'node' })).warnings, []);
    for (const bundler of ['esbuild', 'webpack']) checkServerOutput(node(outside, `${bundler}-${file}`));
  }
}

export async function checkBrowserBundle(project: string): Promise<void> {
  const { outputFiles } = await build({ entryPoints: [join(project, 'page.mjs')], bundle: true, write: false });
  // A new realm has the language and WebAssembly, and nothing of Node.
  const pixel = new Uint8Array(4);
  runInNewContext(outputFiles[0].text, { pixel, Event, EventTarget, TextEncoder, performance });
  assert.deepEqual([...pixel], [255, 0, 0, 255]);
}

/** Bundling fails on an import of a file that the package has left out, or of a package that was not installed. */
export async function checkNothingIsMissing(project: string): Promise<void> {
  await build({
    absWorkingDir: project,
    entryPoints: ['js', 'mjs', 'cjs'].map((extension) => `node_modules/exact-gl/dist/**/*.${extension}`),
    // The optional peer, and what only compiles TypeScript.
    external: ['playwright-core', 'tsx', 'esbuild'],
    outdir: 'unused',
    entryNames: '[dir]/[name]-[hash]',
    platform: 'node',
    format: 'esm',
    bundle: true,
    splitting: true,
    write: false,
    logLevel: 'error',
  });
}
