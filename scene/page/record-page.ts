// Runs a page, and gives the calls with which it drew its picture.
import { parse } from 'node:path';
import { SceneError } from '../errors.ts';
import { type Diagnosis, diagnoseShown } from '../faults.ts';
import type { Capabilities, Recording } from '../recording/recording.ts';
import type { PageOptions } from '../../page/options.ts';
import { PageRecorder } from './page-recorder.ts';
import { runPage } from './run-page.ts';

export type CapabilitiesByVersion = Record<'webgl1' | 'webgl2', Capabilities>;

export interface PageRecording {
  recording: Recording;
  diagnosis: Diagnosis;
}

/** `capabilities` are those of the implementation that will replay. The page is offered nothing beyond them. */
export async function recordPage(
  file: string,
  options: PageOptions,
  capabilities?: CapabilitiesByVersion,
): Promise<PageRecording> {
  let hasWithheld = false;
  const recorders = new WeakMap<WebGL2RenderingContext, PageRecorder>();
  const tap = (gl: WebGL2RenderingContext): PageRecorder =>
    recorders.set(gl, new PageRecorder(gl, capabilities, () => (hasWithheld = true))).get(gl)!;
  try {
    const recorded = await runPage(file, options, tap, (shown) => {
      if (shown.isWebGL) {
        return {
          recording: recorders.get(shown.contexts[0])!.recording(parse(file).name),
          diagnosis: diagnoseShown(shown),
        };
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
  return recordPage(file, options);
}
