// `npm run pages`: builds examples/pages/ into out/pages/. `--types` checks the pages' types as well, and `--assets`
// first makes their pictures, model and data again.
import { parseArgs } from 'node:util';
import { installPackages } from '../npm-packages.mjs';
import { runNode } from '../process.mjs';
import { buildExamplePages, PAGE_SOURCES } from './build.ts';

const { assets, types } = parseArgs({ options: { assets: { type: 'boolean' }, types: { type: 'boolean' } } }).values;

if (assets || types) installPackages([], PAGE_SOURCES);
if (assets) runNode(['--import', 'tsx', `${PAGE_SOURCES}/make-assets/main.ts`]);
if (types) runNode(['node_modules/typescript/bin/tsc', '-p', PAGE_SOURCES]);
buildExamplePages();
