// Binding ranges of buffers to the numbered points that uniform blocks read and transform feedback writes.
import { drawBufferState } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import { int64, uint } from '../../bindings/idl.ts';
import { command, getter, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, checkNotNegative, invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { UNIFORM_BUFFER_OFFSET_ALIGNMENT } from '../../context/limits.ts';
import type { WebGLBuffer } from '../../objects/buffer.ts';
import type { IndexedBinding } from '../../objects/indexed-bindings.ts';
import { checkUsable } from '../../objects/object.ts';
import { checkDrawBufferIndex, DRAW_BUFFER_STATE } from '../state/blend-state.ts';
import { bindBuffer, bufferOrNull } from './buffers.ts';

const WORD_BYTES = 4;

const PARAMETERS: Record<number, [target: number, field: 'buffer' | 'offset' | 'size'] | undefined> = {
  [GL.UNIFORM_BUFFER_BINDING]: [GL.UNIFORM_BUFFER, 'buffer'],
  [GL.UNIFORM_BUFFER_START]: [GL.UNIFORM_BUFFER, 'offset'],
  [GL.UNIFORM_BUFFER_SIZE]: [GL.UNIFORM_BUFFER, 'size'],
  [GL.TRANSFORM_FEEDBACK_BUFFER_BINDING]: [GL.TRANSFORM_FEEDBACK_BUFFER, 'buffer'],
  [GL.TRANSFORM_FEEDBACK_BUFFER_START]: [GL.TRANSFORM_FEEDBACK_BUFFER, 'offset'],
  [GL.TRANSFORM_FEEDBACK_BUFFER_SIZE]: [GL.TRANSFORM_FEEDBACK_BUFFER, 'size'],
};

export function bindingPoint(context: Context, target: number, index: number): IndexedBinding {
  checkEnum('indexed buffer target', target, [GL.UNIFORM_BUFFER, GL.TRANSFORM_FEEDBACK_BUFFER]);
  const { points } = target === GL.UNIFORM_BUFFER ? context.uniformBuffers : context.transformFeedback.bindings;
  if (index >= points.length) throw invalidValue(`the target's binding points end at ${points.length - 1}`);
  return points[index];
}

function checkRange(target: number, offset: number, size: number): void {
  checkNotNegative('offset', offset);
  if (size <= 0) throw invalidValue('the size must be above 0');
  const alignment = target === GL.UNIFORM_BUFFER ? UNIFORM_BUFFER_OFFSET_ALIGNMENT : WORD_BYTES;
  if (offset % alignment !== 0) throw invalidValue(`the offset must be a multiple of ${alignment}`);
  if (target === GL.TRANSFORM_FEEDBACK_BUFFER && size % WORD_BYTES !== 0) {
    throw invalidValue(`the size must be a multiple of ${WORD_BYTES}`);
  }
}

/** The range may reach past the buffer: it is draws that check it. */
function bind(
  context: Context,
  target: number,
  index: number,
  buffer: WebGLBuffer | null,
  offset?: number,
  size?: number,
): void {
  checkUsable(context.owner, buffer);
  const point = bindingPoint(context, target, index);
  if (buffer !== null && offset !== undefined && size !== undefined) checkRange(target, offset, size);
  if (target === GL.TRANSFORM_FEEDBACK_BUFFER && context.transformFeedback.capture !== null) {
    throw invalidOperation('transform feedback is active');
  }
  bindBuffer(context, target, buffer);
  if (buffer === null) point.set(context.device, null);
  else point.set(context.device, buffer, offset, size);
}

export const indexedBuffers: Module = {
  webgl2: {
    calls: {
      bindBufferBase: command([uint, uint, bufferOrNull], bind),
      bindBufferRange: command([uint, uint, bufferOrNull, int64, int64], bind),
      getIndexedParameter: getter([uint, uint], (context, name, index) => {
        if (name in DRAW_BUFFER_STATE && context.extensions.has('OES_draw_buffers_indexed')) {
          checkDrawBufferIndex(index);
          return DRAW_BUFFER_STATE[name](drawBufferState(context.fragment, index));
        }
        const parameter = PARAMETERS[name];
        if (!parameter) throw invalidEnum('indexed parameter', name);
        return bindingPoint(context, parameter[0], index)[parameter[1]];
      }),
    },
  },
};
