// `exact-gl render`: draws a scene to a PNG.
import { imageOf } from '../golden/image.ts';
import { writePng } from '../golden/png.ts';
import createContext from '../rasterizer/index.ts';
import { loadScene } from '../scene/load.ts';
import { render } from '../scene/render.ts';
import { destination } from './destination.ts';
import { type Outcome, Status } from './outcome.ts';

export async function run({ out }: { out: string }, sceneFile: string): Promise<Outcome> {
  const scene = await loadScene(sceneFile);
  const frame = await render(scene, createContext);
  const file = destination(out, sceneFile, '.png');
  writePng(file, imageOf(frame, 'color'));
  const { width, height, driver } = frame;
  return {
    status: Status.passed,
    json: { name: scene.name, file, width, height, driver },
    text: `Wrote ${file} (${width}x${height}, drawn by ${driver})`,
  };
}
