// Restores buffers, and the objects that refer to others: vertex arrays, framebuffers and transform feedback.
import { GL } from '../../../core/formats/enums.ts';
import type { SavedBuffer, SavedFeedback, SavedFramebuffer, SavedRange, SavedVertexArray } from '../saved-objects.ts';
import { attach } from './images.ts';
import type { Script } from './script.ts';

export function restoreBuffer(script: Script, { object, content, usage, size, resource }: SavedBuffer): void {
  script.make(object, 'createBuffer');
  if (content === null) return;
  const target = content === 'indices' ? GL.ELEMENT_ARRAY_BUFFER : GL.ARRAY_BUFFER;
  const bytes = resource && script.checkpoint.objects.contents.of(resource)?.bytes;
  script.call('bindBuffer', target, object);
  const call = script.call('bufferData', target, bytes ?? size, usage);
  call.isChanging = resource !== null && (usage !== GL.STATIC_DRAW || script.options.isChanging(resource));
  script.call('bindBuffer', target, null);
}

/** It leaves the array bound. */
export function restoreVertexArray(
  script: Script,
  { object, everBound, indexBuffer, attributes }: SavedVertexArray,
): void {
  if (object !== script.checkpoint.context.defaultVertexArray) {
    script.make(object, 'createVertexArray');
    if (everBound) script.call('bindVertexArray', object);
  }
  if (indexBuffer !== null) script.call('bindBuffer', GL.ELEMENT_ARRAY_BUFFER, indexBuffer);
  for (const { index, source, size, type, integer, normalized, declaredStride, offset, ...rest } of attributes) {
    // An array whose buffer was deleted keeps its offset, which nothing can use.
    const layout = [declaredStride, source === null ? 0 : offset];
    script.call('bindBuffer', GL.ARRAY_BUFFER, source);
    if (integer) script.call('vertexAttribIPointer', index, size, type, ...layout);
    else script.call('vertexAttribPointer', index, size, type, normalized, ...layout);
    if (rest.divisor !== 0) script.call('vertexAttribDivisor', index, rest.divisor);
    if (rest.enabled) script.call('enableVertexAttribArray', index);
  }
  if (attributes.length > 0) script.call('bindBuffer', GL.ARRAY_BUFFER, null);
}

export function restoreFramebuffer(script: Script, saved: SavedFramebuffer): void {
  const { object, everBound, attachments, drawBuffers, readBuffer } = saved;
  script.make(object, 'createFramebuffer');
  if (!everBound) return;
  script.call('bindFramebuffer', GL.FRAMEBUFFER, object);
  const depth = attachments.get(GL.DEPTH_ATTACHMENT);
  // WebGL 2 puts what is given for both points at each of them.
  const isJoined = depth !== undefined && depth === attachments.get(GL.STENCIL_ATTACHMENT);
  for (const [point, attached] of attachments) {
    if (!isJoined || attached !== depth) attach(script, point, attached);
    else if (point === GL.DEPTH_ATTACHMENT) attach(script, GL.DEPTH_STENCIL_ATTACHMENT, attached);
  }
  if (drawBuffers.length !== 1 || drawBuffers[0] !== GL.COLOR_ATTACHMENT0) script.call('drawBuffers', drawBuffers);
  if (readBuffer !== GL.COLOR_ATTACHMENT0) script.call('readBuffer', readBuffer);
  script.call('bindFramebuffer', GL.FRAMEBUFFER, null);
}

export function bindRanges(script: Script, target: number, ranges: SavedRange[]): void {
  for (const { index, buffer, offset, size } of ranges) {
    if (size === 0) script.call('bindBufferBase', target, index, buffer);
    else script.call('bindBufferRange', target, index, buffer, offset, size);
  }
  if (ranges.length > 0) script.call('bindBuffer', target, null);
}

/** It leaves the object bound, and paused if it is active. */
export function restoreFeedback(script: Script, { object, everBound, ranges, capture }: SavedFeedback): void {
  if (object !== script.checkpoint.context.defaultTransformFeedback) {
    script.make(object, 'createTransformFeedback');
    if (everBound) script.call('bindTransformFeedback', GL.TRANSFORM_FEEDBACK, object);
  }
  const program = script.checkpoint.objects.programs.find((saved) => saved.object === capture?.program);
  const needed = program?.executable?.linked.transformFeedback.strides.length ?? 0;
  // Deleting a buffer takes it from the bound object even while that is active. It could not have begun without one.
  const lost = Array.from({ length: needed }, (_, index) => index)
    .filter((index) => !ranges.some((range) => range.index === index))
    .map((index) => ({ index, buffer: script.makeScratch('createBuffer'), offset: 0, size: 0 }) as SavedRange);
  bindRanges(script, GL.TRANSFORM_FEEDBACK_BUFFER, [...ranges, ...lost]);
  if (capture === null) return;
  script.call('useProgram', capture.program);
  script.call('beginTransformFeedback', capture.mode);
  if (capture.verticesWritten > 0) script.call('advanceFeedback', capture.verticesWritten);
  script.call('pauseTransformFeedback');
  for (const { buffer } of lost) script.call('deleteBuffer', buffer);
}
