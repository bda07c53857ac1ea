// Installs the example pages' own packages, and builds the pages unless they are up to date.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { examplePages } from '../../bench/pages/examples.ts';
import { installPackages } from '../npm-packages.mjs';
import { ROOT, runNode, say } from '../process.mjs';

export const PAGE_SOURCES = 'examples/pages';
export const BUILT_PAGES = 'out/pages';

const STAMP = join(ROOT, BUILT_PAGES, '.sources');

function hashOfSources(): string {
  const cwd = join(ROOT, PAGE_SOURCES);
  const hash = createHash('sha256');
  for (const file of globSync('**', { cwd, ignore: 'node_modules' }).sort()) {
    hash.update(file).update(readFileSync(join(cwd, file)));
  }
  return hash.digest('hex');
}

export function buildExamplePages(): void {
  const sources = hashOfSources();
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === sources) return;
  installPackages([], PAGE_SOURCES);
  say(`building the example pages into ${BUILT_PAGES}`);
  rmSync(join(ROOT, BUILT_PAGES), { recursive: true, force: true });
  runNode(['--import', 'tsx', join(PAGE_SOURCES, 'build.ts'), BUILT_PAGES]);
  writeFileSync(STAMP, sources);
}

/** The HTML files whose names match a pattern. */
export function builtExamplePages(pattern = ''): string[] {
  buildExamplePages();
  return examplePages(new RegExp(pattern));
}
