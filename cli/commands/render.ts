// `exact-gl render`: draws a scene to a PNG.
import createContext from '../../rasterizer/index.ts';
import { imageOf } from '../../scene/frame-image.ts';
import { runSceneFile } from '../../scene/loading/run-file.ts';
import { render } from '../../scene/render.ts';
import { writePng } from '../../support/image/png.ts';
import { type Outcome, Status } from '../outcome.ts';
import { destination } from '../output/destination.ts';
import { labelled } from '../output/words.ts';

/** A picture with a fault behind it is written too, since it helps to find the fault. */
export async function run({ out }: { out: string }, sceneFile: string): Promise<Outcome> {
  const { scene, result: frame, faults } = await runSceneFile(sceneFile, (loaded) => render(loaded, createContext));
  const file = destination(out, sceneFile, '.png');
  writePng(file, imageOf(frame, 'color'));
  const { width, height, driver } = frame;
  const caveat = faults.length > 0 ? ', which has a fault behind it' : '';
  return {
    status: faults.length > 0 ? Status.differences : Status.passed,
    json: { name: scene.name, file, width, height, driver, faults },
    text: [...labelled('Fault', faults), `Wrote ${file} (${width}x${height}, drawn by ${driver})${caveat}`].join('\n'),
  };
}
