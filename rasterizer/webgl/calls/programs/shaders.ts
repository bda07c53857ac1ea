// Shader objects and their compilation.
import { GL } from '../../../core/formats/enums.ts';
import { compile } from '../../../device/cache/programs.ts';
import { instance, nullable, string, uint } from '../../bindings/idl.ts';
import { command, evenWhenLost, getter, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, invalidEnum } from '../../context/errors.ts';
import { SHADER_LIMITS } from '../../context/limits.ts';
import { checkExists, existing, isDeletable } from '../../objects/object.ts';
import { WebGLShader, WebGLShaderPrecisionFormat } from '../../objects/shader.ts';

const SHADER_TYPES = { vertex: GL.VERTEX_SHADER, fragment: GL.FRAGMENT_SHADER };
const FLOAT_PRECISIONS: number[] = [GL.LOW_FLOAT, GL.MEDIUM_FLOAT, GL.HIGH_FLOAT];
const INT_PRECISIONS = [GL.LOW_INT, GL.MEDIUM_INT, GL.HIGH_INT];

export const shaderObject = instance(WebGLShader);

export const PARALLEL_SHADER_COMPILE = 'KHR_parallel_shader_compile';
export const COMPLETION_STATUS_KHR = 0x91b1;

/**
 * Compiling and linking end within their calls, so the answer is always true, and the frame in which a page starts to
 * draw never depends on the machine. It is true on a lost context too, where polling would otherwise never end.
 */
export function asksForCompletion(context: Context, name: number): boolean {
  return name === COMPLETION_STATUS_KHR && context.extensions.has(PARALLEL_SHADER_COMPILE);
}

/** Any other question is ignored, as calls on a lost context are. */
export function answerWhileLost(context: Context, method: string, name: number): true | null {
  if (asksForCompletion(context, name)) return true;
  context.log.firstCallWhileLost ??= method;
  return null;
}

function getShaderParameter(context: Context, shader: WebGLShader, name: number): unknown {
  if (context.lost) return answerWhileLost(context, 'getShaderParameter', name);
  checkExists(context.owner, shader);
  if (asksForCompletion(context, name)) return true;
  if (name === GL.SHADER_TYPE) return SHADER_TYPES[shader.stage];
  if (name === GL.DELETE_STATUS) return shader.deleted;
  if (name === GL.COMPILE_STATUS) return shader.compilation?.succeeded === true;
  throw invalidEnum('shader parameter', name);
}

function compileShader(context: Context, shader: WebGLShader): void {
  const { stage, source } = existing(context, shader);
  context.device.startDrawing();
  const options = { webgl: context.version, extensions: context.glslExtensions, limits: SHADER_LIMITS };
  shader.compilation = compile(stage, source, options);
  shader.compiledFrom = { stage, source, extensions: context.extensions.size };
  const { succeeded, log } = shader.compilation;
  shader.failure = succeeded ? [] : [{ step: 'compile', stage, source, log }];
  if (!succeeded) context.log.lastFailedBuild = shader.failure;
}

export const shaders: Module = {
  webgl1: {
    calls: {
      createShader: evenWhenLost(
        getter([uint], (context, type) => {
          checkEnum('shader type', type, Object.values(SHADER_TYPES));
          return new WebGLShader(context.owner, type === GL.VERTEX_SHADER ? 'vertex' : 'fragment');
        }),
      ),
      deleteShader: command([nullable(shaderObject)], (context, shader) => {
        if (isDeletable(context.owner, shader)) shader.markDeleted(context.device);
      }),
      isShader: getter(
        [nullable(shaderObject)],
        ({ owner }, shader) => shader?.owner === owner && !shader.isDestroyed,
        false,
      ),
      shaderSource: command([shaderObject, string], (context, shader, source) => {
        existing(context, shader).source = source;
      }),
      compileShader: command([shaderObject], compileShader),
      getShaderSource: getter([shaderObject], (context, shader) => existing(context, shader).source),
      getShaderInfoLog: getter([shaderObject], (context, shader) => existing(context, shader).compilation?.log ?? ''),
      getShaderParameter: evenWhenLost(getter([shaderObject, uint], getShaderParameter)),
      // Every precision is computed in 32 bits.
      getShaderPrecisionFormat: getter([uint, uint], (_, type, precision) => {
        checkEnum('shader type', type, Object.values(SHADER_TYPES));
        if (FLOAT_PRECISIONS.includes(precision)) return new WebGLShaderPrecisionFormat(127, 127, 23);
        checkEnum('precision', precision, INT_PRECISIONS);
        return new WebGLShaderPrecisionFormat(31, 30, 0);
      }),
    },
  },
};
