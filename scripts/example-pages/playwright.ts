// `npm run pages:playwright`: builds the example pages, and runs examples/playwright/ on them. Options go to Playwright.
import { runNode } from '../process.mjs';
import { buildExamplePages } from './build.ts';

buildExamplePages();
runNode(['node_modules/@playwright/test/cli.js', 'test', '--config', 'examples/playwright', ...process.argv.slice(2)]);
