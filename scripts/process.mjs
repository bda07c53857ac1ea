// Runs other programs from the root of the checkout. It imports no package, so it works before any is installed.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** @typedef {{ ok: boolean, stdout: string, output: string }} Result `output` has both streams. */

export const ROOT = join(import.meta.dirname, '..');

/** Node's arguments that run the command line from its source. */
export const CLI = ['--import', 'tsx', 'cli/index.ts'];

/**
 * Set-up reports on standard error, which leaves standard output to the command that follows.
 * @param {string} message
 */
export function say(message) {
  console.error(`exact-gl: ${message}`);
}

/**
 * Runs a program and keeps its output, for the caller to show if it failed.
 * @param {string} command
 * @param {string[]} args
 * @param {Omit<import('node:child_process').SpawnSyncOptions, 'encoding'>} [options]
 * @returns {Result}
 */
export function runQuietly(command, args, options) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: ROOT,
    encoding: 'utf8',
    maxBuffer: Infinity,
    ...options,
  });
  return { ok: status === 0, stdout: stdout ?? '', output: error?.message ?? stdout + stderr };
}

/**
 * Runs Node in the terminal, and ends this process too if it fails.
 * @param {string[]} args
 */
export function runNode(args) {
  const { status } = spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 2);
}

/** @param {string} output */
export function lastLines(output, count = 15) {
  return output.trimEnd().split('\n').slice(-count).join('\n');
}
