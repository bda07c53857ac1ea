// Brings a frame that was captured in a browser to Node.
import type { JSHandle } from 'playwright-core';
import type { PageOptions } from '../../../page/options.ts';
import type { CapturedFrame } from '../../capture/frame-capturer.ts';
import type { CapabilitiesByVersion } from '../../capture/limited-context.ts';
import { sceneNameOf } from '../../page/options.ts';
import type { PageRecording } from '../../page/record-page.ts';
import { labelOf } from '../../page/urls.ts';
import { parseRecording } from '../../recording/format.ts';
import type { CaptureFrameOptions, FrameFile } from '../capture-frame.ts';
import type { ExactGL } from '../script.ts';
import { MOST_AT_ONCE, type RemoteCanvas } from './remote.ts';
import { runInBrowser } from './run-page.ts';

declare const exactGL: ExactGL;

async function fetchText(file: JSHandle<FrameFile>, isHistory: boolean): Promise<string> {
  for (let text = ''; ;) {
    const part = await file.evaluate(
      ({ text, history }, { isHistory, start, length }) =>
        (isHistory ? history!.text : text).slice(start, start + length),
      { isHistory, start: text.length, length: MOST_AT_ONCE },
    );
    text += part;
    if (part.length < MOST_AT_ONCE) return text;
  }
}

export async function frameOf({ frame, canvas }: RemoteCanvas, options: CaptureFrameOptions): Promise<FrameFile> {
  const handle = await frame.evaluateHandle(({ canvas, options }) => exactGL.captureFrame(canvas as string, options), {
    canvas,
    options,
  });
  try {
    const { history, ...rest } = await handle.evaluate((file) => ({
      ...file,
      text: '',
      history: file.history && { ...file.history, text: '' },
    }));
    return {
      ...rest,
      text: await fetchText(handle, false),
      history: history && { ...history, text: await fetchText(handle, true) },
    };
  } finally {
    await handle.dispose();
  }
}

/** The data that the page wrote without deflating it. */
const PLAIN_DATA = /^\{"data":"([^"]+)","base64"/gm;

/** The page's own text lacks the faults that only Node has seen, and may quote a URL's credentials. */
export function withFaults({ text }: FrameFile, faults: string[], label: string): CapturedFrame {
  const changing = new Set(Array.from(text.matchAll(PLAIN_DATA), ([, hash]) => hash));
  return { recording: { ...parseRecording(text, label), faults }, changing };
}

/** As `recordPage` does in Node. */
export async function recordInBrowser(
  source: string,
  options: PageOptions,
  capabilities?: CapabilitiesByVersion,
): Promise<PageRecording> {
  const [name, label] = [sceneNameOf(source), labelOf(source)];
  let hasRun = false;
  const take = (canvas: RemoteCanvas): Promise<FrameFile> => {
    hasRun = true;
    return frameOf(canvas, { name });
  };
  const keepsHistory = capabilities !== undefined;
  const run = (limits?: CapabilitiesByVersion): Promise<FrameFile> =>
    runInBrowser(source, options, { take, scriptOptions: { capture: true, keepsHistory, capabilities: limits } });

  let file = await run(capabilities).catch((error: unknown) =>
    hasRun && keepsHistory ? undefined : Promise.reject(error),
  );
  // A page that cannot do without an extension gets it, and the other side then says that it lacks it.
  if (file === undefined || (file.hasWithheld && file.faults.length > 0)) file = await run();
  const { faults, hints, history } = file;
  return {
    ...withFaults(file, faults, label),
    diagnosis: { faults, hints },
    history: history && {
      recording: parseRecording(history.text, label),
      isWhole: history.isWhole,
      isBuiltOn: history.isBuiltOn,
    },
  };
}
