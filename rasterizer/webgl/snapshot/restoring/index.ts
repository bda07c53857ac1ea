// Turns a checkpoint into the calls that bring a new context to the same state. They are WebGL's own, but for the five
// in rasterizer/restore.ts.
import { GL } from '../../../core/formats/enums.ts';
import type { Checkpoint } from '../checkpoint.ts';
import type { LoggedCall } from '../logged-call.ts';
import { bindRanges, restoreBuffer, restoreFeedback, restoreFramebuffer, restoreVertexArray } from './containers.ts';
import { restoreImages } from './images.ts';
import { restoreProgramInUse, restorePrograms, restoreShaders } from './programs.ts';
import { type RestoringOptions, Script } from './script.ts';

const CURRENT_ATTRIBUTE_METHODS = { float: 'vertexAttrib4fv', int: 'vertexAttribI4iv', uint: 'vertexAttribI4uiv' };

/** The active ones come last, so that they count nothing that is drawn to restore something else. */
function restoreQueries(script: Script): void {
  const { queries, syncs } = script.checkpoint.objects;
  const activeLast = queries.toSorted((a, b) => Number(a.count !== undefined) - Number(b.count !== undefined));
  for (const { object, target, result, count } of activeLast) {
    script.make(object, 'createQuery');
    if (target === 0) continue;
    script.call('beginQuery', target, object);
    if ((count ?? result.value) > 0) script.call('addToQuery', target, count ?? result.value);
    if (count === undefined) script.call('endQuery', target);
  }
  for (const { object } of syncs) script.make(object, 'fenceSync', GL.SYNC_GPU_COMMANDS_COMPLETE, 0);
}

/** Deleting a buffer takes it from the bound vertex array and transform feedback, so empty ones are bound meanwhile. */
function restoreDeletions(script: Script): void {
  const { objects, context, extensions } = script.checkpoint;
  if (objects.buffers.some(({ deleted }) => deleted)) {
    if (context.version === 2 || extensions.includes('OES_vertex_array_object')) {
      script.call('bindVertexArray', script.makeScratch('createVertexArray'));
    }
    if (context.version === 2) {
      script.call('bindTransformFeedback', GL.TRANSFORM_FEEDBACK, script.makeScratch('createTransformFeedback'));
    }
  }
  const kinds = {
    deleteBuffer: objects.buffers,
    deleteTexture: objects.textures,
    deleteRenderbuffer: objects.renderbuffers,
    deleteSampler: objects.samplers,
    deleteFramebuffer: objects.framebuffers,
    deleteVertexArray: objects.vertexArrays,
    deleteTransformFeedback: objects.feedbacks,
    deleteQuery: objects.queries,
    deleteSync: objects.syncs,
    deleteShader: objects.shaders,
    deleteProgram: objects.programs,
  };
  for (const [method, saved] of Object.entries(kinds)) {
    for (const { object, deleted } of saved) if (deleted) script.call(method, object);
  }
}

function restoreBindings(script: Script): void {
  const { checkpoint } = script;
  const { context, bindings, objects } = checkpoint;
  const { vertexArray, transformFeedback, framebuffers, backBuffer, renderbuffer } = bindings;
  const hasCalled = (prefix: string): boolean => script.calls.some(({ method }) => method.startsWith(prefix));
  if (hasCalled('bindVertexArray')) {
    script.call('bindVertexArray', vertexArray === context.defaultVertexArray ? null : vertexArray);
  }
  if (hasCalled('bindTransformFeedback')) {
    const isDefault = transformFeedback === context.defaultTransformFeedback;
    script.call('bindTransformFeedback', GL.TRANSFORM_FEEDBACK, isDefault ? null : transformFeedback);
  }
  if (objects.feedbacks.some(({ capture }) => capture?.paused === false)) script.call('resumeTransformFeedback');
  if (hasCalled('bindRenderbuffer')) script.call('bindRenderbuffer', GL.RENDERBUFFER, renderbuffer);
  if (backBuffer.draw === GL.NONE) script.call('drawBuffers', [GL.NONE]);
  if (backBuffer.read === GL.NONE) script.call('readBuffer', GL.NONE);
  if (framebuffers.draw !== null) script.call('bindFramebuffer', GL.FRAMEBUFFER, framebuffers.draw);
  if (framebuffers.read !== framebuffers.draw) script.call('bindFramebuffer', GL.READ_FRAMEBUFFER, framebuffers.read);
  bindRanges(script, GL.UNIFORM_BUFFER, checkpoint.uniformBuffers);
  for (const [target, buffer] of checkpoint.buffers) if (buffer !== null) script.call('bindBuffer', target, buffer);
  for (const [unit, sampler] of checkpoint.samplers) script.call('bindSampler', unit, sampler);
  for (const [unit, target, texture] of checkpoint.textures) {
    script.call('activeTexture', GL.TEXTURE0 + unit);
    script.call('bindTexture', target, texture);
  }
  if (checkpoint.textures.length > 0) script.call('activeTexture', GL.TEXTURE0);
}

export function restoringCalls(checkpoint: Checkpoint, options: RestoringOptions): LoggedCall[] {
  const script = new Script(checkpoint, options);
  const { objects } = checkpoint;
  const compiled = restoreShaders(script);
  // What may have to be restored by drawing comes first, while nothing is bound or set.
  restoreImages(script);
  restoreQueries(script);
  restorePrograms(script, compiled);
  for (const buffer of objects.buffers) restoreBuffer(script, buffer);
  for (const framebuffer of objects.framebuffers) restoreFramebuffer(script, framebuffer);
  // Of each of these two kinds, the default object is the first.
  for (const vertexArray of objects.vertexArrays) restoreVertexArray(script, vertexArray);
  for (const feedback of objects.feedbacks) restoreFeedback(script, feedback);
  restoreProgramInUse(script, compiled);
  restoreDeletions(script);
  restoreBindings(script);
  for (const { index, base, values } of checkpoint.currentAttributes) {
    script.call(CURRENT_ATTRIBUTE_METHODS[base], index, values);
  }
  for (const call of checkpoint.settings) script.call(...call);
  return script.calls;
}
