// `npm run bench`: measures the JavaScript that users get, with no TypeScript loader in the process.
import { compile } from './compile.mjs';
import { runNode } from './process.mjs';
import { setUp } from './set-up.mjs';

setUp();
compile('--noCheck', '--declaration', 'false');
runNode(['dist/bench/index.js', ...process.argv.slice(2)]);
