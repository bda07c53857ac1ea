// The words that cannot be names, for each version of the language (section 3.8 of GLSL ES 3.00, 3.7 of 1.00).
import type { LanguageVersion } from '../tree.ts';
import { BUILT_IN_TYPES } from '../types.ts';

type WordClass = 'keyword' | 'type' | 'reserved';

const KEYWORDS = `const uniform in out inout break continue do for while if else true false lowp mediump highp precision
  invariant discard return struct`;

const RESERVED = `asm class union enum typedef template this goto inline noinline volatile public static extern external
  interface long short double half fixed unsigned superp input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3
  fvec4 sampler1D sampler1DShadow sampler2DRect sampler3DRect sampler2DRectShadow sizeof cast namespace using`;

function classify(lists: Record<WordClass, string>): ReadonlyMap<string, WordClass> {
  const classes = Object.keys(lists) as WordClass[];
  return new Map(classes.flatMap((kind) => lists[kind].split(/\s+/).map((word) => [word, kind] as const)));
}

export const WORD_CLASSES: Record<LanguageVersion, ReadonlyMap<string, WordClass>> = {
  100: classify({
    keyword: `${KEYWORDS} attribute varying`,
    type: 'void float int bool vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler2D samplerCube',
    reserved: `${RESERVED} packed switch default flat sampler3D sampler2DShadow`,
  }),
  300: classify({
    keyword: `${KEYWORDS} layout centroid flat smooth switch case default`,
    type: [...BUILT_IN_TYPES.keys()].join(' '),
    reserved: `${RESERVED} attribute varying coherent restrict readonly writeonly resource atomic_uint noperspective
      patch sample subroutine common partition active filter image1D image2D image3D imageCube iimage1D iimage2D
      iimage3D iimageCube uimage1D uimage2D uimage3D uimageCube image1DArray image2DArray iimage1DArray iimage2DArray
      uimage1DArray uimage2DArray image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow imageBuffer
      iimageBuffer uimageBuffer sampler1DArray sampler1DArrayShadow isampler1D isampler1DArray usampler1D
      usampler1DArray isampler2DRect usampler2DRect samplerBuffer isamplerBuffer usamplerBuffer sampler2DMS
      isampler2DMS usampler2DMS sampler2DMSArray isampler2DMSArray usampler2DMSArray`,
  }),
};

/** The reserved words that an extension makes keywords. */
const EXTENSION_KEYWORDS: ReadonlyMap<string, string> = new Map([
  ['noperspective', 'GL_NV_shader_noperspective_interpolation'],
  ['sample', 'GL_OES_shader_multisample_interpolation'],
]);

export function wordClasses(version: LanguageVersion, extensions: ReadonlySet<string>): ReadonlyMap<string, WordClass> {
  const added = [...EXTENSION_KEYWORDS].filter(([, extension]) => extensions.has(extension));
  if (added.length === 0) return WORD_CLASSES[version];
  return new Map([...WORD_CLASSES[version], ...added.map(([word]) => [word, 'keyword'] as const)]);
}
