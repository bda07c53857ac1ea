// When a recording's measurements can be trusted.
//
// Counts, depth and stencil need WebGL 2 with float targets, so every recording is replayed on such a context, with
// its shaders rewritten where that is needed. If the recording could tell that context from the one that it asked for,
// it is also replayed untouched on its own. That replay's picture is then the one returned, and the measurements go
// with it only if both replays agree.
import { hasExtension } from '../../scene/capabilities.ts';
import type { Frame, Observation } from '../../scene/frame.ts';
import type { SampleCounter } from '../../scene/observe.ts';
import { respecifiesDrawingBuffer } from '../../scene/recording/methods.ts';
import { allCallsOf, type Capabilities, type Recording } from '../../scene/recording/recording.ts';
import { textOf } from '../../scene/recording/values.ts';
import { toEs300 } from '../../support/glsl-rewrite/es300.ts';
import { spell, tokenize } from '../../support/glsl-rewrite/tokens.ts';
import { Unsupported } from '../reference.ts';
import { withOutput } from './color-output.ts';
import type { GL } from './state.ts';

export const FLOAT_TARGETS = 'EXT_color_buffer_float';
const SHADER_EXTENSIONS = ['OES_standard_derivatives', 'EXT_shader_texture_lod', 'WEBGL_draw_buffers'];

const extensionsOf = (recording: Recording): string[] =>
  allCallsOf(recording)
    .filter(({ call }) => call === 'getExtension')
    .map(({ args }) => textOf(args[0]));

export const asksFor = (recording: Recording, extension: string): boolean =>
  extensionsOf(recording).some((name) => name.toLowerCase() === extension.toLowerCase());

export function requireExtensions(recording: Recording, offered: Record<'webgl1' | 'webgl2', Capabilities>): void {
  const capabilities = offered[recording.webgl2 ? 'webgl2' : 'webgl1'];
  const lacking = extensionsOf(recording).find((extension) => !hasExtension(capabilities, extension));
  if (lacking !== undefined) throw new Unsupported(`it lacks the extension ${lacking}`);
  const respecifying = allCallsOf(recording).find(({ call }) => respecifiesDrawingBuffer(call));
  if (respecifying !== undefined) throw new Unsupported(`it cannot be measured after ${respecifying.call}`);
}

export function needsUntouchedReplay(recording: Recording): boolean {
  const hasOwnTargets = allCallsOf(recording).some(({ call }) => /^create(Frame|Render)buffer$/.test(call));
  return !recording.webgl2 || (hasOwnTargets && !asksFor(recording, FLOAT_TARGETS));
}

/** The counter of an untouched replay. */
export const uncounted: SampleCounter = (draw) => {
  draw();
  return { samples: null, reason: 'the scene draws differently on the WebGL 2 context that measuring needs' };
};

/** Makes `gl` rewrite shaders as measuring needs. The result says whether it has changed any. */
export function rewriteShaders(gl: GL, recording: Recording): () => boolean {
  const needsEs300 = !recording.webgl2 && SHADER_EXTENSIONS.some((extension) => asksFor(recording, extension));
  const shaderSource = gl.shaderSource.bind(gl);
  let hasRewritten = false;
  gl.shaderSource = (shader, source) => {
    const isFragment = gl.isShader(shader) && gl.getShaderParameter(shader, gl.SHADER_TYPE) === gl.FRAGMENT_SHADER;
    const upgraded = needsEs300 ? spell(toEs300(tokenize(source), isFragment)) : source;
    const rewritten = isFragment ? withOutput(upgraded) : upgraded;
    hasRewritten ||= rewritten !== source;
    shaderSource(shader, rewritten);
  };
  return () => hasRewritten;
}

function areEqual(one: Observation['value'], other: Observation['value']): boolean {
  if (!(one instanceof Uint8Array && other instanceof Uint8Array)) return one === other;
  return one.length === other.length && one.every((byte, at) => byte === other[at]);
}

export function reconcile(untouched: Frame, measured: Frame): Frame {
  const { color, observations } = untouched;
  const agree =
    areEqual(color, measured.color) &&
    observations.length === measured.observations.length &&
    measured.observations.every(
      ({ call, value }, at) => call === observations[at].call && areEqual(value, observations[at].value),
    );
  return agree ? { ...measured, observations } : untouched;
}
