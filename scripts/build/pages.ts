// Bundles the code that runs in web pages, so that an installed package needs no bundler.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { browserScript } from '../../scene/browser/source.ts';
import { pageScript, scriptFileOf } from '../../support/html/page-script.ts';
import { ROOT } from '../process.mjs';

/** Every module that is given to `pageScript`. */
export const PAGE_MODULES = [
  'inspector/page/main.ts',
  'inspector/page/worker/main.ts',
  'support/report/page/main.ts',
  'reference/chromium/page.ts',
  'scene/browser/script.ts',
  'page/node/realm/newer-built-ins.ts',
  'bench/page.ts',
  'bench/pages/chromium/in-page.ts',
];

export async function bundlePages(dist: string): Promise<void> {
  for (const module of PAGE_MODULES) {
    const file = scriptFileOf(join(dist, module.replace(/ts$/, 'js')));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, await pageScript(pathToFileURL(join(ROOT, module))));
  }
  // It is a classic script, in a package of ES modules.
  mkdirSync(join(dist, 'script'));
  writeFileSync(join(dist, 'script/package.json'), '{ "type": "commonjs" }\n');
  writeFileSync(join(dist, 'script/browser.js'), await browserScript());
}
