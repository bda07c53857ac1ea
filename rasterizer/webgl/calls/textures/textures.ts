// Texture and sampler objects: binding them to units, and their parameters.
import { GL, MIRROR_CLAMP_TO_EDGE_EXT } from '../../../core/formats/enums.ts';
import { float, instance, int, nullable, uint } from '../../bindings/idl.ts';
import { command, creator, getter, type Feature, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, checkNotNegative, invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { MAX_ANISOTROPY, TEXTURE_UNITS } from '../../context/limits.ts';
import { ANISOTROPY, STENCIL_TEXTURING } from '../../images/enums.ts';
import { checkUsable, isDeletable, isLive } from '../../objects/object.ts';
import { WebGLSampler } from '../../objects/sampler.ts';
import { WebGLTexture, type TextureParameters } from '../../objects/texture.ts';
import { detachFromBoundFramebuffers } from '../framebuffers/framebuffers.ts';
import { COMPARISONS } from '../state/fragment-state.ts';

/** Each target, with the parameter that reports its binding. */
const WEBGL1_TARGETS = {
  [GL.TEXTURE_2D]: GL.TEXTURE_BINDING_2D,
  [GL.TEXTURE_CUBE_MAP]: GL.TEXTURE_BINDING_CUBE_MAP,
};
const WEBGL2_TARGETS = {
  ...WEBGL1_TARGETS,
  [GL.TEXTURE_3D]: GL.TEXTURE_BINDING_3D,
  [GL.TEXTURE_2D_ARRAY]: GL.TEXTURE_BINDING_2D_ARRAY,
};

const FILTERS = [GL.NEAREST, GL.LINEAR];
const MIPMAP_FILTERS = [
  GL.NEAREST_MIPMAP_NEAREST,
  GL.LINEAR_MIPMAP_NEAREST,
  GL.NEAREST_MIPMAP_LINEAR,
  GL.LINEAR_MIPMAP_LINEAR,
];
const WRAP_MODES = [GL.REPEAT, GL.CLAMP_TO_EDGE, GL.MIRRORED_REPEAT, MIRROR_CLAMP_TO_EDGE_EXT];

interface Parameter {
  readonly field: keyof TextureParameters;
  /** The version or the extension that brings it. */
  readonly since: 1 | 2 | string;
  readonly values: readonly number[] | 'float' | 'level' | 'ratio';
}

export const TEXTURE_PARAMETERS: Record<number, Parameter | undefined> = {
  [GL.TEXTURE_MIN_FILTER]: { field: 'minFilter', since: 1, values: [...FILTERS, ...MIPMAP_FILTERS] },
  [GL.TEXTURE_MAG_FILTER]: { field: 'magFilter', since: 1, values: FILTERS },
  [GL.TEXTURE_WRAP_S]: { field: 'wrapS', since: 1, values: WRAP_MODES },
  [GL.TEXTURE_WRAP_T]: { field: 'wrapT', since: 1, values: WRAP_MODES },
  [GL.TEXTURE_WRAP_R]: { field: 'wrapR', since: 2, values: WRAP_MODES },
  [GL.TEXTURE_MIN_LOD]: { field: 'minLod', since: 2, values: 'float' },
  [GL.TEXTURE_MAX_LOD]: { field: 'maxLod', since: 2, values: 'float' },
  [GL.TEXTURE_BASE_LEVEL]: { field: 'baseLevel', since: 2, values: 'level' },
  [GL.TEXTURE_MAX_LEVEL]: { field: 'maxLevel', since: 2, values: 'level' },
  [GL.TEXTURE_COMPARE_MODE]: { field: 'compareMode', since: 2, values: [GL.NONE, GL.COMPARE_REF_TO_TEXTURE] },
  [GL.TEXTURE_COMPARE_FUNC]: { field: 'compareFunc', since: 2, values: COMPARISONS },
  [ANISOTROPY.TEXTURE_MAX_ANISOTROPY_EXT]: {
    field: 'maxAnisotropy',
    since: 'EXT_texture_filter_anisotropic',
    values: 'ratio',
  },
  [STENCIL_TEXTURING.DEPTH_STENCIL_TEXTURE_MODE_WEBGL]: {
    field: 'depthStencilMode',
    since: 'WEBGL_stencil_texturing',
    values: [GL.DEPTH_COMPONENT, STENCIL_TEXTURING.STENCIL_INDEX_WEBGL],
  },
};

const MAX_LEVEL_VALUE = 0x7fffffff;

const textureOrNull = nullable(instance(WebGLTexture));
const samplerObject = instance(WebGLSampler);
const samplerOrNull = nullable(samplerObject);

function checkTarget(context: Context, target: number): void {
  if (!(target in (context.version === 1 ? WEBGL1_TARGETS : WEBGL2_TARGETS)))
    throw invalidEnum('texture target', target);
}

function textureAt(context: Context, target: number): WebGLTexture | null {
  return context.textureUnits[context.activeTexture].get(target) ?? null;
}

export function boundTexture(context: Context, target: number): WebGLTexture {
  checkTarget(context, target);
  const texture = textureAt(context, target);
  if (texture === null) throw invalidOperation('no texture is bound to the target');
  return texture;
}

function bindTexture(context: Context, target: number, texture: WebGLTexture | null): void {
  checkUsable(context.owner, texture);
  checkTarget(context, target);
  const unit = context.textureUnits[context.activeTexture];
  if (texture === null) return void unit.delete(target);
  if (texture.target !== 0 && texture.target !== target) throw invalidOperation('the texture has another target');
  texture.target = target;
  unit.set(target, texture);
}

function parameterNamed({ version, extensions }: Context, name: number): Parameter {
  const parameter = TEXTURE_PARAMETERS[name];
  if (
    !parameter ||
    !(typeof parameter.since === 'string' ? extensions.has(parameter.since) : parameter.since <= version)
  ) {
    throw invalidEnum('texture parameter', name);
  }
  return parameter;
}

function checkedValue({ extensions }: Context, { field, values }: Parameter, given: number): number {
  if (values === 'float') return given;
  if (values === 'ratio') {
    if (!(given >= 1)) throw invalidValue('the anisotropy is at least 1');
    return Math.min(given, MAX_ANISOTROPY);
  }
  const value = Math.min(Math.round(given) || 0, MAX_LEVEL_VALUE);
  if (values === 'level') checkNotNegative('level', value);
  else checkEnum(`value of ${field}`, value, values);
  if (
    values === WRAP_MODES &&
    value === MIRROR_CLAMP_TO_EDGE_EXT &&
    !extensions.has('EXT_texture_mirror_clamp_to_edge')
  ) {
    throw invalidEnum(`value of ${field}`, value);
  }
  return value;
}

function texParameter(context: Context, target: number, name: number, given: number): void {
  const texture = boundTexture(context, target);
  const parameter = parameterNamed(context, name);
  texture.setParameter(parameter.field, checkedValue(context, parameter, given));
}

function getTexParameter(context: Context, target: number, name: number): unknown {
  const texture = boundTexture(context, target);
  if (context.version === 2 && name === GL.TEXTURE_IMMUTABLE_FORMAT) return texture.immutableLevels > 0;
  if (context.version === 2 && name === GL.TEXTURE_IMMUTABLE_LEVELS) return texture.immutableLevels;
  return texture.parameters[parameterNamed(context, name).field];
}

function parameterOfSampler(context: Context, sampler: WebGLSampler, name: number): Parameter {
  checkUsable(context.owner, sampler);
  const parameter = parameterNamed(context, name);
  if (!(parameter.field in sampler.parameters)) throw invalidEnum('sampler parameter', name);
  return parameter;
}

function samplerParameter(context: Context, sampler: WebGLSampler, name: number, given: number): void {
  const parameter = parameterOfSampler(context, sampler, name);
  sampler.parameters = { ...sampler.parameters, [parameter.field]: checkedValue(context, parameter, given) };
}

function bindingParameters(targets: Record<number, number>): Feature['parameters'] {
  return Object.fromEntries(
    Object.entries(targets).map(([target, binding]) => [binding, (context: Context) => textureAt(context, +target)]),
  );
}

export const textures: Module = {
  webgl1: {
    calls: {
      createTexture: creator((context) => new WebGLTexture(context.owner)),
      deleteTexture: command([textureOrNull], (context, texture) => {
        if (!isDeletable(context.owner, texture)) return;
        for (const unit of context.textureUnits) if (unit.get(texture.target) === texture) unit.delete(texture.target);
        detachFromBoundFramebuffers(context, texture);
        texture.markDeleted(context.device);
      }),
      isTexture: getter([textureOrNull], ({ owner }, texture) => isLive(owner, texture) && texture.target !== 0, false),
      bindTexture: command([uint, textureOrNull], bindTexture),
      activeTexture: command([uint], (context, name) => {
        const unit = name - GL.TEXTURE0;
        if (unit < 0 || unit >= TEXTURE_UNITS) throw invalidEnum('texture unit', name);
        context.activeTexture = unit;
      }),
      texParameteri: command([uint, uint, int], texParameter),
      texParameterf: command([uint, uint, float], texParameter),
      getTexParameter: getter([uint, uint], getTexParameter),
    },
    parameters: {
      [GL.ACTIVE_TEXTURE]: (context) => GL.TEXTURE0 + context.activeTexture,
      ...bindingParameters(WEBGL1_TARGETS),
    },
  },
  webgl2: {
    calls: {
      createSampler: creator((context) => new WebGLSampler(context.owner)),
      deleteSampler: command([samplerOrNull], ({ owner, device, samplers }, sampler) => {
        if (!isDeletable(owner, sampler)) return;
        for (const [unit, bound] of samplers.entries()) if (bound === sampler) samplers[unit] = null;
        sampler.markDeleted(device);
      }),
      isSampler: getter([samplerOrNull], ({ owner }, sampler) => isLive(owner, sampler), false),
      bindSampler: command([uint, samplerOrNull], (context, unit, sampler) => {
        checkUsable(context.owner, sampler);
        if (unit >= TEXTURE_UNITS) throw invalidValue(`texture units go from 0 to ${TEXTURE_UNITS - 1}`);
        context.samplers[unit] = sampler;
      }),
      samplerParameteri: command([samplerObject, uint, int], samplerParameter),
      samplerParameterf: command([samplerObject, uint, float], samplerParameter),
      getSamplerParameter: getter([samplerObject, uint], (context, sampler, name) => {
        const parameters: Partial<TextureParameters> = sampler.parameters;
        return parameters[parameterOfSampler(context, sampler, name).field];
      }),
    },
    parameters: {
      [GL.SAMPLER_BINDING]: ({ samplers, activeTexture }) => samplers[activeTexture],
      ...bindingParameters(WEBGL2_TARGETS),
    },
  },
};
