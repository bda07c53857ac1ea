// The built-in variables and constants (chapter 7 of both specifications).
import type { Limits } from '../options.ts';
import type { LanguageVersion, Stage, Variable } from '../tree.ts';
import { arrayType, BOOL, FLOAT, INT, numericType, structType, type Precision, type Type } from '../types.ts';
import { isAvailable, type Dialect } from './built-in-functions.ts';

interface BuiltInVariable {
  readonly type: Type;
  /** A `varying` is an output of the vertex shader and an input of the fragment shader. */
  readonly storage: 'in' | 'out' | 'uniform' | 'varying';
  readonly precision?: Precision;
  readonly stage?: Stage;
  readonly version?: LanguageVersion;
  readonly extension?: string;
  /** For an array of `type`: the limit on its length. */
  readonly length?: keyof Limits;
  readonly secondary?: boolean;
}

const VEC4 = numericType('float', 4);
export const DEPTH_RANGE = structType(
  'gl_DepthRangeParameters',
  ['near', 'far', 'diff'].map((name) => ({ name, type: FLOAT, precision: 'highp' })),
);

const DISTANCES = { precision: 'highp', extension: 'GL_ANGLE_clip_cull_distance' } as const;
const SAMPLES = { stage: 'fragment', extension: 'GL_OES_sample_variables' } as const;
const SECONDARY = {
  storage: 'out',
  precision: 'mediump',
  stage: 'fragment',
  version: 100,
  extension: 'GL_EXT_blend_func_extended',
  secondary: true,
} as const;

const VARIABLES: Record<string, BuiltInVariable | undefined> = {
  gl_Position: { type: VEC4, storage: 'out', precision: 'highp', stage: 'vertex' },
  gl_PointSize: { type: FLOAT, storage: 'out', precision: 'highp', stage: 'vertex' },
  gl_VertexID: { type: INT, storage: 'in', precision: 'highp', stage: 'vertex', version: 300 },
  gl_InstanceID: { type: INT, storage: 'in', precision: 'highp', stage: 'vertex', version: 300 },
  gl_DrawID: { type: INT, storage: 'in', precision: 'highp', stage: 'vertex', extension: 'GL_ANGLE_multi_draw' },
  gl_ViewID_OVR: { type: numericType('uint', 1), storage: 'in', precision: 'highp', extension: 'GL_OVR_multiview2' },
  gl_FragCoord: { type: VEC4, storage: 'in', precision: 'highp', stage: 'fragment' },
  gl_FrontFacing: { type: BOOL, storage: 'in', stage: 'fragment' },
  gl_PointCoord: { type: numericType('float', 2), storage: 'in', precision: 'mediump', stage: 'fragment' },
  gl_FragColor: { type: VEC4, storage: 'out', precision: 'mediump', stage: 'fragment', version: 100 },
  gl_FragData: { type: VEC4, storage: 'out', precision: 'mediump', stage: 'fragment', version: 100 },
  gl_SecondaryFragColorEXT: { ...SECONDARY, type: VEC4 },
  gl_SecondaryFragDataEXT: { ...SECONDARY, type: VEC4, length: 'maxDualSourceDrawBuffers' },
  gl_FragDepth: { type: FLOAT, storage: 'out', precision: 'highp', stage: 'fragment', version: 300 },
  gl_FragDepthEXT: {
    type: FLOAT,
    storage: 'out',
    precision: 'highp',
    stage: 'fragment',
    extension: 'GL_EXT_frag_depth',
  },
  gl_ClipDistance: { ...DISTANCES, type: FLOAT, storage: 'varying', length: 'maxClipDistances' },
  gl_CullDistance: { ...DISTANCES, type: FLOAT, storage: 'varying', length: 'maxCullDistances' },
  gl_SampleID: { ...SAMPLES, type: INT, storage: 'in', precision: 'lowp' },
  gl_SamplePosition: { ...SAMPLES, type: numericType('float', 2), storage: 'in', precision: 'mediump' },
  gl_SampleMaskIn: { ...SAMPLES, type: arrayType(INT, 1), storage: 'in', precision: 'highp' },
  gl_SampleMask: { ...SAMPLES, type: arrayType(INT, 1), storage: 'out', precision: 'highp' },
  // Browsers give it to vertex shaders too.
  gl_NumSamples: { type: INT, storage: 'uniform', precision: 'lowp', extension: SAMPLES.extension },
  gl_DepthRange: { type: DEPTH_RANGE, storage: 'uniform' },
};

const COLOR_OUTPUTS = ['gl_FragColor', 'gl_SecondaryFragColorEXT'];
const DATA_OUTPUTS = ['gl_FragData', 'gl_SecondaryFragDataEXT'];

/** The built-in outputs that a shader cannot use along with this one. */
export function rivalOutputs(name: string): readonly string[] {
  return COLOR_OUTPUTS.includes(name) ? DATA_OUTPUTS : DATA_OUTPUTS.includes(name) ? COLOR_OUTPUTS : [];
}

/** The limit behind each constant, and the one version or the extension that has it, if not all shaders do. */
const CONSTANTS: Record<string, readonly [keyof Limits, LanguageVersion?, string?] | undefined> = {
  gl_MaxVertexAttribs: ['maxVertexAttribs'],
  gl_MaxVertexUniformVectors: ['maxVertexUniformVectors'],
  gl_MaxFragmentUniformVectors: ['maxFragmentUniformVectors'],
  gl_MaxVaryingVectors: ['maxVaryingVectors', 100],
  gl_MaxVertexOutputVectors: ['maxVertexOutputVectors', 300],
  gl_MaxFragmentInputVectors: ['maxFragmentInputVectors', 300],
  gl_MaxVertexTextureImageUnits: ['maxVertexTextureImageUnits'],
  gl_MaxTextureImageUnits: ['maxTextureImageUnits'],
  gl_MaxCombinedTextureImageUnits: ['maxCombinedTextureImageUnits'],
  gl_MaxClipDistances: ['maxClipDistances', 300, DISTANCES.extension],
  gl_MaxCullDistances: ['maxCullDistances', 300, DISTANCES.extension],
  gl_MaxCombinedClipAndCullDistances: ['maxCombinedClipAndCullDistances', 300, DISTANCES.extension],
  gl_MaxSamples: ['maxSamples', 300, SAMPLES.extension],
  gl_MaxDrawBuffers: ['maxDrawBuffers'],
  gl_MaxDualSourceDrawBuffersEXT: ['maxDualSourceDrawBuffers', undefined, 'GL_EXT_blend_func_extended'],
  gl_MinProgramTexelOffset: ['minProgramTexelOffset', 300],
  gl_MaxProgramTexelOffset: ['maxProgramTexelOffset', 300],
};

/** A new variable, which has no qualifiers beyond those given. */
export function makeVariable(
  given: Pick<Variable, 'name' | 'type' | 'storage' | 'line'> & Partial<Variable>,
): Variable {
  return {
    name: given.name,
    type: given.type,
    storage: given.storage,
    line: given.line,
    precision: given.precision,
    builtIn: given.builtIn ?? false,
    direction: given.direction,
    readOnly: given.readOnly ?? ['const', 'in', 'uniform', 'block'].includes(given.storage),
    interpolation: given.interpolation ?? 'smooth',
    sampling: given.sampling ?? 'centre',
    invariant: given.invariant ?? false,
    location: given.location,
    secondary: given.secondary,
    value: given.value,
    unfolded: given.unfolded,
  };
}

/** Makes the variable for a name that starts with `gl_`, if the dialect has one. */
export function builtInVariable(name: string, dialect: Dialect, limits: Limits): Variable | undefined {
  const common = { name: name.replace(/EXT$/, ''), line: 0, builtIn: true };
  const constant = CONSTANTS[name];
  if (constant !== undefined && isAvailable({ version: constant[1], extension: constant[2] }, dialect)) {
    return makeVariable({ ...common, type: INT, storage: 'const', precision: 'mediump', value: [limits[constant[0]]] });
  }
  const entry = VARIABLES[name];
  if (entry === undefined || !isAvailable(entry, dialect)) return undefined;
  const drawBuffers = dialect.extensions.has('GL_EXT_draw_buffers') ? limits.maxDrawBuffers : 1;
  const length = name === 'gl_FragData' ? drawBuffers : entry.length && limits[entry.length];
  return makeVariable({
    ...entry,
    ...common,
    storage: entry.storage !== 'varying' ? entry.storage : dialect.stage === 'vertex' ? 'out' : 'in',
    type: length === undefined ? entry.type : arrayType(entry.type, length),
  });
}
