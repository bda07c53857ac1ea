// The limits that a context reports and enforces. They are headless-gl's on llvmpipe.
import type { Limits } from '../../compiler/glsl/index.ts';
import { MAX_DISTANCES, MAX_DRAW_BUFFERS, MAX_SAMPLES, MAX_VERTEX_ATTRIBS } from '../../core/layouts/limits.ts';

export const SHADER_LIMITS: Limits = {
  maxVertexAttribs: MAX_VERTEX_ATTRIBS,
  maxVertexUniformVectors: 1024,
  maxFragmentUniformVectors: 1024,
  maxVaryingVectors: 32,
  maxVertexOutputVectors: 32,
  maxFragmentInputVectors: 32,
  maxVertexTextureImageUnits: 32,
  maxTextureImageUnits: 32,
  maxCombinedTextureImageUnits: 64,
  maxDrawBuffers: MAX_DRAW_BUFFERS,
  maxDualSourceDrawBuffers: 1,
  maxViews: 4,
  minProgramTexelOffset: -32,
  maxProgramTexelOffset: 31,
  maxClipDistances: MAX_DISTANCES,
  maxCullDistances: MAX_DISTANCES,
  maxCombinedClipAndCullDistances: MAX_DISTANCES,
  maxSamples: MAX_SAMPLES,
  maxVertexUniformBlocks: 15,
  maxFragmentUniformBlocks: 15,
  maxCombinedUniformBlocks: 45,
  maxUniformBlockSize: 65536,
  maxTransformFeedbackInterleavedComponents: 64,
  maxTransformFeedbackSeparateAttribs: 4,
  maxTransformFeedbackSeparateComponents: 4,
};

export const UNIFORM_BUFFER_BINDINGS = 72;
export const UNIFORM_BUFFER_OFFSET_ALIGNMENT = 16;
export const TEXTURE_UNITS = SHADER_LIMITS.maxCombinedTextureImageUnits;
export const MAX_3D_SIZE = 2048;
export const MAX_LAYERS = 2048;
export const MAX_ANISOTROPY = 16;
