// `npm run bench:golden`: measures the JavaScript that users get. It needs nothing of headless-gl.
import { compile } from './compile.mjs';
import { installPackages } from './npm-packages.mjs';
import { runNode } from './process.mjs';

installPackages();
compile('--noCheck', '--declaration', 'false');
runNode(['dist/bench/golden/golden.js']);
