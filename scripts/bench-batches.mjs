// `npm run bench-batches`: measures the built JavaScript, as `npm run bench` does.
import { compile } from './compile.mjs';
import { runNode } from './process.mjs';
import { setUp } from './set-up.mjs';

setUp();
compile('--noCheck', '--declaration', 'false');
runNode(['dist/bench/batches/index.js', ...process.argv.slice(2)]);
