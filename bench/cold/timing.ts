// Times whole processes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { median } from '../score.ts';

/** Node's arguments, and additions to the environment. */
export type Run = [args: string[], env?: NodeJS.ProcessEnv];

/** The clock stops at the process's first output. */
async function time([args, env]: Run): Promise<number> {
  const start = performance.now();
  const child = spawn(process.execPath, [...process.execArgv, ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 2],
  });
  let milliseconds = NaN;
  child.stdout!.once('data', () => (milliseconds = performance.now() - start));
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`node ${args.join(' ')} ended with status ${status}.`);
  return milliseconds;
}

/** The runs take turns. The first round fills the caches, and does not count. */
export async function medians(runs: Run[], rounds: number): Promise<number[]> {
  const times = runs.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) for (const [i, run] of runs.entries()) times[i].push(await time(run));
  return times.map((all) => median(all.slice(1)));
}
