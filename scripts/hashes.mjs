// `npm run hashes`: prints the hashes that every machine must agree on.
import { compile } from './compile.mjs';
import { installPackages } from './npm-packages.mjs';
import { runNode } from './process.mjs';

installPackages();
compile('--noCheck', '--declaration', 'false');
runNode(['dist/conformance/suites/processors/hashes.js', ...process.argv.slice(2)]);
