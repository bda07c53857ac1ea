// Writes one frame of a canvas that a test has brought to the right state, for the commands that take a recording.
import { parse } from 'node:path';
import { checkPageOptions } from '../../page/options.ts';
import { frameOf, withFaults } from '../../scene/browser/host/frames.ts';
import { isRemote, locate, optionsIn, pageOf } from '../../scene/browser/host/remote.ts';
import { DEFAULT_TIMEOUT_MS, explained, faultsOf, settledPicture } from '../../scene/browser/host/settle.ts';
import { withoutCredentials } from '../../scene/page/urls.ts';
import { formatRecording } from '../../scene/recording/write.ts';
import { writeWholeFile } from '../../support/files/write-file.ts';
import type { BrowserSubject } from '../store/capture.ts';
import type { GoldenOptions } from '../test-runners/compare.ts';

export type CaptureFrameOptions = Pick<GoldenOptions, 'at' | 'timeout' | 'optional'>;

export interface CapturedFile {
  calls: number;
  draws: number;
  /** What has gone wrong in the page. The file has them too. */
  faults: string[];
}

const NOT_FOLLOWED =
  'On the virtual clock no next frame comes by itself. Call useExactGL(page, { clock: true, capture: true }).';

/** It waits for the page, and moves its clock, as `toMatchGolden` does. */
export async function captureFrame(
  canvas: BrowserSubject,
  file: string,
  options: CaptureFrameOptions = {},
): Promise<CapturedFile> {
  if (!isRemote(canvas) || typeof file !== 'string') {
    throw new TypeError(
      "captureFrame takes a canvas and a path, as in captureFrame(page.locator('canvas'), 'frame.jsonl').",
    );
  }
  const { at, optional, timeout = DEFAULT_TIMEOUT_MS } = options;
  checkPageOptions({ at, optional });
  const page = await pageOf(canvas);
  const { clock, capture } = await optionsIn(page.mainFrame());
  if (clock && !capture) throw new Error(NOT_FOLLOWED);
  await settledPicture(
    canvas,
    { ...options, timeout },
    { isExpected: ({ faults }) => faults.length === 0, takesOther: false, isAlike: () => true },
  );
  const frame = await frameOf(await locate(canvas, timeout), { name: parse(file).name }).catch(async (error: unknown) =>
    Promise.reject(await explained(error, page, options)),
  );
  const faults = [...(await faultsOf(page, options)), ...frame.faults.map(withoutCredentials)];
  const { recording, changing } = withFaults(frame, faults, file);
  writeWholeFile(file, formatRecording(recording, changing));
  return { calls: frame.calls, draws: frame.draws, faults };
}
