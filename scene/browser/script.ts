// `exact-gl/browser.js`: puts exact-gl in place of the browser's WebGL, and gives the page the global `exactGL`.
// source.ts makes the one script of it.
import type { Agent, BrowserOptions } from '../../page/browser/agent.ts';
import type { AnyCanvas } from '../../page/browser/canvas/registry.ts';
import { type ClockControls, clockControlsOf } from '../../page/browser/clock/controls.ts';
import { install } from '../../page/browser/install.ts';
import type { Launch, Script } from '../../page/browser/program.ts';
import { keepJournals } from '../../rasterizer/journal.ts';
import { captureFrame, type CaptureFrameOptions, type FrameFile, installCapture } from './capture-frame.ts';
import { type Picture, takePicture } from './picture.ts';

export interface ExactGL extends ClockControls {
  readonly options: Readonly<BrowserOptions>;
  /** The frame on show, of a canvas, of the one that a selector matches, or else of the largest with a WebGL context. */
  picture(canvas?: AnyCanvas | string): Promise<Picture>;
  /** A frame of such a canvas as a recording: with the option `capture` the one on show, and otherwise the next. */
  captureFrame(canvas?: AnyCanvas | string | null, options?: CaptureFrameOptions): Promise<FrameFile>;
}

function defineExactGL(agent: Agent): void {
  const clock = clockControlsOf(agent);
  const value: ExactGL = {
    options: { ...agent.options },
    ...clock,
    picture: (canvas) => takePicture(agent, canvas),
    captureFrame: (canvas, options) => captureFrame(agent, clock, canvas, options),
  };
  installCapture(agent);
  Object.defineProperty(agent.global, 'exactGL', { value, writable: true, configurable: true });
}

/** As a file, the script takes its options from a global that was set before it, or from its tag. */
function optionsOfPage(): BrowserOptions {
  const { clock, threads, capture } = globalThis.document?.currentScript?.dataset ?? {};
  return {
    clock: clock !== undefined && clock !== 'false',
    capture: capture !== undefined && capture !== 'false',
    threads: threads === undefined ? undefined : Number(threads),
    ...Reflect.get(globalThis, 'exactGLOptions'),
  };
}

export function start(script: Script, launch: Launch = { options: optionsOfPage() }): void {
  if (launch.options.digest) keepJournals();
  install(script, launch, defineExactGL);
}
