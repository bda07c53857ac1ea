// Loading the rasterizer as hundreds of modules takes longer than drawing a first picture, so its entry points are
// replaced by bundles, which share their common code.
// Rolldown leaves a top-level `const` one. esbuild makes it a `var`, which V8 must read and check at each use.
import { readdirSync } from 'node:fs';
import { replacePlugin } from 'rolldown/plugins';
import { GL } from '../dist/rasterizer/core/formats/enums.js';

/** A number costs nothing, where V8 looks a property up anew at each place that runs for the first time. */
const enumsAsNumbers = replacePlugin(
  Object.fromEntries(Object.entries(GL).map(([name, value]) => [`GL.${name}`, `(${value})`])),
  { sourcemap: true },
);

const options = {
  platform: 'node',
  transform: { target: 'node20' },
  output: {
    dir: 'dist/rasterizer',
    chunkFileNames: '[name]-[hash].js',
    sourcemap: true,
    comments: false,
    // Functions and classes keep their names, for stack traces and profiles.
    minify: {
      compress: { keepNames: { function: true, class: true } },
      mangle: { keepNames: true },
      // Node prints the whole line from which an uncaught error was thrown, so the lines must stay short.
      codegen: { removeWhitespace: false },
    },
  },
};

const entries = readdirSync('rasterizer').filter((name) => /^[^.]+\.ts$/.test(name));

export default [
  {
    ...options,
    input: entries.map((name) => `rasterizer/${name}`),
    plugins: [enumsAsNumbers],
    // All that a context needs goes into one file.
    output: { ...options.output, codeSplitting: { groups: [{ name: 'core', test: /rasterizer[\\/]page\.ts$/ }] } },
  },
  { ...options, input: 'rasterizer/device/scheduling/threads/worker.ts' },
];
