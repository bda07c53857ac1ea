// `exact-gl inspect`: writes the inspector for a scene, as one HTML file.
import { inspectorPage } from '../../inspector/inspect.ts';
import { runSceneFile } from '../../scene/loading/run-file.ts';
import type { PageOptions } from '../../page/options.ts';
import { writeWholeFile } from '../../support/files/write-file.ts';
import { type Outcome, Status } from '../outcome.ts';
import { destination } from '../output/destination.ts';
import { labelled } from '../output/words.ts';

export async function run({ out, ...options }: PageOptions & { out: string }, sceneFile: string): Promise<Outcome> {
  const { scene, result: page, faults } = await runSceneFile(sceneFile, inspectorPage, options);
  const file = destination(out, sceneFile, '.html');
  writeWholeFile(file, page);
  return {
    status: Status.passed,
    json: { name: scene.name, file, faults },
    text: [
      ...labelled('Warning', faults),
      `Wrote ${file}. Open it in a browser; it needs no server and no network.`,
    ].join('\n'),
  };
}
