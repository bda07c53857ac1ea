// `exact-gl inspect`: writes the inspector for a scene, as one HTML file.
import { writeWholeFile } from '../golden/write-file.ts';
import { inspectorPage } from '../inspector/inspect.ts';
import { runSceneFile } from '../scene/run-file.ts';
import { destination } from './destination.ts';
import { type Outcome, Status } from './outcome.ts';
import { labelled } from './words.ts';

export async function run({ out }: { out: string }, sceneFile: string): Promise<Outcome> {
  const { scene, result: page, faults } = await runSceneFile(sceneFile, inspectorPage);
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
