// Writes the credits and licences of the packages whose code or data is copied into the bundles.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const HEADING = 'The files in this folder hold code or data from the packages below.';

/** Those of others' code that a package has compiled. */
const INNER_LICENCES: Record<string, string[]> = { '@jsquash/webp': ['codec/LICENSE.codec.md'] };

/** A package with no licence file has its credits in its README. */
function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder);
  const file = files.find((name) => /^licen[cs]e/i.test(name)) ?? 'README.md';
  const texts = [file, ...(INNER_LICENCES[name] ?? [])].map((path) => readFileSync(join(folder, path), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** `modules` are the paths of all that was bundled. */
export function writeNotices(path: string, modules: string[]): void {
  const folders = modules.flatMap((module) => module.match(/^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/) ?? []);
  const notices = [...new Set(folders)].sort().map(noticeOf);
  writeFileSync(path, `${[HEADING, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}
