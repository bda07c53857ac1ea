// `exact-gl record`: writes a scene's WebGL calls, or one frame of a page, to a recording.
import createContext from '../../rasterizer/index.ts';
import { checkSceneFile } from '../../scene/loading/load.ts';
import { runSceneFile } from '../../scene/loading/run-file.ts';
import type { PageOptions } from '../../page/options.ts';
import { isPage } from '../../scene/page/options.ts';
import { formatRecording } from '../../scene/recording/format.ts';
import { isDraw } from '../../scene/recording/methods.ts';
import { record } from '../../scene/recording/record.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import { writeWholeFile } from '../../support/files/write-file.ts';
import { counted } from '../../support/messages.ts';
import { type Outcome, Status } from '../outcome.ts';
import { destination } from '../output/destination.ts';
import { DRIVER, labelled } from '../output/words.ts';

interface Recorded {
  recording: Recording;
  changing?: Set<string>;
  faults: string[];
}

async function recordFile(file: string, options: PageOptions): Promise<Recorded> {
  if (isPage(file)) {
    await checkSceneFile(file, options);
    const { recordPage } = await import('../../scene/page/record-page.ts');
    const { recording, changing, diagnosis } = await recordPage(file, options);
    return { recording, changing, faults: diagnosis.faults };
  }
  const { result, faults } = await runSceneFile(file, (scene) => record(scene, createContext), options);
  return { recording: result.recording, faults };
}

export async function run({ out, ...options }: PageOptions & { out: string }, sceneFile: string): Promise<Outcome> {
  const { recording, changing, faults } = await recordFile(sceneFile, options);
  const file = destination(out, sceneFile, '.jsonl');
  writeWholeFile(file, formatRecording(recording, changing));
  const [calls, draws] = [recording.calls.length, recording.calls.filter(({ call }) => isDraw(call)).length];
  return {
    status: Status.passed,
    json: { name: recording.name, file, calls, draws, driver: DRIVER, faults },
    text: [
      ...labelled('Warning', faults),
      `Wrote ${file} (${counted(calls, 'call')}, ${counted(draws, 'draw')}, recorded on ${DRIVER})`,
    ].join('\n'),
  };
}
