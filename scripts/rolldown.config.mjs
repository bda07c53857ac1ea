// Loading the rasterizer as hundreds of modules takes longer than drawing a first picture, so its entry points are
// replaced by bundles, which share their common code.
// Rolldown leaves a top-level `const` one. esbuild makes it a `var`, which V8 must read and check at each use.
import { readdirSync } from 'node:fs';
import { noInlining } from './no-inlining.mjs';

const options = {
  platform: 'node',
  plugins: [noInlining],
  transform: { target: 'node20' },
  output: {
    dir: 'dist/rasterizer',
    chunkFileNames: 'chunk-[hash].js',
    sourcemap: true,
    // Functions and classes keep their names, for stack traces and profiles.
    minify: {
      compress: { keepNames: { function: true, class: true } },
      mangle: { keepNames: true },
      codegen: { removeWhitespace: true },
    },
  },
};

const entries = readdirSync('rasterizer').filter((name) => /^[^.]+\.ts$/.test(name));

export default [
  { ...options, input: entries.map((name) => `rasterizer/${name}`) },
  { ...options, input: 'rasterizer/device/threads/worker.ts' },
];
