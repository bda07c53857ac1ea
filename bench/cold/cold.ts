// Cold start: the time from starting a process to its first picture.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { extname, join } from 'node:path';
import { type Outcome, Status } from '../../cli/outcome.ts';
import { table } from '../../cli/output/table.ts';
import { ensureDisplay } from '../../reference/display.ts';
import { median } from '../score.ts';
import { THREE_SCENES } from '../workloads/three.ts';

type Run = [args: string[], env?: NodeJS.ProcessEnv];

const [FIRST_PICTURE, ONE_TRIANGLE] = ['first-picture', 'one-triangle'].map((name) =>
  join(import.meta.dirname, name + extname(import.meta.url)),
);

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

/** The runs take turns. The first round fills the file cache and Mesa's, and does not count. */
async function medians(runs: Run[], rounds: number): Promise<number[]> {
  const times = runs.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) for (const [i, run] of runs.entries()) times[i].push(await time(run));
  return times.map((all) => median(all.slice(1)));
}

export async function coldStart(rounds: number): Promise<Outcome> {
  // headless-gl is spared the start of an X server.
  await ensureDisplay();
  const [node, triangle] = await medians([[['-p', '0']], [[ONE_TRIANGLE]]], 3 * rounds);
  const scenes = [];
  for (const name of Object.keys(THREE_SCENES)) {
    const reference = [FIRST_PICTURE, 'reference', name];
    const [ours, uncached, cached] = await medians(
      [
        [[FIRST_PICTURE, 'ours', name]],
        [reference, { MESA_SHADER_CACHE_DISABLE: 'true' }],
        [reference, { MESA_SHADER_CACHE_DISABLE: 'false' }],
      ],
      rounds,
    );
    scenes.push({
      name,
      milliseconds: { ours, uncached, cached },
      ratios: { uncached: uncached / ours, cached: cached / ours },
    });
  }
  const rows = scenes.map(({ name, milliseconds, ratios }) => [
    name,
    ...Object.values(milliseconds).map((value) => value.toFixed(0)),
    ...Object.values(ratios).map((value) => value.toFixed(2)),
  ]);
  const text = [
    table(['scene', 'ours ms', 'Mesa, no cache', 'Mesa, cached', 'speed, no cache', 'speed, cached'], rows),
    `\nOne triangle: ${triangle.toFixed(0)} ms, which is ${(triangle - node).toFixed(0)} ms more than starting Node.`,
  ].join('\n');
  return { status: Status.passed, json: { node, triangle, scenes }, text };
}
