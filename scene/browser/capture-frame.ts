// In the browser: captures a frame of a canvas as a recording, in whichever window or worker draws it.
import type { Agent, BrowserOptions } from '../../page/browser/agent.ts';
import { canvasesOf } from '../../page/browser/canvas/canvases.ts';
import { chooseCanvas } from '../../page/browser/canvas/choose.ts';
import { canvasRequest } from '../../page/browser/canvas/placeholders.ts';
import type { AnyCanvas } from '../../page/browser/canvas/registry.ts';
import { FrameCapturer } from '../capture/frame-capturer.ts';
import { type CapabilitiesByVersion, limitedContext } from '../capture/limited-context.ts';
import { diagnose, callLogOf } from '../faults.ts';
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
   * How many milliseconds of real time to wait for the canvas's next frame. If none comes, the recording has the picture
   * that the canvas shows, and no calls. 1,000 by default. With the script's option `capture` there is no wait.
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
/** By context: the capturers that follow one for good, and the files of those that wait for its next frame. */
const CAPTURERS = new WeakMap<object, FrameCapturer>();
const PENDING = new WeakMap<object, Promise<FrameFile>>();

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

const fileOf = canvasRequest('captureFrame', ({ agent, surface }, name: string, wait: number, pageFaults: string[]) => {
  const gl = surface.untapped;
  const write = (capturer: FrameCapturer): FrameFile => {
    surface.listener.beforeUse?.();
    if (gl.isContextLost())
      throw new Error(`The canvas lost its context, and so its picture. ${surface.whyLost}`.trim());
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
  };
  const writeNext = async (): Promise<FrameFile> => {
    const capturer = follow(agent, gl);
    try {
      const deadline = realNow() + wait;
      while (!capturer.hasWholeFrame && realNow() < deadline) await new Promise((wake) => realTimeout(wake, POLL_MS));
      return write(capturer);
    } finally {
      capturer.stop();
      PENDING.delete(gl);
    }
  };
  if (CAPTURERS.has(gl)) return write(CAPTURERS.get(gl)!);
  // A context has one follower at a time, so calls that overlap share a frame.
  if (!PENDING.has(gl)) PENDING.set(gl, Promise.resolve().then(writeNext));
  return PENDING.get(gl)!;
});

/** Call it for each window and worker, before the page runs. */
export function installCapture(agent: Agent): void {
  const { capture, capabilities, keepsHistory }: CaptureOptions = agent.options;
  const watch: Watch = { frames: 0, hasWithheld: false };
  WATCHES.set(agent, watch);
  if (capture !== true && capabilities === undefined && keepsHistory !== true) return;
  canvasesOf(agent).tap = (gl) => {
    CAPTURERS.set(gl, follow(agent, gl, keepsHistory));
    return limitedContext(gl, capabilities, () => (watch.hasWithheld = true));
  };
}

/** Of a canvas, of the one that a selector matches, or else of the largest with a WebGL context. */
export async function captureFrame(
  agent: Agent,
  wanted?: AnyCanvas | string | null,
  { name = 'frame', wait = DEFAULT_WAIT_MS }: CaptureFrameOptions = {},
): Promise<FrameFile> {
  if (typeof wait !== 'number' || !(wait >= 0))
    throw new RangeError('The wait must be a number of milliseconds, from 0 up.');
  const file = await fileOf(await chooseCanvas(agent, wanted), String(name), wait, [...agent.faults]);
  if (file !== undefined) return file;
  throw new Error(
    'The canvas has no WebGL context, so there are no calls to record. ' +
      'Choose the canvas that WebGL draws on, or leave the choice to exact-gl.',
  );
}
