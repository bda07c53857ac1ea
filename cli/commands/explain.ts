// `exact-gl explain`: one pixel's history.
import { explain, formatExplanation } from '../../inspector/index.ts';
import { runSceneFile } from '../../scene/loading/run-file.ts';
import type { PageOptions } from '../../page/options.ts';
import { type Outcome, Status } from '../outcome.ts';
import { labelled } from '../output/words.ts';

interface Options extends PageOptions {
  pixel: [x: number, y: number];
  framebuffer: number;
}

/** JSON has no NaN and no infinities, and those are often the very thing that went wrong. */
function spellOut(_: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

export async function run({ pixel, framebuffer, ...options }: Options, sceneFile: string): Promise<Outcome> {
  const { result, faults } = await runSceneFile(sceneFile, (scene) => explain(scene, pixel, { framebuffer }), options);
  const json = JSON.parse(JSON.stringify({ ...result, faults }, spellOut)) as object;
  return { status: Status.passed, json, text: [...labelled('Warning', faults), formatExplanation(result)].join('\n') };
}
