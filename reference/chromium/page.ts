// Runs in the browser: replays a recording on a real canvas, and measures the frame.
import { capabilitiesOf } from '../../scene/capabilities.ts';
import { SceneError, StartError } from '../../scene/errors.ts';
import type { Frame } from '../../scene/frame.ts';
import { Observer, type SampleCounter } from '../../scene/observe.ts';
import { readColor } from '../../scene/read-color.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import { replaySteps } from '../../scene/recording/replay.ts';
import type { Surface } from '../../scene/scene.ts';
import { messageOf } from '../../support/messages.ts';
import { Counter } from '../measure/count.ts';
import {
  needsUntouchedReplay,
  FLOAT_TARGETS,
  reconcile,
  rewriteShaders,
  uncounted,
} from '../measure/measuring-context.ts';
import { type DepthStencilSource, fromFixedDepth, fromFloatDepth, Readback } from '../measure/readback.ts';
import { resetState } from '../measure/reset.ts';
import { takeErrors, type GL } from '../measure/state.ts';
import { type Reference, Unsupported } from '../reference.ts';
import { type Crossing, putTogether, takeApart } from './crossing.ts';
import { resetExtensions, sparingLaterBuffers, viewsQuery } from './extensions.ts';
import { hostOf } from './host.ts';

export type Identity = Pick<Reference, 'driver' | 'capabilities'> & { hasFloatDepth: boolean };

const ONE_PIXEL: Surface = { size: [1, 1], webgl2: true, attributes: { stencil: true, antialias: false } };
const QUERY_PATIENCE_MS = 2000;

/** When the GPU process dies, reads give zeros for a while before `isContextLost` says so. A compile needs the process. */
function isAlive(gl: GL): boolean {
  const shader = gl.createShader(gl.VERTEX_SHADER);
  if (shader === null) return false;
  gl.shaderSource(shader, 'void main() {}');
  gl.compileShader(shader);
  return gl.getShaderParameter(shader, gl.COMPILE_STATUS) === true;
}

/** A canvas outside the document is never composited, so its drawing buffer is never cleared behind our back. */
async function withContext<T>({ size, webgl2, attributes }: Surface, use: (gl: GL) => T | Promise<T>): Promise<T> {
  const canvas = Object.assign(document.createElement('canvas'), { width: size[0], height: size[1] });
  const gl = canvas.getContext(webgl2 ? 'webgl2' : 'webgl', attributes) as GL | null;
  if (gl === null) throw new Error(`the browser gives no WebGL ${webgl2 ? 2 : 1} context`);
  const loseContextExtension = gl.getExtension('WEBGL_lose_context');
  try {
    if (gl.drawingBufferWidth !== size[0] || gl.drawingBufferHeight !== size[1]) {
      throw new Unsupported(`it has no drawing buffer of ${size.join('x')}`);
    }
    const result = await use(gl);
    if (!isAlive(gl)) throw new Error('the context was lost');
    return result;
  } finally {
    loseContextExtension?.loseContext();
  }
}

function driverOf(gl: GL): string {
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
}

/** A browser has a query's result only in a later task. The scene waited for it, so the replay does too. */
async function awaitResult(gl: GL, query: unknown): Promise<void> {
  if (!(query instanceof WebGLQuery && gl.isQuery(query))) return;
  const deadline = performance.now() + QUERY_PATIENCE_MS;
  while (gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE) === false && performance.now() < deadline) {
    await new Promise((wake) => setTimeout(wake));
  }
}

async function drawColor(recording: Recording, gl: GL, countSamples: SampleCounter): Promise<Frame> {
  const observer = new Observer(gl, countSamples, recording.readsOnly);
  for (const [method, args] of replaySteps(recording, gl, { observer })) {
    if (method === 'getQueryParameter') await awaitResult(gl, args()[0]);
  }
  const { draws, observations } = observer;
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  return { width, height, color: readColor(gl), depth: null, stencil: null, draws, observations, driver: driverOf(gl) };
}

/** Null if the browser will not copy them. */
function copyDepthStencil(gl: GL): DepthStencilSource | null {
  resetState(gl);
  gl.bindSampler(0, null);
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  takeErrors(gl);
  const size = [gl.drawingBufferWidth, gl.drawingBufferHeight] as const;
  const [framebuffer, depthStencil] = [gl.createFramebuffer(), gl.createRenderbuffer()];
  const storage = { format: gl.DEPTH24_STENCIL8, attachment: gl.DEPTH_STENCIL_ATTACHMENT };
  gl.bindRenderbuffer(gl.RENDERBUFFER, depthStencil);
  gl.renderbufferStorage(gl.RENDERBUFFER, storage.format, ...size);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
  gl.framebufferRenderbuffer(gl.DRAW_FRAMEBUFFER, storage.attachment, gl.RENDERBUFFER, depthStencil);
  gl.blitFramebuffer(0, 0, ...size, 0, 0, ...size, gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT, gl.NEAREST);
  return takeErrors(gl).length > 0 ? null : { size, framebuffer, depthStencil, depthStencilStorage: storage };
}

function readDepthStencil(gl: GL, hasFloatDepth: boolean): Partial<Frame> {
  const { depth, stencil, antialias } = gl.getContextAttributes()!;
  // How samples of depth and stencil are resolved is up to the implementation.
  const source = (depth || stencil) && !antialias ? copyDepthStencil(gl) : null;
  if (source === null) return {};
  const readback = new Readback(gl);
  const buffers = {
    depth: depth ? new Uint32Array(readback.depth(source).map(hasFloatDepth ? fromFloatDepth : fromFixedDepth)) : null,
    stencil: stencil ? readback.stencil(source) : null,
  };
  return takeErrors(gl).length > 0 ? {} : buffers;
}

/** A depth far below one step of 24 bits survives only in floats. */
function keepsDepthInFloats(gl: GL): boolean {
  gl.getExtension(FLOAT_TARGETS);
  gl.clearDepth(2 ** -30);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  const source = copyDepthStencil(gl);
  return source !== null && new Readback(gl).depth(source)[0] > 0;
}

async function drawRecording(recording: Recording, hasFloatDepth: boolean): Promise<Frame> {
  const drawUntouched = (): Promise<Frame> => withContext(recording, (gl) => drawColor(recording, gl, uncounted));
  if (recording.readsOnly || recording.isUncounted) return drawUntouched();
  const untouched = needsUntouchedReplay(recording) ? await drawUntouched() : undefined;
  try {
    return await withContext({ ...recording, webgl2: true }, async (gl) => {
      gl.getExtension(FLOAT_TARGETS);
      const hasRewritten = rewriteShaders(gl, recording);
      const host = { ...hostOf(gl), hasViews: viewsQuery(gl, recording) };
      const drawn = await drawColor(recording, gl, new Counter(sparingLaterBuffers(gl, recording)).on(gl, host));
      resetExtensions(gl, recording);
      const frame = { ...drawn, ...readDepthStencil(gl, hasFloatDepth) };
      return untouched !== undefined || hasRewritten() ? reconcile(untouched ?? (await drawUntouched()), frame) : frame;
    });
  } catch (error) {
    if (untouched === undefined || !(error instanceof SceneError)) throw error;
    return untouched;
  }
}

export async function identify(): Promise<Identity> {
  const webgl1 = await withContext({ ...ONE_PIXEL, webgl2: false }, capabilitiesOf);
  return withContext(ONE_PIXEL, (gl) => ({
    driver: driverOf(gl),
    capabilities: { webgl1, webgl2: capabilitiesOf(gl) },
    hasFloatDepth: keepsDepthInFloats(gl),
  }));
}

export type Answer = { frame: Frame } | { unsupported: string } | { failure: string };

/** In bytes. A message from the page can hold no more than some hundreds of megabytes. */
const PIECE = 2 ** 25;

let answerBytes = new Blob();

async function answerTo(recording: Recording, hasFloatDepth: boolean): Promise<Answer> {
  try {
    return { frame: await drawRecording(recording, hasFloatDepth) };
  } catch (error) {
    const isUnsupported = error instanceof Unsupported || error instanceof StartError;
    return isUnsupported ? { unsupported: error.message } : { failure: messageOf(error) };
  }
}

/** The recording's data comes apart from the rest, as pairs. Returns the answer's JSON, and how many pieces its bytes have. */
export async function draw(json: string, [pairs, base64]: Crossing, hasFloatDepth: boolean): Promise<[string, number]> {
  const bytes = await (await fetch(`data:;base64,${base64}`)).arrayBuffer();
  const data = new Map(putTogether<[string, Uint8Array][]>(pairs, new Uint8Array(bytes)));
  const [answer, parts] = takeApart(await answerTo({ ...JSON.parse(json), data }, hasFloatDepth));
  answerBytes = new Blob(parts as BlobPart[]);
  return [answer, Math.ceil(answerBytes.size / PIECE)];
}

/** As Base64. */
export function pieceOfAnswer(piece: number): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(answerBytes.slice(piece * PIECE, (piece + 1) * PIECE));
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result).split(',', 2)[1]);
    reader.onerror = () => reject(reader.error);
  });
}
