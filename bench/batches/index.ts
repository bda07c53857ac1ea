// `npm run bench-batches`: the grass drawn separately, merged and instanced, still and moving.
import { availableParallelism, cpus } from 'node:os';
import { Command } from 'commander';
import { integerFrom } from '../../cli/arguments.ts';
import { table } from '../../cli/output/table.ts';
import createContext from '../../rasterizer/index.ts';
import { ensureDisplay } from '../../reference/display.ts';
import { createReferenceContext } from '../../reference/headless-gl/context.ts';
import type { CreateContext } from '../../scene/scene.ts';
import { measureWays, SIZE, type Setting } from './measure.ts';

const TUFTS = 2000;
const SETTINGS: Setting[] = [1, 5, 25].flatMap((blades) =>
  [0, TUFTS / 10, TUFTS].map((moving) => ({ tufts: TUFTS, blades, moving })),
);

const SIDES: Record<string, CreateContext> = {
  'exact-gl': (width, height, options) => createContext(width, height, { ...options, threads: 1 }),
  'headless-gl': createReferenceContext,
};

const { frames, json } = new Command('npm run bench-batches --')
  .description('Times a field of grass that is drawn separately, merged and instanced.')
  .option('--frames <n>', 'timed frames for each figure', integerFrom(1), 15)
  .option('--json', 'one JSON document on standard output')
  .parse()
  .opts<{ frames: number; json?: boolean }>();

await ensureDisplay();
const results = Object.entries(SIDES).flatMap(([side, create]) =>
  SETTINGS.map((setting) => ({ side, ...setting, times: measureWays(create, setting, frames) })),
);
const machine = `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`;

if (json) console.log(JSON.stringify({ machine, frames, results }, null, 2));
else {
  console.log(`${TUFTS} tufts at ${SIZE}x${SIZE}; median milliseconds of ${frames} frames; ${machine}`);
  const ways = Object.keys(results[0].times);
  const head = [
    'Side',
    'Vertices a tuft',
    'Moving',
    ...ways.map((way) => `CPU ${way}`),
    ...ways.map((way) => `Wall ${way}`),
  ];
  const rows = results.map(({ side, blades, moving, times }) => [
    side,
    blades * 5,
    moving,
    ...(['cpu', 'wall'] as const).flatMap((clock) => Object.values(times).map((time) => time[clock].toFixed(1))),
  ]);
  console.log(table(head, rows));
}
