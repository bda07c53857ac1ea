// `exact-gl explain`: one pixel's history.
import { explain, type ExplainOptions, formatExplanation } from '../../inspector/index.ts';
import { runSceneFile } from '../../scene/loading/run-file.ts';
import { type Outcome, Status } from '../outcome.ts';
import { spelledOut } from '../output/spell-out.ts';
import { labelled } from '../output/words.ts';

interface Options extends ExplainOptions {
  pixel: [x: number, y: number];
}

export async function run(
  { pixel, framebuffer, image, layer, before, ...options }: Options,
  sceneFile: string,
): Promise<Outcome> {
  const where = { framebuffer, image, layer, before };
  const { result, faults } = await runSceneFile(sceneFile, (scene) => explain(scene, pixel, where), options);
  const text = [...labelled('Warning', faults), formatExplanation(result)].join('\n');
  return { status: Status.passed, json: spelledOut({ ...result, faults }), text };
}
