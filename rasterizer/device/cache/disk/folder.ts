// Chooses the folder of the cache on disk, and makes sure that no other user can write to it.
import type { Stats } from 'node:fs';

const WRITABLE_BY_OTHERS = 0o022;
/** In a folder with this bit, such as /tmp, only an entry's owner may replace it. */
const STICKY = 0o1000;
const ROOT_USER = 0;

/** Where the platform keeps a user's caches. */
export function defaultFolder(platform: string, env: NodeJS.ProcessEnv, home: string): string {
  const { posix, win32 } = process.getBuiltinModule('node:path');
  if (platform === 'win32') return win32.join(env.LOCALAPPDATA || win32.join(home, 'AppData/Local'), 'exact-gl/Cache');
  if (platform === 'darwin') return posix.join(home, 'Library/Caches/exact-gl');
  // The XDG Base Directory Specification says to ignore a relative path.
  const { XDG_CACHE_HOME: caches = '' } = env;
  return posix.join(posix.isAbsolute(caches) ? caches : posix.join(home, '.cache'), 'exact-gl');
}

/** Whether a file or folder is this user's, and only this user can write to it. Windows has no such bits. */
export function isPrivate({ uid, mode }: Stats): boolean {
  return process.platform === 'win32' || (uid === process.geteuid!() && (mode & WRITABLE_BY_OTHERS) === 0);
}

/** Whether no other user can change where a path leads at this step. A link's own mode means nothing. */
function isSafeStep(stats: Stats): boolean {
  if (stats.uid !== ROOT_USER && stats.uid !== process.geteuid!()) return false;
  return stats.isSymbolicLink() || (stats.mode & WRITABLE_BY_OTHERS) === 0 || (stats.mode & STICKY) !== 0;
}

/** The first step from the root to `path` that is not safe. Missing folders before that one are made. */
function firstUnsafeStep(path: string): string | undefined {
  const { lstatSync, mkdirSync } = process.getBuiltinModule('node:fs');
  const parent = process.getBuiltinModule('node:path').dirname(path);
  const earlier = parent === path ? undefined : firstUnsafeStep(parent);
  if (earlier !== undefined) return earlier;
  try {
    if (lstatSync(path, { throwIfNoEntry: false }) === undefined) mkdirSync(path, 0o700);
  } catch (error) {
    // Another process has just made it.
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  return isSafeStep(lstatSync(path)) ? undefined : path;
}

export class UnsafeFolder extends Error {}

/** Node cannot read Windows's access lists. By default they keep other users out of a user's profile. */
function prepareInProfile(path: string): string {
  const { mkdirSync, realpathSync } = process.getBuiltinModule('node:fs');
  const { isAbsolute, relative, sep } = process.getBuiltinModule('node:path');
  const profile = realpathSync.native(process.getBuiltinModule('node:os').homedir());
  mkdirSync(path, { recursive: true });
  const real = realpathSync.native(path);
  const steps = relative(profile, real);
  if (isAbsolute(steps) || steps.split(sep)[0] === '..') throw new UnsafeFolder(`${real} is not inside ${profile}`);
  return real;
}

/** Makes the folder if need be, and returns its path without links. Throws `UnsafeFolder`, or what the system does. */
export function prepareFolder(path: string): string {
  if (process.platform === 'win32') return prepareInProfile(path);
  const { lstatSync, realpathSync } = process.getBuiltinModule('node:fs');
  const refuse = (step: string | undefined): void => {
    if (step !== undefined) throw new UnsafeFolder(`another user can write to ${step}`);
  };
  refuse(firstUnsafeStep(path));
  const real = realpathSync.native(path);
  if (real !== path) refuse(firstUnsafeStep(real));
  if (!isPrivate(lstatSync(real))) refuse(real);
  return real;
}
