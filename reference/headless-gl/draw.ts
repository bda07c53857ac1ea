// Draws a recording on headless-gl and measures the frame. This runs in the child process.
import { SceneError } from '../../scene/errors.ts';
import type { Frame } from '../../scene/frame.ts';
import { Observer, type SampleCounter } from '../../scene/observe.ts';
import { readColor } from '../../scene/read-color.ts';
import { allCallsOf, type Recording } from '../../scene/recording/recording.ts';
import { replay } from '../../scene/recording/replay.ts';
import type { Size } from '../../scene/scene.ts';
import { attachmentSize, Counter } from '../measure/count.ts';
import {
  asksFor,
  needsUntouchedReplay,
  FLOAT_TARGETS,
  reconcile,
  rewriteShaders,
  uncounted,
} from '../measure/measuring-context.ts';
import { fromFixedDepth, Readback } from '../measure/readback.ts';
import { resetState } from '../measure/reset.ts';
import { takeErrors } from '../measure/state.ts';
import { Unsupported } from '../reference.ts';
import { adapt, driverOf, type Adapter } from './context.ts';
import { createNative, succeeds, type Native } from './native.ts';

const LASTING_EXTENSIONS = ['OES_texture_float_linear', 'EXT_texture_filter_anisotropic'];

interface MeasuringContext {
  native: Native;
  counter: Counter;
  readback: Readback;
}

/** Kept between scenes, since compiling its shaders costs more than drawing a small scene. */
let idleContext: MeasuringContext | undefined;

function createMeasuringContext(): MeasuringContext {
  const native = createNative(true);
  native.getExtension(FLOAT_TARGETS);
  return { native, counter: new Counter(native), readback: new Readback(native) };
}

/** An extension cannot be turned off again, and a paused transform feedback can hide behind another. */
const preventsReuse = (recording: Recording): boolean =>
  LASTING_EXTENSIONS.some((extension) => asksFor(recording, extension)) ||
  allCallsOf(recording).some(({ call }) => call === 'pauseTransformFeedback');

const open = (native: Native, { size, attributes, webgl2 }: Recording): Adapter =>
  adapt(native, size, { ...attributes, createWebGL2Context: webgl2 });

function drawColor(recording: Recording, { gl, drawingBuffer }: Adapter, countSamples: SampleCounter): Frame {
  const observer = new Observer(gl, countSamples, recording.readsOnly);
  replay(recording, gl, observer);
  const { draws, observations } = observer;
  const [width, height] = drawingBuffer.size;
  return { width, height, color: readColor(gl), depth: null, stencil: null, draws, observations, driver: driverOf(gl) };
}

function drawUntouched(recording: Recording): Frame {
  const native = createNative(recording.webgl2);
  try {
    return drawColor(recording, open(native, recording), uncounted);
  } finally {
    native.destroy();
  }
}

/** The size of the complete draw framebuffer, whose attachments WebGL requires to be of one size. */
function framebufferSize({ native: gl, objects, drawingBuffer }: Adapter): Size | undefined {
  if (drawingBuffer.isBoundTo(gl.FRAMEBUFFER)) return drawingBuffer.size;
  return attachmentSize(gl, (kind, id) => objects.find(kind, id as number)?.sizes);
}

function drawMeasured(recording: Recording): { frame: Frame; hasRewritten: boolean } {
  const context = idleContext ?? createMeasuringContext();
  const { native, counter, readback } = context;
  idleContext = undefined;
  try {
    const adapter = open(native, recording);
    const hasRewritten = rewriteShaders(adapter.gl, recording);
    const countSamples = counter.on(adapter.gl, {
      succeeds: (draw) => succeeds(native, draw),
      framebufferSize: () => framebufferSize(adapter),
    });
    const frame = drawColor(recording, adapter, countSamples);
    resetState(native);
    adapter.objects.deleteAll();
    const { depth, stencil } = adapter.gl.getContextAttributes()!;
    if (depth && !recording.readsOnly)
      frame.depth = new Uint32Array(readback.depth(adapter.drawingBuffer).map(fromFixedDepth));
    if (stencil && !recording.readsOnly) frame.stencil = readback.stencil(adapter.drawingBuffer);
    adapter.drawingBuffer.delete();
    resetState(native);
    const [error] = takeErrors(native);
    if (error !== undefined) throw new Error(`reading the frame back raised GL error 0x${error.toString(16)}`);
    if (!preventsReuse(recording)) idleContext = context;
    return { frame, hasRewritten: hasRewritten() };
  } finally {
    if (idleContext === undefined) native.destroy();
  }
}

export function drawRecording(recording: Recording): Frame {
  if (recording.attributes.antialias) throw new Unsupported('its drawing buffer cannot be antialiased');
  if (recording.isUncounted) return drawUntouched(recording);
  let untouched = needsUntouchedReplay(recording) ? drawUntouched(recording) : undefined;
  try {
    const { frame, hasRewritten } = drawMeasured(recording);
    if (hasRewritten) untouched ??= drawUntouched(recording);
    return untouched === undefined ? frame : reconcile(untouched, frame);
  } catch (error) {
    const isUnmeasurable = error instanceof Unsupported || error instanceof SceneError;
    if (untouched === undefined || !isUnmeasurable) throw error;
    return untouched;
  }
}
