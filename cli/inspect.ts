// `exact-gl inspect`: writes the inspector for a scene, as one HTML file.
import { writeWholeFile } from '../golden/write-file.ts';
import { inspectorPage } from '../inspector/inspect.ts';
import { loadScene } from '../scene/load.ts';
import { destination } from './destination.ts';
import { type Outcome, Status } from './outcome.ts';

export async function run({ out }: { out: string }, sceneFile: string): Promise<Outcome> {
  const scene = await loadScene(sceneFile);
  const file = destination(out, sceneFile, '.html');
  writeWholeFile(file, await inspectorPage(scene));
  return {
    status: Status.passed,
    json: { name: scene.name, file },
    text: `Wrote ${file}. Open it in a browser; it needs no server and no network.`,
  };
}
