// What linking produces: where each variable of the two shaders lives, and the lists that WebGL reports.
import type { Sampling, Shader, Variable } from './tree.ts';
import type { NumericType, SamplerType } from './types.ts';

export interface Attribute {
  readonly name: string;
  readonly variable: Variable;
  readonly type: NumericType;
  /** Column `c` of a matrix is at `location + c`. */
  readonly location: number;
}

export interface VaryingRange {
  readonly offset: number;
  readonly count: number;
}

/** One tightly packed list of 32-bit scalars: the smooth ones, then the noperspective ones, then the flat ones. */
export interface Varyings {
  readonly smooth: number;
  readonly noperspective: number;
  readonly flat: number;
  /** For each scalar that is not flat. */
  readonly sampling: readonly Sampling[];
  /** They are among the smooth ones. */
  readonly clipDistances: VaryingRange;
  readonly cullDistances: VaryingRange;
  /**
   * The first component of each varying, under the variables of both shaders. A vertex output that is neither read
   * nor captured is absent. gl_Position and gl_PointSize are never in the list. A varying that the vertex shader
   * never writes reads as zero.
   */
  readonly offsets: ReadonlyMap<Variable, number>;
}

/** A uniform as getActiveUniform reports it: `a[0]`, `s.f`, `s[1].f[0]`. */
export interface ActiveUniform {
  readonly name: string;
  /** Of one element. Its `glType` is the GL enum. */
  readonly type: NumericType | SamplerType;
  /** Elements; 1 for what is not an array. */
  readonly size: number;
  readonly isArray: boolean;
}

export interface DefaultUniform extends ActiveUniform {
  /** In words. Element `i` is at `offset + i * type.components`. */
  readonly offset: number;
}

export interface SamplerSlot {
  readonly type: SamplerType;
  /** The word that holds its texture unit. */
  readonly offset: number;
  readonly vertex: boolean;
  readonly fragment: boolean;
}

/** The default block, shared by both stages: 32-bit words in flattened order, booleans as 0 or 1, no padding. */
export interface Uniforms {
  readonly words: number;
  /** The first word of each active uniform, under the variables of both shaders. gl_DepthRange is not here. */
  readonly offsets: ReadonlyMap<Variable, number>;
  readonly active: readonly DefaultUniform[];
  /** The first slot of each active uniform that holds samplers. The rest follow in flattened order. */
  readonly firstSlots: ReadonlyMap<Variable, number>;
  readonly samplers: readonly SamplerSlot[];
}

/** Where std140 puts the parts of a value, in bytes. It has the shape of the value's type. */
export type BlockLayout =
  /**
   * Row `r` of column `c` is at `c * columnStride + r * rowStride`; a vector is one column. Booleans are words, true
   * when not zero.
   */
  | { readonly kind: 'numeric'; readonly columnStride: number; readonly rowStride: number }
  | { readonly kind: 'array'; readonly stride: number; readonly element: BlockLayout }
  | { readonly kind: 'struct'; readonly fields: readonly { readonly offset: number; readonly layout: BlockLayout }[] };

/** A member of a block as getActiveUniforms reports it, in bytes. */
export interface BlockUniform extends ActiveUniform {
  /** The block's index; for an array of blocks, that of the first. */
  readonly blockIndex: number;
  readonly offset: number;
  readonly arrayStride: number;
  readonly matrixStride: number;
  readonly rowMajor: boolean;
}

/** Each element of an array of blocks is a block of its own: `Lights[0]`, `Lights[1]`. */
export interface UniformBlock {
  readonly name: string;
  readonly byteSize: number;
  /** Always of kind `struct`. */
  readonly layout: BlockLayout;
  /** Indices into `UniformBlocks.uniforms`. */
  readonly members: readonly number[];
  readonly vertex: boolean;
  readonly fragment: boolean;
}

export interface UniformBlocks {
  readonly blocks: readonly UniformBlock[];
  /** The index of each `block` variable of both shaders. Element `i` of an array, always a constant, adds `i`. */
  readonly indices: ReadonlyMap<Variable, number>;
  readonly uniforms: readonly BlockUniform[];
}

export interface FragmentOutput {
  /** As declared, or gl_FragColor or gl_FragData. */
  readonly name: string;
  readonly variable: Variable;
  /** Of one element. */
  readonly type: NumericType;
  /** Element `i` of an array is at `location + i`. */
  readonly location: number;
  /** Elements; 1 for what is not an array. */
  readonly size: number;
  readonly isArray: boolean;
  /** Whether any code names it. */
  readonly staticallyUsed: boolean;
  /** gl_FragColor under GL_EXT_draw_buffers, which goes to every draw buffer. */
  readonly broadcast: boolean;
}

export interface CapturedVarying {
  /** As it was asked for: `v` or `v[2]`. */
  readonly name: string;
  /** Of one element. */
  readonly type: NumericType;
  readonly size: number;
  readonly source: 'varying' | 'gl_Position' | 'gl_PointSize';
  /** The first of its `components` in the list of varyings; 0 for the built-in ones. */
  readonly offset: number;
  readonly components: number;
  readonly buffer: number;
  /** Words from the start of a vertex in that buffer. */
  readonly bufferOffset: number;
}

export type FeedbackMode = 'interleaved' | 'separate';

export interface TransformFeedback {
  readonly mode: FeedbackMode;
  readonly varyings: readonly CapturedVarying[];
  /** Words for each vertex, by buffer. Empty when nothing is captured. */
  readonly strides: readonly number[];
}

export interface ProgramFlags {
  readonly usesDiscard: boolean;
  readonly writesFragDepth: boolean;
  readonly writesSampleMask: boolean;
  /** Whether the fragment shader runs once for each sample, where a pixel has several. */
  readonly shadesEachSample: boolean;
  readonly readsFragCoord: boolean;
  readonly readsSampleMask: boolean;
  readonly readsVertexID: boolean;
  readonly readsInstanceID: boolean;
  readonly readsDepthRange: boolean;
}

/**
 * A program that comes from the cache on disk has to parse its shaders when they or a `Variable` are first read. So only
 * code that builds a routine should read those. All else must be data that JSON can hold.
 */
export interface Program {
  readonly vertex: Shader;
  readonly fragment: Shader;
  /** The vertex shader's `num_views`, or 1. */
  readonly views: number;
  /** The active ones, without gl_VertexID and the like. */
  readonly attributes: readonly Attribute[];
  readonly varyings: Varyings;
  readonly uniforms: Uniforms;
  readonly uniformBlocks: UniformBlocks;
  /** The declared outputs, or the built-in one that the shader names. Sorted by location. */
  readonly outputs: readonly FragmentOutput[];
  /** GL_EXT_blend_func_extended's second source for draw buffer 0. It is not among `outputs`. */
  readonly secondaryOutput: FragmentOutput | undefined;
  readonly transformFeedback: TransformFeedback;
  readonly flags: ProgramFlags;
}
