// What the context tells the compiler and the linker.
import type { FeedbackMode } from './program.ts';

/** The context's limits, named after their GL enums. The defaults are the least that WebGL 2 allows. */
export const DEFAULT_LIMITS = {
  maxVertexAttribs: 16,
  maxVertexUniformVectors: 256,
  maxFragmentUniformVectors: 224,
  maxVaryingVectors: 15,
  maxVertexOutputVectors: 16,
  maxFragmentInputVectors: 15,
  maxVertexTextureImageUnits: 16,
  maxTextureImageUnits: 16,
  maxCombinedTextureImageUnits: 32,
  /** WebGL 1 shaders see 1 unless the context offers GL_EXT_draw_buffers. */
  maxDrawBuffers: 4,
  maxDualSourceDrawBuffers: 1,
  maxViews: 4,
  minProgramTexelOffset: -8,
  maxProgramTexelOffset: 7,
  maxClipDistances: 8,
  maxCullDistances: 8,
  maxCombinedClipAndCullDistances: 8,
  maxSamples: 4,
  maxVertexUniformBlocks: 12,
  maxFragmentUniformBlocks: 12,
  maxCombinedUniformBlocks: 24,
  maxUniformBlockSize: 16384,
  maxTransformFeedbackInterleavedComponents: 64,
  maxTransformFeedbackSeparateAttribs: 4,
  maxTransformFeedbackSeparateComponents: 4,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;

export interface CompileOptions {
  readonly webgl: 1 | 2;
  /** The shader extensions that the context has enabled, by their GLSL names, such as GL_EXT_frag_depth. */
  readonly extensions?: readonly string[];
  readonly limits?: Partial<Limits>;
}

export interface LinkOptions {
  readonly limits?: Partial<Limits>;
  /** From bindAttribLocation. */
  readonly attributeBindings?: ReadonlyMap<string, number>;
  /** From transformFeedbackVaryings. */
  readonly transformFeedback?: { readonly varyings: readonly string[]; readonly mode: FeedbackMode };
}
