// The one way in which exact-gl writes a file: all of it, or not at all.
import { randomInt } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../messages.ts';

/** A list of strings is for text that may not fit in one. */
type Contents = string | Uint8Array | Iterable<string>;

/** What is added to a file's name while it is being written. A process that is killed leaves such a file behind. */
export const TEMPORARY_SUFFIX = /\.\d{9}\.exact-gl-tmp$/;

function writeParts(descriptor: number, contents: Contents): void {
  const parts = typeof contents === 'string' || ArrayBuffer.isView(contents) ? [contents] : contents;
  // Unlike `writeSync`, this goes on after a short write, and so meets the error behind it.
  for (const part of parts) fs.writeFileSync(descriptor, part);
}

function withFile(descriptor: number, use: (descriptor: number) => void): void {
  try {
    use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function replace(path: string, contents: Contents): void {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  // A device or a pipe, such as /dev/stdout, has nothing to lose and must not be replaced by a file.
  if (old?.isFile() === false) return withFile(fs.openSync(path, 'w'), (file) => writeParts(file, contents));

  const target = old === undefined ? path : fs.realpathSync(path);
  const temporary = `${target}.${randomInt(1e8, 1e9)}.exact-gl-tmp`;
  fs.mkdirSync(dirname(target), { recursive: true });
  const descriptor = fs.openSync(temporary, 'wx', old?.mode);
  try {
    withFile(descriptor, (file) => {
      writeParts(file, contents);
      // Some file systems report a full disk only now.
      fs.fsyncSync(file);
    });
    fs.renameSync(temporary, target);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/**
 * Writes under a temporary name and then renames, so that `path` holds either the old file or all of the new one. It
 * makes the folder, keeps an old file's permissions as far as the umask allows, and writes through a link.
 */
export function writeWholeFile(path: string, contents: Contents): void {
  try {
    replace(path, contents);
  } catch (cause) {
    throw new Error(`Cannot write ${path}: ${messageOf(cause)}.`, { cause });
  }
}
