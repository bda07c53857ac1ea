// `exact-gl diff`: what changed between two scenes, pages or recordings.
import { differenceOf, formatDifference } from '../../inspector/diff/diff.ts';
import { optionsForEach, recordingOf } from '../../inspector/replay/recording-of.ts';
import type { PageOptions } from '../../page/options.ts';
import { runSceneFile } from '../../scene/loading/run-file.ts';
import { isUrl, labelOf } from '../../scene/page/urls.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import { type Outcome, Status } from '../outcome.ts';
import { labelled } from '../output/words.ts';

export async function run(options: PageOptions, ...files: string[]): Promise<Outcome> {
  const recordings: Recording[] = [];
  const faults: string[] = [];
  for (const [at, own] of optionsForEach(files, options).entries()) {
    const run = await runSceneFile(files[at], (scene) => recordingOf(scene, {}), own);
    const name = isUrl(files[at]) ? labelOf(files[at]) : files[at];
    recordings.push({ ...run.result, name });
    faults.push(...run.faults.map((fault) => `${name}: ${fault}`));
  }
  const difference = differenceOf(recordings[0], recordings[1]);
  return {
    status: difference.pixels === 0 && difference.changes.length === 0 ? Status.passed : Status.differences,
    json: { ...difference, faults },
    text: [...labelled('Warning', faults), formatDifference(difference)].join('\n'),
  };
}
