// Runs the test files that it is given with uvu, one after another, so that they share the cost of loading the source.
// It stops after a file that failed or changed a global, and `runTestFiles` starts another process for the rest.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { NEXT_FILE } from './outcomes.mjs';

// These two are how uvu's own command keeps `test.run()` from starting the tests at once.
/** @type {unknown[][]} */
const queue = [];
Object.assign(globalThis, { UVU_DEFER: 1, UVU_QUEUE: queue });
const { exec } = await import('uvu');

const sharedState = () => JSON.stringify([Object.getOwnPropertyNames(globalThis).sort(), process.env, process.cwd()]);

for (const file of process.argv.slice(2)) {
  const before = sharedState();
  process.stdout.write(NEXT_FILE);
  queue.splice(0, Infinity, [file]);
  await import(pathToFileURL(resolve(file)).href);
  await exec();
  if (process.exitCode || sharedState() !== before) break;
}
