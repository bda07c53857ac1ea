// Whether memory levels off. No run returns to the event loop, and none asks for a garbage collection.
import { execFileSync } from 'node:child_process';
import { extname, join } from 'node:path';
import { type Outcome, Status } from '../../cli/outcome.ts';
import { table } from '../../cli/output/table.ts';

const RUN = join(import.meta.dirname, `memory-run${extname(import.meta.url)}`);

function ask<Answer>(...args: string[]): Answer {
  return JSON.parse(execFileSync(process.execPath, [...process.execArgv, RUN, ...args], { encoding: 'utf8' }));
}

export async function memoryRuns(scale: number, filter?: RegExp): Promise<Outcome> {
  const all = ask<string[]>();
  const names = all.filter((name) => filter?.test(name) ?? true);
  if (names.length === 0) throw new Error(`No run matches ${filter}. They are: ${all.join(', ')}.`);
  const runs = names.map((name) => {
    const { steps, megabytes } = ask<{ steps: number; megabytes: number[] }>(name, String(scale));
    return { name, steps, peaks: [0, 25, 50, 75].map((start) => Math.max(...megabytes.slice(start, start + 25))) };
  });
  const rows = runs.map(({ name, steps, peaks }) => [name, steps, ...peaks]);
  const text = table(['run', 'times', 'peak MB, 1st quarter', '2nd', '3rd', '4th'], rows);
  return { status: Status.passed, json: { runs }, text };
}
