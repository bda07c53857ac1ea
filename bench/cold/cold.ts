// Cold start: the time from starting a process to its first picture.
import { extname, join } from 'node:path';
import { type Outcome, Status } from '../../cli/outcome.ts';
import { table } from '../../cli/output/table.ts';
import { ensureDisplay } from '../../reference/display.ts';
import { THREE_SCENES } from '../workloads/core/three.ts';
import { freshCaches } from './caches.ts';
import { medians, type Run } from './timing.ts';

/** In milliseconds, and the reference's time over ours. */
type Times = Record<'ours' | 'reference' | 'ratio', number>;

/** With both sides' caches on disk warm, and with both off. */
interface SceneTimes {
  name: string;
  warm: Times;
  off: Times;
}

const [FIRST_PICTURE, ONE_TRIANGLE] = ['first-picture', 'one-triangle'].map((name) =>
  join(import.meta.dirname, name + extname(import.meta.url)),
);

const OFF = { EXACT_GL_CACHE: 'off', MESA_SHADER_CACHE_DISABLE: 'true' };

async function timeScene(name: string, rounds: number): Promise<SceneTimes> {
  const [ours, reference] = ['ours', 'reference'].map((side) => [FIRST_PICTURE, side, name]);
  const runs = [freshCaches(), OFF].flatMap((env): Run[] => [
    [ours, env],
    [reference, env],
  ]);
  const [oursWarm, referenceWarm, oursOff, referenceOff] = await medians(runs, rounds);
  return {
    name,
    warm: { ours: oursWarm, reference: referenceWarm, ratio: referenceWarm / oursWarm },
    off: { ours: oursOff, reference: referenceOff, ratio: referenceOff / oursOff },
  };
}

export async function coldStart(rounds: number, filter?: RegExp): Promise<Outcome> {
  const names = Object.keys(THREE_SCENES).filter((name) => filter?.test(name) ?? true);
  if (names.length === 0)
    throw new Error(`No scene matches ${filter}. They are: ${Object.keys(THREE_SCENES).join(', ')}.`);
  // headless-gl is spared the start of an X server.
  await ensureDisplay();
  const [node, warm, off] = await medians(
    [[['-p', '0']], [[ONE_TRIANGLE], freshCaches()], [[ONE_TRIANGLE], OFF]],
    3 * rounds,
  );
  const scenes = [];
  for (const name of names) scenes.push(await timeScene(name, rounds));
  const cells = ({ ours, reference, ratio }: Times): string[] => [
    ours.toFixed(0),
    reference.toFixed(0),
    ratio.toFixed(2),
  ];
  const rows = scenes.map((scene) => [scene.name, ...cells(scene.warm), ...cells(scene.off)]);
  const text = [
    table(['scene', 'warm: ours ms', 'reference ms', 'speed', 'off: ours ms', 'reference ms', 'speed'], rows),
    `\nOne triangle: ${warm.toFixed(0)} ms with the cache warm, and ${off.toFixed(0)} with it off.`,
    `Starting Node takes ${node.toFixed(0)} ms of that.`,
  ].join('\n');
  return { status: Status.passed, json: { node, triangle: { warm, off }, scenes }, text };
}
