// The ranges of buffers that a draw reads as uniform blocks and writes by transform feedback.
import type { BufferRange } from '../../../core/descriptions/draw.ts';
import { GL } from '../../../core/formats/enums.ts';
import type { Context } from '../../context/context.ts';
import { invalidOperation } from '../../context/errors.ts';
import type { Executable } from '../../objects/program.ts';
import type { Capture } from '../../objects/transform-feedback.ts';
import { checkNotCaptureTarget, checkOnlyCaptureTarget } from '../buffers/buffers.ts';

const WORD_BYTES = 4;

const VERTICES_PER_PRIMITIVE: Record<number, number> = { [GL.POINTS]: 1, [GL.LINES]: 2, [GL.TRIANGLES]: 3 };

export function resolveUniformBlocks(context: Context, { linked, blockBindings, blockRanges }: Executable): void {
  const { blocks } = linked.uniformBlocks;
  for (let index = 0; index < blocks.length; index++) {
    const { name, byteSize } = blocks[index];
    const { buffer, offset, available } = context.uniformBuffers.points[blockBindings[index]];
    if (!buffer?.resource || available < byteSize) {
      throw invalidOperation(`the uniform block ${name} needs a buffer range of ${byteSize} bytes`);
    }
    checkNotCaptureTarget(context, buffer);
    const range = (blockRanges[index] ??= { buffer: buffer.resource, offset, size: byteSize });
    range.buffer = buffer.resource;
    range.offset = offset;
  }
}

/** Vertices that do not complete a primitive are not captured. */
function capturedVertices({ mode }: Capture, count: number, instanceCount: number): number {
  return (count - (count % VERTICES_PER_PRIMITIVE[mode])) * instanceCount;
}

/** Checks a `drawArrays` call that is made while transform feedback is capturing. */
export function checkCapture(context: Context, mode: number, count: number, instanceCount: number): void {
  const { bindings, capture } = context.transformFeedback;
  if (mode !== capture!.mode) throw invalidOperation('the mode is not the one that transform feedback began with');
  const vertices = capture!.verticesWritten + capturedVertices(capture!, count, instanceCount);
  context.program!.executable!.linked.transformFeedback.strides.forEach((words, index) => {
    const { buffer, available } = bindings.points[index];
    if (buffer === null || vertices * words * WORD_BYTES > available) {
      throw invalidOperation(`transform feedback buffer ${index} has no room for the vertices`);
    }
  });
  for (const { buffer } of bindings.points) if (buffer !== null) checkOnlyCaptureTarget(context, buffer);
}

/** Sets aside room for the vertices of a checked draw. Null if it has no whole primitive. */
export function reserveCapture(context: Context, count: number, instanceCount: number): BufferRange[] | null {
  const { bindings } = context.transformFeedback;
  const capture = context.transformFeedback.capture!;
  const vertices = capturedVertices(capture, count, instanceCount);
  if (vertices === 0) return null;
  const ranges = capture.program.executable!.linked.transformFeedback.strides.map((words, index) => {
    const { buffer, offset } = bindings.points[index];
    const stride = words * WORD_BYTES;
    return { buffer: buffer!.resource!, offset: offset + capture.verticesWritten * stride, size: vertices * stride };
  });
  capture.verticesWritten += vertices;
  context.primitivesCaptured += vertices / VERTICES_PER_PRIMITIVE[capture.mode];
  return ranges;
}
