// Program objects: attaching shaders, linking, and choosing the one that draws.
import { GL } from '../../../core/formats/enums.ts';
import { link } from '../../../device/cache/programs.ts';
import { instance, nullable, string, uint } from '../../bindings/idl.ts';
import { command, creator, evenWhenLost, getter, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { checkExists, existing, checkUsable, isDeletable, swapReference } from '../../objects/object.ts';
import { Executable, WebGLProgram } from '../../objects/program.ts';
import { checkAttributeIndex } from '../buffers/vertex-attributes.ts';
import { answerWhileLost, asksForCompletion, shaderObject } from './shaders.ts';

export const programObject = instance(WebGLProgram);

const MAX_NAME_LENGTH = { 1: 256, 2: 1024 };
/** Anything outside GLSL ES's source character set. */
const FOREIGN_CHARACTER = /[^\t-\r -~]|["$'@\\`]/;
const RESERVED_PREFIX = /^(gl_|webgl_|_webgl_)/;

export function checkName(context: Context, name: string): void {
  const limit = MAX_NAME_LENGTH[context.version];
  if (name.length > limit) throw invalidValue(`a name has at most ${limit} characters`);
  if (FOREIGN_CHARACTER.test(name)) throw invalidValue('the name has a character that GLSL does not allow');
}

export function executableOf(context: Context, program: WebGLProgram): Executable {
  const { executable } = existing(context, program);
  if (executable === null) throw invalidOperation('the program is not linked', program.failure);
  return executable;
}

/** Whether samplers of different types name one texture unit, which no draw allows. */
export function samplersConflict({ linked, values }: Executable): boolean {
  const { samplers } = linked.uniforms;
  for (let slot = 1; slot < samplers.length; slot++) {
    const { type, offset } = samplers[slot];
    for (let other = 0; other < slot; other++) {
      if (samplers[other].type !== type && values.int[samplers[other].offset] === values.int[offset]) return true;
    }
  }
  return false;
}

export const SAMPLER_CONFLICT = 'samplers of different types use the same texture unit';

function getProgramParameter(context: Context, program: WebGLProgram, name: number): unknown {
  if (context.lost) return answerWhileLost(context, 'getProgramParameter', name);
  const linked = existing(context, program).executable?.linked;
  if (asksForCompletion(context, name)) return true;
  switch (name) {
    case GL.DELETE_STATUS:
      return program.deleted;
    case GL.LINK_STATUS:
      return linked !== undefined;
    case GL.VALIDATE_STATUS:
      return program.validated;
    case GL.ATTACHED_SHADERS:
      return program.shaders.size;
    case GL.ACTIVE_ATTRIBUTES:
      return program.executable?.activeAttributes.length ?? 0;
    case GL.ACTIVE_UNIFORMS:
      return program.executable?.activeUniforms.length ?? 0;
  }
  if (context.version === 2) {
    if (name === GL.ACTIVE_UNIFORM_BLOCKS) return linked?.uniformBlocks.blocks.length ?? 0;
    if (name === GL.TRANSFORM_FEEDBACK_VARYINGS) return linked?.transformFeedback.varyings.length ?? 0;
    if (name === GL.TRANSFORM_FEEDBACK_BUFFER_MODE) {
      return linked?.transformFeedback.mode === 'separate' ? GL.SEPARATE_ATTRIBS : GL.INTERLEAVED_ATTRIBS;
    }
  }
  throw invalidEnum('program parameter', name);
}

/** Unlike OpenGL ES, WebGL drops the old executable when a link fails, even if it is in use. */
function linkProgram(context: Context, program: WebGLProgram): void {
  const { shaders } = existing(context, program);
  if ([...context.activeFeedbacks].some(({ capture }) => capture?.program === program))
    throw invalidOperation('transform feedback uses the program');
  const result = link(shaders.get('vertex')?.compilation, shaders.get('fragment')?.compilation, program);
  program.executable = result.program ? new Executable(result.program) : null;
  const inputs = [...shaders.values()].flatMap(({ compiledFrom }) => compiledFrom ?? []);
  program.linkedFrom = { shaders: inputs, transformFeedback: program.transformFeedback };
  program.log = result.log;
  program.validated = false;
  program.failure = [...shaders.values()].flatMap((shader) => shader.failure);
  if (program.executable !== null) return;
  if (program.failure.length === 0) program.failure = [{ step: 'link', log: result.log }];
  context.log.lastFailedBuild = program.failure;
}

export const programs: Module = {
  webgl1: {
    calls: {
      createProgram: creator((context) => new WebGLProgram(context.owner)),
      deleteProgram: command([nullable(programObject)], (context, program) => {
        if (isDeletable(context.owner, program)) program.markDeleted(context.device);
      }),
      isProgram: getter(
        [nullable(programObject)],
        ({ owner }, program) => program?.owner === owner && !program.isDestroyed,
        false,
      ),
      attachShader: command([programObject, shaderObject], (context, program, shader) => {
        checkExists(context.owner, program);
        checkExists(context.owner, shader);
        if (program.shaders.has(shader.stage)) throw invalidOperation(`a ${shader.stage} shader is already attached`);
        program.shaders.set(shader.stage, shader);
        shader.retain();
      }),
      detachShader: command([programObject, shaderObject], (context, program, shader) => {
        checkExists(context.owner, program);
        checkExists(context.owner, shader);
        if (program.shaders.get(shader.stage) !== shader) throw invalidOperation('the shader is not attached');
        program.shaders.delete(shader.stage);
        shader.release(context.device);
      }),
      getAttachedShaders: getter([programObject], (context, program) => [
        ...existing(context, program).shaders.values(),
      ]),
      bindAttribLocation: command([programObject, uint, string], (context, program, index, name) => {
        checkExists(context.owner, program);
        checkName(context, name);
        checkAttributeIndex(index);
        if (RESERVED_PREFIX.test(name)) throw invalidOperation('the name has a reserved prefix');
        program.attributeBindings.set(name, index);
      }),
      linkProgram: command([programObject], linkProgram),
      validateProgram: command([programObject], (context, program) => {
        const { executable } = existing(context, program);
        program.validated = executable !== null && !samplersConflict(executable);
        if (executable !== null) program.log = program.validated ? '' : `ERROR: ${SAMPLER_CONFLICT}\n`;
      }),
      useProgram: command([nullable(programObject)], (context, program) => {
        if (program !== null) executableOf(context, program);
        if (program !== context.program) checkUsable(context.owner, program);
        if (context.transformFeedback.capturing) throw invalidOperation('transform feedback is active and not paused');
        context.program = swapReference(context.device, context.program, program);
      }),
      getProgramParameter: evenWhenLost(getter([programObject, uint], getProgramParameter)),
      getProgramInfoLog: getter([programObject], (context, program) => existing(context, program).log),
    },
    parameters: { [GL.CURRENT_PROGRAM]: (context) => context.program },
  },
};
