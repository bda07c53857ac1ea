// What a shader needs from the routine that it is built into, and what it gives back.
// Every value is one scalar for four invocations: a float's or an integer's bits, or a mask for a boolean.
import type { Program, SamplerType } from './glsl/index.ts';
import type { Float4, Int4, Pointer, Vector } from './wasm/index.ts';

export type { Program, SamplerType };

export type BuiltInInput =
  | 'gl_VertexID'
  | 'gl_InstanceID'
  | 'gl_DrawID'
  | 'gl_ViewID_OVR'
  | 'gl_FragCoord'
  | 'gl_FrontFacing'
  | 'gl_PointCoord'
  | 'gl_DepthRange'
  | 'gl_NumSamples'
  | 'gl_SampleID'
  | 'gl_SamplePosition'
  | 'gl_SampleMaskIn';

/** Where in its pixel a shader asks for a varying. An offset is in pixels, from the centre. */
export type InterpolationPlace =
  | { readonly at: 'centroid' }
  | { readonly at: 'sample'; readonly sample: Int4 }
  | { readonly at: 'offset'; readonly offset: readonly Float4[] };

/** How a lookup chooses its level of detail. A vertex shader never asks for `implicit`. */
export type LevelOfDetail =
  | { readonly kind: 'implicit'; readonly bias?: Float4 }
  | { readonly kind: 'explicit'; readonly level: Float4; readonly isUniform?: boolean }
  | { readonly kind: 'gradient'; readonly dx: readonly Float4[]; readonly dy: readonly Float4[] };

export interface TextureLookup {
  /** After any projection. An array's layer comes last. */
  readonly coordinates: readonly Float4[];
  /** What a shadow sampler compares with. */
  readonly reference?: Float4;
  readonly lod: LevelOfDetail;
  /** In texels. */
  readonly offset?: readonly number[];
}

/** The texture of one sampler slot. Lookups give four components; a shadow sampler's result is the first. */
export interface Sampler {
  sample(lookup: TextureLookup): Vector[];
  /** `texelFetch`, with any offset already added. */
  fetch(coordinates: readonly Int4[], level: Int4): Vector[];
  size(level: Int4): Int4[];
}

/** A place in a shader at which the debugger looks. */
export interface ProbeSite {
  /** Its number among the shader's. */
  readonly site: number;
  readonly line: number;
  /** For each of its values, whether it is a float that the shader has just made. */
  readonly results: readonly boolean[];
  /** Whether it is reached only when something is amiss. */
  readonly isAlarm: boolean;
}

/** Makes a lookup again, with a sampler of the caller's for the slot. */
export type RepeatLookup = (sampler: ShaderEnvironment['sampler']) => void;

export interface ShaderEnvironment {
  /** The default uniform block. */
  readonly uniforms: Pointer;
  uniformBlock(index: number): Pointer;
  sampler(slot: number): Sampler;
  /** In a vertex shader, `4 * location + component`; in a fragment shader, an offset in the list of varyings. */
  input(index: number, place?: InterpolationPlace): Vector;
  builtIn(name: BuiltInInput, component: number): Vector;
  /** Reserves memory for these four invocations alone, aligned to 16 bytes. It holds garbage. */
  allocate(bytes: number): Pointer;
  /** The same for all invocations of one call of the routine. */
  allocateShared(bytes: number): Pointer;
  /** Builds the code that notes a pass of a loop, of about so many instructions. */
  countWork?(cost: number): void;
  /** Builds the code that reports an invocation which has used up its budget of loop iterations. */
  reportEndlessLoop(): void;
  /** Builds the code that copies values out. `running` are the lanes that are at the site, and `alive` the real ones. */
  probe?(site: ProbeSite, lanes: { running: Int4; alive: Int4 }, values: readonly Int4[], repeat?: RepeatLookup): void;
}

/** Four invocations. `covered` masks the real ones; the others are helpers, which run only for derivatives. */
export interface Invocations {
  readonly environment: ShaderEnvironment;
  readonly covered: Int4;
}

export interface VertexOutputs {
  readonly position: readonly Float4[];
  readonly pointSize: Float4 | undefined;
  /** The whole list of varyings. */
  readonly varyings: readonly Vector[];
}

export interface FragmentOutputs {
  /** Four components by location, or undefined where the shader has no output. */
  readonly colors: readonly (readonly Vector[] | undefined)[];
  /** Blending's second source for location 0. */
  readonly secondary: readonly Vector[] | undefined;
  readonly depth: Float4 | undefined;
  /** gl_SampleMask[0]. */
  readonly sampleMask: Int4 | undefined;
  /** A mask. */
  readonly discarded: Int4;
}
