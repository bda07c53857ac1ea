// Runs a page, and captures the frame of its picture.
import { parse } from 'node:path';
import type { EventLoop } from '../../page/clock/event-loop.ts';
import type { PageOptions } from '../../page/options.ts';
import type { ContextTap } from '../../page/webgl/surface.ts';
import { type CapturedFrame, FrameCapturer } from '../capture/frame-capturer.ts';
import { type CapabilitiesByVersion, limitedContext } from '../capture/limited-context.ts';
import { SceneError } from '../errors.ts';
import { type Diagnosis, diagnoseShown } from '../faults.ts';
import { runsInBrowser } from './options.ts';
import { runPage } from './run-page.ts';

export type { CapabilitiesByVersion };

export interface PageRecording extends CapturedFrame {
  diagnosis: Diagnosis;
}

/**
 * `capabilities` are those of the implementation that will validate the page. The page is then offered nothing beyond
 * them, unless `isLimited` is false, and its history is kept.
 */
export async function recordPage(
  file: string,
  options: PageOptions,
  capabilities?: CapabilitiesByVersion,
  isLimited = true,
): Promise<PageRecording> {
  if (runsInBrowser(file, options)) {
    return (await import('../browser/host/frames.ts')).recordInBrowser(file, options, capabilities);
  }
  let hasWithheld = false;
  const capturers = new WeakMap<WebGL2RenderingContext, FrameCapturer>();
  const tap = (gl: WebGL2RenderingContext, loop: EventLoop): ContextTap => {
    const keepsHistory = capabilities !== undefined;
    capturers.set(gl, new FrameCapturer(gl, { frameNumber: () => loop.comingFrame, keepsHistory }));
    return limitedContext(gl, isLimited ? capabilities : undefined, () => (hasWithheld = true));
  };
  try {
    const recorded = await runPage(file, options, tap, (shown) => {
      if (shown.isWebGL) {
        const diagnosis = diagnoseShown(shown);
        const frame = capturers.get(shown.contexts[0])!.capture(parse(file).name, shown.isBlank === true);
        return { ...frame, recording: { ...frame.recording, faults: diagnosis.faults }, diagnosis };
      }
      throw new SceneError(
        `${file}: the canvas ${options.canvas} has no WebGL context, so there are no calls to record. ` +
          'Choose the canvas that WebGL draws on, or leave the choice to exact-gl.',
      );
    });
    if (!hasWithheld || recorded.diagnosis.faults.length === 0) return recorded;
  } catch (error) {
    if (!hasWithheld) throw error;
  }
  // A page that cannot do without an extension gets it, and the other side then says that it lacks it.
  return recordPage(file, options, capabilities, false);
}
