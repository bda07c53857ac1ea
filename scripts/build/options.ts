// The bundler's options that all bundles share.
import type { OutputOptions } from 'rolldown';
import { ROOT } from '../process.mjs';

export const COMMON = { cwd: ROOT, platform: 'node', transform: { target: 'node20' } } as const;

export const OUTPUT: OutputOptions = {
  format: 'cjs',
  strict: true,
  comments: false,
  minify: {
    // Functions and classes keep their names, for stack traces and profiles.
    compress: { keepNames: { function: true, class: true } },
    mangle: { keepNames: true },
    // Node prints the whole line from which an uncaught error was thrown, so the lines must stay short.
    codegen: { removeWhitespace: false },
  },
};
