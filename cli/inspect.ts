// `exact-gl inspect`: writes the inspector for a scene, as one HTML file.
import { writeFile } from 'node:fs/promises';
import { inspectorPage } from '../inspector/inspect.ts';
import { loadScene } from '../scene/load.ts';
import { destination } from './destination.ts';
import { type Outcome, Status } from './outcome.ts';

export async function run({ out }: { out: string }, sceneFile: string): Promise<Outcome> {
  const scene = await loadScene(sceneFile);
  const file = await destination(out, sceneFile, '.html');
  await writeFile(file, await inspectorPage(scene));
  return {
    status: Status.passed,
    json: { name: scene.name, file },
    text: `Wrote ${file}. Open it in a browser; it needs no server and no network.`,
  };
}
