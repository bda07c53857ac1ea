// The folder of baselines: one upright PNG for each name, at a path that means the same on every file system.
import { hash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { stemIn } from '../../support/files/names.ts';
import { TEMPORARY_SUFFIX } from '../../support/files/write-file.ts';
import type { Image } from '../../support/image/image.ts';
import { encodePng } from '../../support/image/png.ts';
import { MAX_PIXELS } from '../../support/image/png-structure.ts';

/** File systems allow 255 bytes, and an extension and the suffix of a temporary file have to fit too. */
const MAX_PART_BYTES = 200;
/** Characters of up to four bytes, which leave room for a hash. */
const KEPT_CHARACTERS = 45;

function shortened(part: string): string {
  if (Buffer.byteLength(part) <= MAX_PART_BYTES) return part;
  const digest = hash('sha256', part).slice(0, 16);
  return `${[...part].slice(0, KEPT_CHARACTERS).join('')}-${digest}`;
}

/** The path of a name's files in a folder, without an extension. Slashes make subfolders. */
export function stemOf(folder: string, name: string): string {
  const parts = name.normalize().split('/');
  if (name.split(/[\\/]/).some((part) => ['', '.', '..'].includes(part))) {
    throw new Error(`"${name}" cannot name a baseline: it must be a path inside the folder, such as "sky/dawn".`);
  }
  return stemIn(folder, parts.map(shortened).join('/'));
}

/** Equal for two paths that are one file on macOS or Windows. */
export function caseFolded(path: string): string {
  return path.normalize().toUpperCase().toLowerCase();
}

export function collision(a: string, b: string, advice: string): Error {
  return new Error(`${a} and ${b} would share a baseline, on some file systems at least. ${advice}`);
}

function entriesOf(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false }) === undefined ? [] : readdirSync(folder);
}

/** Where the baseline is, or would be. A file that differs in letter case would be found on some systems only. */
export function locateBaseline(dir: string, name: string): string {
  const parts = relative(dir, `${stemOf(dir, name)}.png`).split(sep);
  return parts.reduce((folder, part) => {
    const alike = entriesOf(folder).filter((entry) => caseFolded(entry) === caseFolded(part));
    const otherCase = alike.find((entry) => entry.normalize() !== part);
    if (otherCase !== undefined) {
      const [found, wanted] = [otherCase, part].map((entry) => join(folder, entry));
      throw new Error(`${found} and ${wanted} differ only in letter case. Rename or remove the first.`);
    }
    // A file that came from macOS may spell an accent with two characters.
    return join(folder, alike[0] ?? part);
  }, dir);
}

export function encodeBaseline(path: string, image: Image): Buffer {
  if (image.width * image.height > MAX_PIXELS) {
    throw new Error(
      `Cannot write ${path}: it would be ${image.width}x${image.height}, and the limit is ${MAX_PIXELS} pixels.`,
    );
  }
  return encodePng(image, 'small');
}

/** The stored files that belong to none of the names. Links are not followed, so these are all inside `dir`. */
export function unusedBaselines(dir: string, names: string[]): string[] {
  const used = new Set(names.map((name) => caseFolded(`${stemOf(dir, name)}.png`)));
  const files = globSync('**', { cwd: dir, followSymbolicLinks: false }).map((file) => join(dir, file));
  return files
    .filter((file) => /\.png$/i.test(file.replace(TEMPORARY_SUFFIX, '')) && !used.has(caseFolded(file)))
    .sort();
}
