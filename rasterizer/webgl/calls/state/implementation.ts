// The context as a whole: errors, flushing, its attributes, and the names and limits that it reports.
import { GL } from '../../../core/formats/enums.ts';
import { MAX_IMAGE_SIZE, MAX_SAMPLES } from '../../../core/layouts/limits.ts';
import { command, evenWhenLost, getter, type Feature, type Module } from '../../bindings/module.ts';
import { MAX_3D_SIZE, MAX_LAYERS } from '../../context/limits.ts';
import {
  SHADER_LIMITS as LIMITS,
  UNIFORM_BUFFER_BINDINGS,
  UNIFORM_BUFFER_OFFSET_ALIGNMENT,
} from '../../context/limits.ts';

function constants(values: Partial<Record<keyof typeof GL, unknown>>): Feature['parameters'] {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [GL[name as keyof typeof GL], () => value]));
}

function combinedComponents(vectors: number, blocks: number): number {
  return vectors * 4 + (blocks * LIMITS.maxUniformBlockSize) / 4;
}

export const implementation: Module = {
  webgl1: {
    calls: {
      getError: evenWhenLost(
        getter([], ({ log }) => {
          const error = log.takeError();
          log.noteRead(error);
          return error;
        }),
      ),
      isContextLost: evenWhenLost(getter([], ({ lost }) => lost)),
      getContextAttributes: getter([], ({ settings }) => ({ ...settings.attributes })),
      // No thread starts queued work by itself, so it can only finish in finite time by finishing now.
      flush: command([], ({ device }) => device.finish()),
      finish: command([], ({ device }) => device.finish()),
    },
    parameters: {
      [GL.SUBPIXEL_BITS]: (context) => context.rules.subpixelBits,
      [GL.MAX_VIEWPORT_DIMS]: () => Int32Array.of(MAX_IMAGE_SIZE, MAX_IMAGE_SIZE),
      [GL.ALIASED_POINT_SIZE_RANGE]: ({ rules }) => Float32Array.of(1, rules.maxPointSize),
      [GL.ALIASED_LINE_WIDTH_RANGE]: ({ rules }) => Float32Array.of(1, rules.maxLineWidth),
      ...constants({
        VENDOR: 'exact-gl',
        RENDERER: 'exact-gl',
        VERSION: 'WebGL 1.0 exact-gl',
        SHADING_LANGUAGE_VERSION: 'WebGL GLSL ES 1.0 exact-gl',
        MAX_TEXTURE_SIZE: MAX_IMAGE_SIZE,
        MAX_CUBE_MAP_TEXTURE_SIZE: MAX_IMAGE_SIZE,
        MAX_RENDERBUFFER_SIZE: MAX_IMAGE_SIZE,
        MAX_VERTEX_ATTRIBS: LIMITS.maxVertexAttribs,
        MAX_VERTEX_UNIFORM_VECTORS: LIMITS.maxVertexUniformVectors,
        MAX_FRAGMENT_UNIFORM_VECTORS: LIMITS.maxFragmentUniformVectors,
        MAX_VARYING_VECTORS: LIMITS.maxVaryingVectors,
        MAX_VERTEX_TEXTURE_IMAGE_UNITS: LIMITS.maxVertexTextureImageUnits,
        MAX_TEXTURE_IMAGE_UNITS: LIMITS.maxTextureImageUnits,
        MAX_COMBINED_TEXTURE_IMAGE_UNITS: LIMITS.maxCombinedTextureImageUnits,
      }),
    },
  },
  webgl2: {
    parameters: constants({
      VERSION: 'WebGL 2.0 exact-gl',
      SHADING_LANGUAGE_VERSION: 'WebGL GLSL ES 3.00 exact-gl',
      MAX_3D_TEXTURE_SIZE: MAX_3D_SIZE,
      MAX_ARRAY_TEXTURE_LAYERS: MAX_LAYERS,
      MAX_TEXTURE_LOD_BIAS: 16,
      MAX_ELEMENTS_VERTICES: 3000,
      MAX_ELEMENTS_INDICES: 3000,
      MAX_SAMPLES,
      MAX_SERVER_WAIT_TIMEOUT: 0,
      MAX_CLIENT_WAIT_TIMEOUT_WEBGL: 0,
      MIN_PROGRAM_TEXEL_OFFSET: LIMITS.minProgramTexelOffset,
      MAX_PROGRAM_TEXEL_OFFSET: LIMITS.maxProgramTexelOffset,
      MAX_VERTEX_UNIFORM_COMPONENTS: LIMITS.maxVertexUniformVectors * 4,
      MAX_FRAGMENT_UNIFORM_COMPONENTS: LIMITS.maxFragmentUniformVectors * 4,
      MAX_VARYING_COMPONENTS: LIMITS.maxVaryingVectors * 4,
      MAX_VERTEX_OUTPUT_COMPONENTS: LIMITS.maxVertexOutputVectors * 4,
      MAX_FRAGMENT_INPUT_COMPONENTS: LIMITS.maxFragmentInputVectors * 4,
      MAX_VERTEX_UNIFORM_BLOCKS: LIMITS.maxVertexUniformBlocks,
      MAX_FRAGMENT_UNIFORM_BLOCKS: LIMITS.maxFragmentUniformBlocks,
      MAX_COMBINED_UNIFORM_BLOCKS: LIMITS.maxCombinedUniformBlocks,
      MAX_UNIFORM_BLOCK_SIZE: LIMITS.maxUniformBlockSize,
      MAX_UNIFORM_BUFFER_BINDINGS: UNIFORM_BUFFER_BINDINGS,
      UNIFORM_BUFFER_OFFSET_ALIGNMENT,
      MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS: combinedComponents(
        LIMITS.maxVertexUniformVectors,
        LIMITS.maxVertexUniformBlocks,
      ),
      MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS: combinedComponents(
        LIMITS.maxFragmentUniformVectors,
        LIMITS.maxFragmentUniformBlocks,
      ),
      MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS: LIMITS.maxTransformFeedbackInterleavedComponents,
      MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS: LIMITS.maxTransformFeedbackSeparateAttribs,
      MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS: LIMITS.maxTransformFeedbackSeparateComponents,
    }),
  },
};
