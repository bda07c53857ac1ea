// The signatures of the built-in functions (chapter 8 of both specifications), expanded one name at a time on first use.
//
// `genF`, `genI`, `genU` and `genB` stand for a scalar or vector of one size throughout a signature; `vecF` and the
// like leave out the scalar. `mat` is any matrix, with `transposed`, `column` and `row` to match; `square` is a square
// one. A leading `g` is nothing, `i` or `u`. `bias` is an optional float that only fragment shaders may pass.
import type { LanguageVersion, Stage } from '../tree.ts';
import { BUILT_IN_TYPES, numericType, type BaseType, type NumericType, type Type } from '../types.ts';

interface Availability {
  readonly version?: LanguageVersion;
  readonly stage?: Stage;
  readonly extension?: string;
}

export interface Overload extends Availability {
  /** The GLSL ES 3.00 name. */
  readonly name: string;
  readonly result: NumericType;
  readonly parameters: readonly Type[];
}

/** Names to signatures. `old=new` gives a GLSL ES 1.00 function its 3.00 name. */
type Declarations = Record<string, string>;

const PROJECTED_2D = (rest: string): string => `vec4(sampler2D vec3 ${rest}) vec4(sampler2D vec4 ${rest})`;

/** The forms of sampler and coordinate that the texture functions share, each followed by the arguments `rest`. */
const LOOKUP = {
  flat: (rest: string) =>
    `gvec4(gsampler2D vec2 ${rest}) gvec4(gsampler2DArray vec3 ${rest}) float(sampler2DShadow vec3 ${rest})`,
  volume: (rest: string) => `gvec4(gsampler3D vec3 ${rest})`,
  cube: (rest: string) => `gvec4(gsamplerCube vec3 ${rest})`,
  projected: (rest: string, volumeRest = rest) =>
    `gvec4(gsampler2D vec3 ${rest}) gvec4(gsampler2D vec4 ${rest}) float(sampler2DShadow vec4 ${rest})
     gvec4(gsampler3D vec4 ${volumeRest})`,
};

const GROUPS: readonly [Availability, Declarations][] = [
  [
    {},
    {
      'radians degrees sin cos tan asin acos atan exp log exp2 log2 sqrt inversesqrt': 'genF(genF)',
      'abs sign floor ceil fract normalize': 'genF(genF)',
      'atan pow reflect': 'genF(genF genF)',
      'mod min max': 'genF(genF genF) vecF(vecF float)',
      clamp: 'genF(genF genF genF) vecF(vecF float float)',
      mix: 'genF(genF genF genF) vecF(vecF vecF float)',
      step: 'genF(genF genF) vecF(float vecF)',
      smoothstep: 'genF(genF genF genF) vecF(float float vecF)',
      length: 'float(genF)',
      'distance dot': 'float(genF genF)',
      cross: 'vec3(vec3 vec3)',
      faceforward: 'genF(genF genF genF)',
      refract: 'genF(genF genF float)',
      matrixCompMult: 'mat(mat mat)',
      'lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual':
        'vecB(vecF vecF) vecB(vecI vecI) vecB(vecU vecU)',
      'equal notEqual': 'vecB(vecB vecB)',
      'any all': 'bool(vecB)',
      not: 'vecB(vecB)',
    },
  ],
  [
    { version: 300 },
    {
      'sinh cosh tanh asinh acosh atanh trunc round roundEven': 'genF(genF)',
      'abs sign': 'genI(genI)',
      modf: 'genF(genF genF)',
      'min max': 'genI(genI genI) vecI(vecI int) genU(genU genU) vecU(vecU uint)',
      clamp: 'genI(genI genI genI) vecI(vecI int int) genU(genU genU genU) vecU(vecU uint uint)',
      mix: 'genF(genF genF genB)',
      'isnan isinf': 'genB(genF)',
      floatBitsToInt: 'genI(genF)',
      floatBitsToUint: 'genU(genF)',
      intBitsToFloat: 'genF(genI)',
      uintBitsToFloat: 'genF(genU)',
      'packSnorm2x16 packUnorm2x16 packHalf2x16': 'uint(vec2)',
      'unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16': 'vec2(uint)',
      outerProduct: 'mat(column row)',
      transpose: 'transposed(mat)',
      determinant: 'float(square)',
      inverse: 'square(square)',
      textureSize: `ivec2(gsampler2D int) ivec3(gsampler3D int) ivec2(gsamplerCube int) ivec3(gsampler2DArray int)
        ivec2(sampler2DShadow int) ivec2(samplerCubeShadow int) ivec3(sampler2DArrayShadow int)`,
      texture: `${LOOKUP.flat('bias')} ${LOOKUP.volume('bias')} ${LOOKUP.cube('bias')}
        float(samplerCubeShadow vec4 bias) float(sampler2DArrayShadow vec4)`,
      textureOffset: `${LOOKUP.flat('ivec2 bias')} ${LOOKUP.volume('ivec3 bias')}`,
      textureLod: `${LOOKUP.flat('float')} ${LOOKUP.volume('float')} ${LOOKUP.cube('float')}`,
      textureLodOffset: `${LOOKUP.flat('float ivec2')} ${LOOKUP.volume('float ivec3')}`,
      textureGrad: `${LOOKUP.flat('vec2 vec2')} ${LOOKUP.volume('vec3 vec3')} ${LOOKUP.cube('vec3 vec3')}
        float(samplerCubeShadow vec4 vec3 vec3) float(sampler2DArrayShadow vec4 vec2 vec2)`,
      textureGradOffset: `${LOOKUP.flat('vec2 vec2 ivec2')} ${LOOKUP.volume('vec3 vec3 ivec3')}
        float(sampler2DArrayShadow vec4 vec2 vec2 ivec2)`,
      textureProj: LOOKUP.projected('bias'),
      textureProjOffset: LOOKUP.projected('ivec2 bias', 'ivec3 bias'),
      textureProjLod: LOOKUP.projected('float'),
      textureProjLodOffset: LOOKUP.projected('float ivec2', 'float ivec3'),
      textureProjGrad: LOOKUP.projected('vec2 vec2', 'vec3 vec3'),
      textureProjGradOffset: LOOKUP.projected('vec2 vec2 ivec2', 'vec3 vec3 ivec3'),
      texelFetch: 'gvec4(gsampler2D ivec2 int) gvec4(gsampler3D ivec3 int) gvec4(gsampler2DArray ivec3 int)',
      texelFetchOffset: `gvec4(gsampler2D ivec2 int ivec2) gvec4(gsampler3D ivec3 int ivec3)
        gvec4(gsampler2DArray ivec3 int ivec2)`,
    },
  ],
  [{ version: 300, stage: 'fragment' }, { 'dFdx dFdy fwidth': 'genF(genF)' }],
  [{ stage: 'fragment', extension: 'GL_OES_standard_derivatives' }, { 'dFdx dFdy fwidth': 'genF(genF)' }],
  [
    { version: 300, stage: 'fragment', extension: 'GL_OES_shader_multisample_interpolation' },
    {
      interpolateAtCentroid: 'genF(genF)',
      interpolateAtSample: 'genF(genF int)',
      interpolateAtOffset: 'genF(genF vec2)',
    },
  ],
  [
    { version: 100 },
    {
      'texture2D=texture': 'vec4(sampler2D vec2 bias)',
      'texture2DProj=textureProj': PROJECTED_2D('bias'),
      'textureCube=texture': 'vec4(samplerCube vec3 bias)',
    },
  ],
  [
    { version: 100, stage: 'vertex' },
    {
      'texture2DLod=textureLod': 'vec4(sampler2D vec2 float)',
      'texture2DProjLod=textureProjLod': PROJECTED_2D('float'),
      'textureCubeLod=textureLod': 'vec4(samplerCube vec3 float)',
    },
  ],
  [
    { stage: 'fragment', extension: 'GL_EXT_shader_texture_lod' },
    {
      'texture2DLodEXT=textureLod': 'vec4(sampler2D vec2 float)',
      'texture2DProjLodEXT=textureProjLod': PROJECTED_2D('float'),
      'textureCubeLodEXT=textureLod': 'vec4(samplerCube vec3 float)',
    },
  ],
  [
    { extension: 'GL_EXT_shader_texture_lod' },
    {
      'texture2DGradEXT=textureGrad': 'vec4(sampler2D vec2 vec2 vec2)',
      'texture2DProjGradEXT=textureProjGrad': PROJECTED_2D('vec2 vec2'),
      'textureCubeGradEXT=textureGrad': 'vec4(samplerCube vec3 vec3 vec3)',
    },
  ],
];

/** Each way to replace the generic words that a signature has. */
function substitutions(signature: string): Record<string, string>[] {
  const sizes = [2, 3, 4];
  if (signature.includes('gsampler')) {
    const generic = signature.match(/\bg\w+/g) ?? [];
    return ['', 'i', 'u'].map((prefix) => Object.fromEntries(generic.map((word) => [word, prefix + word.slice(1)])));
  }
  if (signature.includes('square')) return sizes.map((size) => ({ square: `mat${size}` }));
  if (signature.includes('mat')) {
    return sizes.flatMap((c) =>
      sizes.map((r) => ({ mat: `mat${c}x${r}`, transposed: `mat${r}x${c}`, column: `vec${r}`, row: `vec${c}` })),
    );
  }
  const generic = signature.match(/(gen|vec)[FIUB]/g);
  if (generic === null) return [{}];
  const bases: Record<string, BaseType> = { F: 'float', I: 'int', U: 'uint', B: 'bool' };
  return (signature.includes('gen') ? [1, ...sizes] : sizes).map((size) =>
    Object.fromEntries(generic.map((word) => [word, numericType(bases[word[3]], size).name])),
  );
}

function expand(name: string, signature: string, availability: Availability): Overload[] {
  if (signature.includes('bias')) {
    const biased = expand(name, signature.replace('bias', 'float'), { ...availability, stage: 'fragment' });
    return [...expand(name, signature.replace('bias', ''), availability), ...biased];
  }
  const words = signature.match(/\w+/g) ?? [];
  return substitutions(signature).map((substitution) => {
    const [result, ...parameters] = words.map((word) => BUILT_IN_TYPES.get(substitution[word] ?? word) as Type);
    return { ...availability, name, result: result as NumericType, parameters };
  });
}

const declared = new Map<string, { expand: (() => Overload[])[]; overloads?: Overload[] }>();
for (const [availability, declarations] of GROUPS) {
  for (const [names, signatures] of Object.entries(declarations)) {
    for (const [name, modernName = name] of names.split(' ').map((entry) => entry.split('='))) {
      const entry = declared.get(name) ?? { expand: [] };
      entry.expand.push(() =>
        signatures
          .split(')')
          .slice(0, -1)
          .flatMap((one) => expand(modernName, one, availability)),
      );
      declared.set(name, entry);
    }
  }
}

/** The shader that asks for a built-in. */
export interface Dialect {
  readonly version: LanguageVersion;
  readonly stage: Stage;
  readonly extensions: ReadonlySet<string>;
}

export function isAvailable({ version, stage, extension }: Availability, dialect: Dialect): boolean {
  return (
    (version ?? dialect.version) === dialect.version &&
    (stage ?? dialect.stage) === dialect.stage &&
    (extension === undefined || dialect.extensions.has(extension))
  );
}

/** The overloads of a name in every dialect. */
export function builtInOverloads(name: string): readonly Overload[] {
  const entry = declared.get(name);
  return entry === undefined ? [] : (entry.overloads ??= entry.expand.flatMap((expandGroup) => expandGroup()));
}
