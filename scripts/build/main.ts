// Builds the package into an empty dist/. `--types` adds type declarations. `--into FOLDER` puts dist/ elsewhere.
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from '../process.mjs';
import { bundleEntries } from './bundle.ts';
import { compileModules } from './modules.ts';
import { bundlePages } from './pages.ts';

const { values } = parseArgs({ options: { types: { type: 'boolean' }, into: { type: 'string', default: ROOT } } });
const dist = join(values.into, 'dist');

rmSync(dist, { recursive: true, force: true });
await Promise.all([compileModules(dist).then((pageEntries) => bundleEntries(dist, pageEntries)), bundlePages(dist)]);
chmodSync(join(dist, 'cli/index.js'), 0o755);
// Loading the TypeScript compiler takes longer than all of the above.
if (values.types) (await import('./types.ts')).declareTypes(dist);
