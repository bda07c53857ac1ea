// Transform feedback objects, and starting and stopping the capture (OpenGL ES 3.0, section 2.15).
import { GL } from '../../../core/formats/enums.ts';
import { instance, nullable, sequence, string, uint } from '../../bindings/idl.ts';
import { command, creator, getter, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { SHADER_LIMITS } from '../../context/limits.ts';
import { checkUsable, isDeletable, isLive, existing } from '../../objects/object.ts';
import type { WebGLProgram } from '../../objects/program.ts';
import { WebGLTransformFeedback, type Capture } from '../../objects/transform-feedback.ts';
import { programObject } from '../programs/programs.ts';

const feedbackOrNull = nullable(instance(WebGLTransformFeedback));

function activeCapture({ transformFeedback: { capture } }: Context): Capture {
  if (capture === null) throw invalidOperation('transform feedback is not active');
  return capture;
}

function begin({ transformFeedback, activeFeedbacks, program }: Context, mode: number): void {
  checkEnum('primitive mode', mode, [GL.POINTS, GL.LINES, GL.TRIANGLES]);
  if (transformFeedback.capture !== null) throw invalidOperation('transform feedback is already active');
  const needed = program?.executable?.linked.transformFeedback.strides.length ?? 0;
  if (program === null || needed === 0) throw invalidOperation('no program that captures varyings is in use');
  const buffers = transformFeedback.bindings.points.map(({ buffer }) => buffer);
  const missing = buffers.slice(0, needed).indexOf(null);
  if (missing >= 0) throw invalidOperation(`binding point ${missing} of TRANSFORM_FEEDBACK_BUFFER has no buffer`);
  if (buffers.some((buffer, index) => buffer !== null && buffers.indexOf(buffer) < index)) {
    throw invalidOperation('one buffer is bound to two points of TRANSFORM_FEEDBACK_BUFFER');
  }
  transformFeedback.capture = { program, mode, paused: false, verticesWritten: 0 };
  activeFeedbacks.add(transformFeedback);
  program.retain();
}

function end(context: Context): void {
  const { program } = activeCapture(context);
  context.transformFeedback.capture = null;
  context.activeFeedbacks.delete(context.transformFeedback);
  program.release(context.device);
}

function chooseVaryings(context: Context, program: WebGLProgram, varyings: string[], mode: number): void {
  existing(context, program);
  checkEnum('buffer mode', mode, [GL.INTERLEAVED_ATTRIBS, GL.SEPARATE_ATTRIBS]);
  const most = SHADER_LIMITS.maxTransformFeedbackSeparateAttribs;
  const separate = mode === GL.SEPARATE_ATTRIBS;
  if (separate && varyings.length > most) throw invalidValue(`at most ${most} varyings can be captured separately`);
  program.transformFeedback = { varyings, mode: separate ? 'separate' : 'interleaved' };
}

export const transformFeedbacks: Module = {
  webgl2: {
    calls: {
      createTransformFeedback: creator((context) => new WebGLTransformFeedback(context.owner)),
      deleteTransformFeedback: command([feedbackOrNull], (context, feedback) => {
        if (!isDeletable(context.owner, feedback)) return;
        if (feedback.capture !== null) throw invalidOperation('the transform feedback object is active');
        if (context.transformFeedback === feedback) context.transformFeedback = context.defaultTransformFeedback;
        feedback.markDeleted(context.device);
      }),
      isTransformFeedback: getter([feedbackOrNull], ({ owner }, it) => isLive(owner, it) && it.everBound, false),
      bindTransformFeedback: command([uint, feedbackOrNull], (context, target, feedback) => {
        checkUsable(context.owner, feedback);
        checkEnum('target', target, [GL.TRANSFORM_FEEDBACK]);
        if (context.transformFeedback.capturing) throw invalidOperation('transform feedback is active and not paused');
        context.transformFeedback = feedback ?? context.defaultTransformFeedback;
        context.transformFeedback.everBound = true;
      }),
      beginTransformFeedback: command([uint], begin),
      endTransformFeedback: command([], end),
      pauseTransformFeedback: command([], (context) => {
        const capture = activeCapture(context);
        if (capture.paused) throw invalidOperation('transform feedback is already paused');
        capture.paused = true;
      }),
      resumeTransformFeedback: command([], (context) => {
        const capture = activeCapture(context);
        if (!capture.paused) throw invalidOperation('transform feedback is not paused');
        if (capture.program !== context.program) throw invalidOperation('the capture began with another program');
        capture.paused = false;
      }),
      transformFeedbackVaryings: command([programObject, sequence<string>(string), uint], chooseVaryings),
    },
    parameters: {
      [GL.TRANSFORM_FEEDBACK_BINDING]: ({ transformFeedback, defaultTransformFeedback }) =>
        transformFeedback === defaultTransformFeedback ? null : transformFeedback,
      [GL.TRANSFORM_FEEDBACK_ACTIVE]: ({ transformFeedback }) => transformFeedback.capture !== null,
      [GL.TRANSFORM_FEEDBACK_PAUSED]: ({ transformFeedback }) => transformFeedback.capture?.paused ?? false,
    },
  },
};
