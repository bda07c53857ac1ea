// Quotes the words of the commands that reports print for the reader to paste.
import { sep } from 'node:path';

/** What no shell gives a meaning to. */
const PLAIN = /^[\w+,./:-]+$/;

/** Quoted for a POSIX shell. PowerShell reads it alike, unless a word holds an apostrophe. */
export function commandLine(...words: string[]): string {
  return words.map((word) => (PLAIN.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

/** A command must not take a path for an option or an exclusion. */
export function asOperand(path: string): string {
  return (/^[-!]/.test(path) ? `./${path}` : path).replaceAll(sep, '/');
}
