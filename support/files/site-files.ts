// Finds the file for a URL's path, as a web server does, and never one outside the root.
import { accessSync, constants, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { mimes } from 'mrmime';
import { isInside } from './inside.ts';

/** A larger file is refused before any of it is read. */
export const MAX_FILE_BYTES = 1024 ** 3;

/** How many folders above the root are tried, to say which root would have had a missing file. */
const FOLDERS_ABOVE = 4;

/** Says why there is no resource, and what to do about it. `Site` adds the URL. */
export class Unavailable extends Error {
  constructor(
    readonly kind: 'missing' | 'refused',
    reason: string,
    readonly advice: string,
  ) {
    super(reason);
  }
}

export interface SiteFile {
  path: string;
  type: string;
  size: number;
  /** Whether the path named a folder, and this is its index.html. */
  isIndex: boolean;
}

/** `pathname` comes from a parsed URL, so it is percent-encoded and its `..` segments are gone. */
export function findFileUnder(root: string, pathname: string): SiteFile {
  const names = pathname.split('/').map((name) => unescape(name));
  if (names.some((name) => /[/\\\0]|^\.\.?$/.test(name))) {
    const advice = 'Use a plain path, and give --serve a folder that holds all of the files.';
    throw new Unavailable('refused', 'Its path has an encoded slash, backslash or NUL.', advice);
  }
  return explained(() => findNamed(resolve(root), names.slice(1)));
}

export interface FileContents extends Pick<SiteFile, 'type' | 'isIndex'> {
  bytes: Uint8Array;
}

export function readFileUnder(root: string, pathname: string): FileContents {
  const { path, type, isIndex } = findFileUnder(root, pathname);
  return { type, bytes: explained(() => readFileSync(path)), isIndex };
}

/** Gives an error of the file system its advice. */
function explained<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    const advice = 'Check the permissions and the links under the root, which --serve sets.';
    throw new Unavailable('refused', `It cannot be read (${message}).`, advice);
  }
}

function findNamed(root: string, segments: string[]): SiteFile {
  const names = segments.filter((name) => name !== '');
  let path = find(root, names);
  const isIndex = statSync(path).isDirectory() || segments.at(-1) === '';
  if (isIndex) {
    names.push('index.html');
    path = find(root, names);
  }
  const stats = statSync(path);
  if (!stats.isFile()) {
    const advice = 'Put a plain file there, or give --serve another folder.';
    throw new Unavailable('refused', `${path} is not a regular file.`, advice);
  }
  if (stats.size > MAX_FILE_BYTES) {
    const advice = 'Use a smaller file under the root, which --serve sets.';
    throw new Unavailable('refused', `${path} has ${stats.size} bytes, and the limit is ${MAX_FILE_BYTES}.`, advice);
  }
  const extension = extname(names.at(-1)!).slice(1).toLowerCase();
  const type = Object.hasOwn(mimes, extension) ? mimes[extension] : 'application/octet-stream';
  accessSync(path, constants.R_OK);
  return { path, type, size: stats.size, isIndex };
}

/**
 * The real path. Each name is looked up in its folder's listing, because some systems would open a name in the wrong
 * case and others would not. Accents match whether they are composed or not, for the same reason.
 */
function find(root: string, names: string[]): string {
  const realRoot = realpathSync(root);
  let path = realRoot;
  for (const name of names) {
    const entries = statSync(path).isDirectory() ? readdirSync(path) : [];
    const entry = entries.includes(name) ? name : entries.find((other) => other.normalize() === name.normalize());
    if (entry === undefined || !existsSync(join(path, entry))) {
      const alike = entries.find((other) => other !== entry && other.toLowerCase() === name.toLowerCase());
      const advice = alike === undefined ? adviceOnRoot(root, names) : `Case matters: "${name}" is "${alike}" on disk.`;
      throw new Unavailable('missing', `There is no file ${join(root, ...names)}.`, advice);
    }
    const link = join(path, entry);
    path = realpathSync(link);
    if (!isInside(realRoot, path)) {
      const advice = 'Copy what it points to, or give --serve a folder that holds both.';
      throw new Unavailable('refused', `${link} is a link that leads out of the root, ${root}.`, advice);
    }
  }
  return path;
}

/** The two usual causes are a site that was built for a base path, and `../` from a page at the top of its root. */
function adviceOnRoot(root: string, names: string[]): string {
  const isFileIn = (folder: string, rest: string[]): boolean =>
    existsSync(join(folder, ...rest)) && statSync(join(folder, ...rest)).isFile();
  for (let above = dirname(root), count = 0; count < FOLDERS_ABOVE; above = dirname(above), count++) {
    if (isFileIn(above, names)) return `It is above the page's root, so try --serve ${above}`;
  }
  for (let count = 1; count < names.length; count++) {
    if (!isFileIn(root, names.slice(count))) continue;
    const base = names.slice(0, count).join('/');
    return (
      `The site seems to be built for the base path /${base}/. Build it for / or ./, or move it into a folder ` +
      `${base} and give --serve the folder above that.`
    );
  }
  return 'Add the file, or set the root with --serve.';
}
