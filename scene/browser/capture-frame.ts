// In the browser: captures a frame of a canvas as a recording, in whichever window or worker draws it.
import type { Agent, BrowserOptions } from '../../page/browser/agent.ts';
import type { CanvasBacking } from '../../page/browser/canvas/backing.ts';
import { canvasesOf } from '../../page/browser/canvas/canvases.ts';
import { chooseCanvas } from '../../page/browser/canvas/choose.ts';
import { canvasRequest } from '../../page/browser/canvas/placeholders.ts';
import type { AnyCanvas } from '../../page/browser/canvas/registry.ts';
import type { ClockControls } from '../../page/browser/clock/controls.ts';
import { FrameCapturer } from '../capture/frame-capturer.ts';
import { type CapabilitiesByVersion, limitedContext } from '../capture/limited-context.ts';
import { callLogOf, diagnose } from '../faults.ts';
import { isDraw } from '../recording/methods.ts';
import { formatRecording } from '../recording/write.ts';
import type { History } from '../scene.ts';

/** What a command adds to the script's options for a page that it will validate. Either implies `capture`. */
export interface CaptureOptions extends BrowserOptions {
  /** Those of the implementation that will replay. The page is offered nothing beyond them. */
  capabilities?: CapabilitiesByVersion;
  /** Whether a captured frame comes with its history. */
  keepsHistory?: boolean;
}

export interface CaptureFrameOptions {
  /** For the recording's header. By default `frame`. */
  name?: string;
  /**
   * How many milliseconds to wait for the canvas's next frame; the virtual clock is moved on meanwhile. If none comes, the
   * recording has the picture that the canvas shows, and no draw. 1,000 by default. With `capture` there is no wait.
   */
  wait?: number;
}

export interface FrameFile {
  /** The recording, to be saved as a `.jsonl` file. */
  text: string;
  calls: number;
  draws: number;
  /** What has gone wrong in the page. They are in the recording too. */
  faults: string[];
  hints: string[];
  /** With `keepsHistory`, unless this is the first frame. Its recording is a text too. */
  history?: Omit<History, 'recording'> & { text: string };
  /** With `capabilities`: whether the page asked for an extension that is not among them. */
  hasWithheld: boolean;
}

const DEFAULT_WAIT_MS = 1000;
const POLL_MS = 4;
const FRAME_MS = 1000 / 60;

/** Taken as the script loads, before the virtual clock or the page can replace them. */
const realTimeout = setTimeout.bind(globalThis);
const realNow = performance.now.bind(performance);

interface Watch {
  /** How many frames the agent has shown. */
  frames: number;
  hasWithheld: boolean;
}

const WATCHES = new WeakMap<Agent, Watch>();
const COUNTED = new WeakSet<Agent>();
/** By context. One that is followed only until its next frame also has the number of calls that wait for that. */
const CAPTURERS = new WeakMap<object, { capturer: FrameCapturer; waiting?: number }>();

function follow(agent: Agent, gl: WebGL2RenderingContext, keepsHistory = false): FrameCapturer {
  const watch = WATCHES.get(agent)!;
  if (!COUNTED.has(agent)) agent.frames.onPresent(() => void watch.frames++);
  COUNTED.add(agent);
  let requested: number | undefined;
  const frameNumber = (): number => {
    // Frames that nobody asks for do not happen, and a page that draws from a timer would have one frame for ever.
    if (requested !== watch.frames) agent.frames.request();
    return (requested = watch.frames);
  };
  return new FrameCapturer(gl, { frameNumber, keepsHistory });
}

/** Resolves to whether the context has been followed from the first. A context has one follower, which calls share. */
const beginCapture = canvasRequest('beginCapture', ({ agent, surface: { untapped: gl } }): boolean => {
  if (!CAPTURERS.has(gl)) CAPTURERS.set(gl, { capturer: follow(agent, gl), waiting: 0 });
  const entry = CAPTURERS.get(gl)!;
  if (entry.waiting !== undefined) entry.waiting++;
  return entry.waiting === undefined;
});

const hasWholeFrame = canvasRequest(
  'hasWholeFrame',
  ({ surface }) => CAPTURERS.get(surface.untapped)!.capturer.hasWholeFrame,
);

function fileOf(
  { agent, surface }: CanvasBacking,
  capturer: FrameCapturer,
  name: string,
  pageFaults: string[],
): FrameFile {
  const gl = surface.untapped;
  surface.listener.beforeUse?.();
  if (gl.isContextLost()) throw new Error(`The canvas lost its context, and so its picture. ${surface.whyLost}`.trim());
  const { recording, changing, history } = capturer.capture(name, surface.isBlank);
  const { faults: own, hints } = diagnose(callLogOf(gl));
  const faults = [...new Set([...pageFaults, ...agent.faults, ...own])];
  return {
    text: formatRecording({ ...recording, faults }, changing),
    calls: recording.calls.length,
    draws: recording.calls.filter(({ call }) => isDraw(call)).length,
    ...{ faults, hints, hasWithheld: WATCHES.get(agent)!.hasWithheld },
    history: history && {
      text: formatRecording(history.recording),
      isWhole: history.isWhole,
      isBuiltOn: history.isBuiltOn,
    },
  };
}

const endCapture = canvasRequest('endCapture', (backing, name: string, pageFaults: string[]): FrameFile => {
  const gl = backing.surface.untapped;
  const entry = CAPTURERS.get(gl)!;
  try {
    return fileOf(backing, entry.capturer, name, pageFaults);
  } finally {
    if (entry.waiting !== undefined && --entry.waiting === 0) {
      entry.capturer.stop();
      CAPTURERS.delete(gl);
    }
  }
});

/** On the virtual clock no frame comes unless time is moved on. `advance` does that. */
async function awaitFrame(canvas: AnyCanvas, wait: number, advance?: ClockControls['advance']): Promise<void> {
  const began = realNow();
  for (let waited = 0; waited < wait && (await hasWholeFrame(canvas)) === false;) {
    await (advance?.(FRAME_MS) ?? new Promise((wake) => realTimeout(wake, POLL_MS)));
    waited = advance === undefined ? realNow() - began : waited + FRAME_MS;
  }
}

/** Call it for each window and worker, before the page runs. */
export function installCapture(agent: Agent): void {
  const { capture, capabilities, keepsHistory }: CaptureOptions = agent.options;
  const watch: Watch = { frames: 0, hasWithheld: false };
  WATCHES.set(agent, watch);
  if (capture !== true && capabilities === undefined && keepsHistory !== true) return;
  canvasesOf(agent).tap = (gl) => {
    CAPTURERS.set(gl, { capturer: follow(agent, gl, keepsHistory) });
    return limitedContext(gl, capabilities, () => (watch.hasWithheld = true));
  };
}

/** Of a canvas, of the one that a selector matches, or else of the largest with a WebGL context. */
export async function captureFrame(
  agent: Agent,
  { advance }: ClockControls,
  wanted?: AnyCanvas | string | null,
  { name = 'frame', wait = DEFAULT_WAIT_MS }: CaptureFrameOptions = {},
): Promise<FrameFile> {
  if (typeof wait !== 'number' || !(wait >= 0))
    throw new RangeError('The wait must be a number of milliseconds, from 0 up.');
  const canvas = await chooseCanvas(agent, wanted);
  const movesClock = agent.options.clock === true && agent.isWindow;
  if ((await beginCapture(canvas)) === false) {
    await awaitFrame(canvas, wait, movesClock ? advance : undefined).catch(async (error: unknown) => {
      await endCapture(canvas, '', []).catch(() => undefined);
      throw error;
    });
  }
  const file = await endCapture(canvas, String(name), [...agent.faults]);
  if (file !== undefined) return file;
  throw new Error(
    'The canvas has no WebGL context, so there are no calls to record. ' +
      'Choose the canvas that WebGL draws on, or leave the choice to exact-gl.',
  );
}
