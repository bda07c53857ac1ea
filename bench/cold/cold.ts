// Cold start: the time from starting a process to its first picture.
import { extname, join } from 'node:path';
import { type Outcome, Status } from '../../cli/outcome.ts';
import { table } from '../../cli/output/table.ts';
import { ensureDisplay } from '../../reference/display.ts';
import { THREE_SCENES } from '../workloads/core/three.ts';
import { medians } from './timing.ts';

const [FIRST_PICTURE, ONE_TRIANGLE] = ['first-picture', 'one-triangle'].map((name) =>
  join(import.meta.dirname, name + extname(import.meta.url)),
);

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
