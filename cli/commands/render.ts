// `exact-gl render`: draws a scene to a PNG.
import { renderSceneFile } from '../../scene/loading/run-file.ts';
import type { PageOptions } from '../../page/options.ts';
import { sceneNameOf } from '../../scene/page/options.ts';
import { writePng } from '../../support/image/png.ts';
import { type Outcome, Status } from '../outcome.ts';
import { destination } from '../output/destination.ts';
import { DRIVER, labelled } from '../output/words.ts';

/** A picture with a fault behind it is written too, since it helps to find the fault. */
export async function run({ out, ...options }: PageOptions & { out: string }, sceneFile: string): Promise<Outcome> {
  const { image, faults } = await renderSceneFile(sceneFile, options);
  const file = destination(out, sceneFile, '.png');
  writePng(file, image);
  const { width, height } = image;
  const caveat = faults.length > 0 ? ', which has a fault behind it' : '';
  return {
    status: faults.length > 0 ? Status.differences : Status.passed,
    json: { name: sceneNameOf(sceneFile), file, width, height, driver: DRIVER, faults },
    text: [...labelled('Fault', faults), `Wrote ${file} (${width}x${height}, drawn by ${DRIVER})${caveat}`].join('\n'),
  };
}
