// Replays a captured frame and watches its calls. It is a recording already, so nothing needs to be written down.
import { isDeepStrictEqual } from 'node:util';
import { hasExtension } from '../capabilities.ts';
import { SceneError } from '../errors.ts';
import type { Frame } from '../frame.ts';
import { Observer, statisticsCounter } from '../observe.ts';
import { allCallsOf, type Call, type Capabilities, type Recording } from '../recording/recording.ts';
import { sceneOf } from '../recording/replay.ts';
import { textOf } from '../recording/values.ts';
import { render } from '../render.ts';
import type { CreateContext, Scene } from '../scene.ts';
import { withClampedLines } from './encode-calls.ts';

interface Observed {
  recording: Recording;
  frame: Frame;
}

async function observe(scene: Scene, createContext: CreateContext): Promise<Observed> {
  const attributes = { ...scene.attributes };
  let observer: Observer | undefined;
  const draw = (gl: WebGL2RenderingContext): unknown => {
    attributes.antialias = gl.getContextAttributes()?.antialias ?? false;
    return scene.draw(gl, (observer = new Observer(gl, statisticsCounter(gl))));
  };
  const buffers = await render({ ...scene, draw }, createContext);
  const { draws, observations } = observer!;
  return { recording: { ...scene.capture!, name: scene.name, attributes }, frame: { ...buffers, draws, observations } };
}

/** In the frame, a call that does nothing keeps the numbers of the later ones. */
function without(recording: Recording, dropped: Call[]): Recording {
  return {
    ...recording,
    start: recording.start!.filter((call) => !dropped.includes(call)),
    calls: recording.calls.map((call) => (dropped.includes(call) ? { call: 'flush', args: [] } : call)),
  };
}

/**
 * Libraries enable every extension that they know, and a frame uses few of them. Those that are not among the
 * `capabilities` are left out wherever the frame is the same without them.
 */
export async function observeCapture(
  scene: Scene,
  createContext: CreateContext,
  capabilities: Capabilities | undefined,
): Promise<Observed> {
  let best = await observe(scene, createContext);
  if (capabilities === undefined) return best;
  best.recording = withClampedLines(best.recording);
  const lacking = allCallsOf(best.recording).filter(
    ({ call, args }) => call === 'getExtension' && !hasExtension(capabilities, textOf(args[0])),
  );
  const tryWithout = async (dropped: Call[]): Promise<boolean> => {
    const reduced = await observe(sceneOf(without(best.recording, dropped)), createContext).catch((error: unknown) => {
      if (!(error instanceof SceneError)) throw error;
    });
    const isSame = reduced !== undefined && isDeepStrictEqual(reduced.frame, best.frame);
    if (isSame) best = reduced;
    return isSame;
  };
  // One by one, the extension that is needed is left for the other side to name.
  if (lacking.length > 0 && !(await tryWithout(lacking))) for (const call of lacking) await tryWithout([call]);
  return best;
}
