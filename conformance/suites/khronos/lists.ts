// Finds the pages of each suite.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import type { Suite } from './page.ts';

/** The releases of the current suite whose lists are read. */
export const RELEASES = { webgl1: '1.0.4', webgl2: '2.0.1' };

export const ROOT_LIST = '00_test_list.txt';

export function glConformanceRoot(): string {
  return join(dirname(createRequire(import.meta.url).resolve('gl-conformance')), 'node-test');
}

function isBefore(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) < 0;
}

/** A line names a page or another list, after `--min-version V` and `--max-version V`, which a list's lines inherit. */
function readList(root: string, list: string, release: string, inherited: { min: string; max: string }): string[] {
  const lines = readFileSync(join(root, list), 'utf8').split('\n');
  return lines.flatMap((line) => {
    const words = line.trim().split(/\s+/);
    if (/^($|#|;|\/\/)/.test(words[0])) return [];
    const option = (name: string): string | undefined => words.find((_, index) => words[index - 1] === name);
    const range = { min: option('--min-version') ?? inherited.min, max: option('--max-version') ?? inherited.max };
    const path = posix.join(posix.dirname(list), words[words.length - 1]);
    if (path.endsWith('.txt')) return readList(root, path, release, range);
    return isBefore(release, range.min) || isBefore(range.max, release) ? [] : [path];
  });
}

export function listPages(suite: Suite, root: string): string[] {
  if (suite !== 'gl-conformance') {
    return [...new Set(readList(root, ROOT_LIST, RELEASES[suite], { min: '1.0', max: RELEASES[suite] }))];
  }
  const files = readdirSync(root).filter((file) => file.endsWith('.js') && file !== 'index.js');
  return files.map((file) => file.slice(0, -'.js'.length).replace('_', '/')).sort();
}
