// A user's project outside the checkout, and the running of commands in it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lastLines, ROOT } from '../process.mjs';
import { PROJECT_FILES } from './programs.ts';

/** Returns all that the command printed. */
export function run(cwd: string, command: string, args: string[], expectedStatus = 0): string {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  const output = error?.message ?? stdout + stderr;
  assert.equal(status, expectedStatus, `${command} ${args.join(' ')} ended with ${status}:\n${lastLines(output, 40)}`);
  return output;
}

export const node = (cwd: string, file: string): string => run(cwd, process.execPath, [file]);

export const cli = (cwd: string, args: string[], expectedStatus?: number): string =>
  run(cwd, join(cwd, 'node_modules/.bin/exact-gl'), args, expectedStatus);

/** Runs one of the checkout's own development tools. */
export const tool = (cwd: string, name: string, args: string[]): string =>
  run(cwd, join(ROOT, 'node_modules/.bin', name), args);

export const npmInstall = (cwd: string, ...args: string[]): string =>
  run(cwd, 'npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...args]);

export function createProject(folder: string, ...installArgs: string[]): string {
  mkdirSync(folder);
  for (const [file, text] of Object.entries(PROJECT_FILES)) writeFileSync(join(folder, file), text);
  npmInstall(folder, ...installArgs);
  return folder;
}
