// Draws a recording on headless-gl and measures the frame. This runs in the child process.
//
// Counts, depth and stencil need WebGL 2 with float targets, so every recording is replayed on such a context, the
// instrument. Where the recording could tell the instrument from the context that it asked for, it is also replayed
// untouched on that context. That replay's picture is then the one returned, and the measurements go with it only
// if both replays agree.
import { isDeepStrictEqual } from 'node:util';
import { SceneError } from '../../scene/errors.ts';
import type { Frame, Observation } from '../../scene/frame.ts';
import { Observer, type SampleCounter } from '../../scene/observe.ts';
import type { Recording } from '../../scene/recording.ts';
import { readColor } from '../../scene/render.ts';
import { replay } from '../../scene/replay.ts';
import { Unsupported } from '../reference.ts';
import { adapt, driverOf, type Adapter } from './context.ts';
import { Counter } from './count.ts';
import { createNative, takeErrors, type Native } from './native.ts';
import { Readback } from './readback.ts';
import { resetState } from './reset.ts';
import { toEs300, withOutput } from './rewrite.ts';

const FLOAT_TARGETS = 'EXT_color_buffer_float';
const SHADER_EXTENSIONS = ['OES_standard_derivatives', 'EXT_shader_texture_lod'];
const LASTING_EXTENSIONS = ['OES_texture_float_linear', 'EXT_texture_filter_anisotropic'];
const NOT_MEASURED = 'the scene draws differently on the WebGL 2 context that measuring needs';

interface Instrument {
  native: Native;
  counter: Counter;
  readback: Readback;
}

/** Kept between scenes, since compiling its shaders costs more than drawing a small scene. */
let idleInstrument: Instrument | undefined;

function createInstrument(): Instrument {
  const native = createNative(true);
  native.getExtension(FLOAT_TARGETS);
  return { native, counter: new Counter(native), readback: new Readback(native) };
}

export const extensionsOf = ({ calls }: Recording): string[] =>
  calls.filter(({ call }) => call === 'getExtension').map(({ args }) => String((args[0] as any)?.text));

const asksFor = (recording: Recording, extension: string): boolean =>
  extensionsOf(recording).some((name) => name.toLowerCase() === extension.toLowerCase());

/** An extension cannot be turned off again, and a paused transform feedback can hide behind another. */
const leavesTraces = (recording: Recording): boolean =>
  LASTING_EXTENSIONS.some((extension) => asksFor(recording, extension)) ||
  recording.calls.some(({ call }) => call === 'pauseTransformFeedback');

const open = (native: Native, { size, attributes, webgl2 }: Recording): Adapter =>
  adapt(native, size, { ...attributes, createWebGL2Context: webgl2 });

function drawColor(recording: Recording, { gl, drawingBuffer }: Adapter, countSamples: SampleCounter): Frame {
  const observer = new Observer(gl, countSamples);
  replay(recording, gl, observer);
  const { draws, observations } = observer;
  const [width, height] = drawingBuffer.size;
  return { width, height, color: readColor(gl), depth: null, stencil: null, draws, observations, driver: driverOf(gl) };
}

function drawUntouched(recording: Recording): Frame {
  const native = createNative(recording.webgl2);
  try {
    return drawColor(recording, open(native, recording), (draw) => {
      draw();
      return { samples: null, reason: NOT_MEASURED };
    });
  } finally {
    native.destroy();
  }
}

/** Makes `gl` rewrite shaders as measuring needs. The result says whether it has changed any. */
function rewriteShaders(gl: WebGL2RenderingContext, recording: Recording): () => boolean {
  const needsEs300 = !recording.webgl2 && SHADER_EXTENSIONS.some((extension) => asksFor(recording, extension));
  const { shaderSource } = gl;
  let hasRewritten = false;
  gl.shaderSource = (shader, source) => {
    const isFragment = gl.isShader(shader) && gl.getShaderParameter(shader, gl.SHADER_TYPE) === gl.FRAGMENT_SHADER;
    const upgraded = needsEs300 ? toEs300(source, isFragment) : source;
    const rewritten = isFragment ? withOutput(upgraded) : upgraded;
    hasRewritten ||= rewritten !== source;
    shaderSource(shader, rewritten);
  };
  return () => hasRewritten;
}

function drawMeasured(recording: Recording): { frame: Frame; hasRewritten: boolean } {
  const instrument = idleInstrument ?? createInstrument();
  const { native, counter, readback } = instrument;
  idleInstrument = undefined;
  try {
    const adapter = open(native, recording);
    const hasRewritten = rewriteShaders(adapter.gl, recording);
    const frame = drawColor(recording, adapter, counter.on(adapter));
    resetState(native);
    adapter.objects.deleteAll();
    const { depth, stencil } = adapter.gl.getContextAttributes()!;
    if (depth) frame.depth = readback.depth(adapter.drawingBuffer);
    if (stencil) frame.stencil = readback.stencil(adapter.drawingBuffer);
    adapter.drawingBuffer.delete();
    resetState(native);
    const [error] = takeErrors(native);
    if (error !== undefined) throw new Error(`reading the frame back raised GL error 0x${error.toString(16)}`);
    if (!leavesTraces(recording)) idleInstrument = instrument;
    return { frame, hasRewritten: hasRewritten() };
  } finally {
    if (idleInstrument === undefined) native.destroy();
  }
}

const withoutDetails = (observations: Observation[]): unknown[] => observations.map(({ call, value }) => [call, value]);

function agree(one: Frame, other: Frame): boolean {
  return (
    Buffer.compare(one.color, other.color) === 0 &&
    isDeepStrictEqual(withoutDetails(one.observations), withoutDetails(other.observations))
  );
}

export function drawRecording(recording: Recording): Frame {
  if (recording.attributes.antialias) throw new Unsupported('its drawing buffer cannot be antialiased');
  const hasOwnTargets = recording.calls.some(({ call }) => /^create(Frame|Render)buffer$/.test(call));
  const couldTell = !recording.webgl2 || (hasOwnTargets && !asksFor(recording, FLOAT_TARGETS));
  let untouched = couldTell ? drawUntouched(recording) : undefined;
  try {
    const { frame, hasRewritten } = drawMeasured(recording);
    if (hasRewritten) untouched ??= drawUntouched(recording);
    if (untouched === undefined) return frame;
    return agree(untouched, frame) ? { ...frame, observations: untouched.observations } : untouched;
  } catch (error) {
    const isBeyondInstrument = error instanceof Unsupported || error instanceof SceneError;
    if (untouched === undefined || !isBeyondInstrument) throw error;
    return untouched;
  }
}
