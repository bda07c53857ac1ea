// Runs the programs that print a hash for each scene or page, from the built package.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { ROOT, say } from './process.mjs';

export const SCENE_HASHES = 'dist/conformance/suites/processors/hashes.js';
export const PAGE_HASHES = 'dist/conformance/suites/processors/page-hashes.js';

export function fail(message: string): never {
  say(message);
  process.exit(2);
}

/** Each name and its hash, as soon as the program prints them. */
export async function* hashesFrom(
  [command, ...args]: string[],
  env = process.env,
): AsyncGenerator<[name: string, hash: string]> {
  const child = spawn(command, args, { cwd: ROOT, env, stdio: ['ignore', 'pipe', 'inherit'] });
  child.on('error', ({ message }) => fail(`${command} does not start: ${message}`));
  const ending = new Promise((resolve) => child.on('close', (status, signal) => resolve(status ?? signal)));
  for await (const line of createInterface(child.stdout)) {
    const [hash, ...name] = line.split(' ');
    yield [name.join(' '), hash];
  }
  if ((await ending) !== 0) fail(`${command} ended with ${await ending} while it drew.`);
}
