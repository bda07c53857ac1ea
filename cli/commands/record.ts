// `exact-gl record`: writes a scene's WebGL calls to a recording.
import createContext from '../../rasterizer/index.ts';
import { runSceneFile } from '../../scene/loading/run-file.ts';
import { formatRecording } from '../../scene/recording/format.ts';
import { record } from '../../scene/recording/record.ts';
import { writeWholeFile } from '../../support/files/write-file.ts';
import { counted } from '../../support/messages.ts';
import { type Outcome, Status } from '../outcome.ts';
import { destination } from '../output/destination.ts';
import { labelled } from '../output/words.ts';

export async function run({ out }: { out: string }, sceneFile: string): Promise<Outcome> {
  const { result, faults } = await runSceneFile(sceneFile, (scene) => record(scene, createContext));
  const { recording, frame } = result;
  const file = destination(out, sceneFile, '.jsonl');
  writeWholeFile(file, formatRecording(recording));
  const [calls, draws] = [recording.calls.length, frame.draws.length];
  return {
    status: Status.passed,
    json: { name: recording.name, file, calls, draws, driver: frame.driver, faults },
    text: [
      ...labelled('Warning', faults),
      `Wrote ${file} (${counted(calls, 'call')}, ${counted(draws, 'draw')}, recorded on ${frame.driver})`,
    ].join('\n'),
  };
}
