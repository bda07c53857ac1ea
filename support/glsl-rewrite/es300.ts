// Turns a shader in GLSL ES 1.00 into one in 3.00. WebGL 2 refuses the shader extensions of WebGL 1, and has their
// features in GLSL ES 3.00 instead.
import { integerValue } from '../../rasterizer/compiler/glsl/lexer.ts';
import { withoutVersionAndExtensions } from './directives.ts';
import { indicesOf, matchesAt, rename, spell, tokenize, type Tokens } from './tokens.ts';

/** The words of GLSL ES 1.00 and its extensions that 3.00 spells differently. */
const RENAMED = {
  attribute: 'in',
  gl_FragColor: 'exact_color[0]',
  gl_FragData: 'exact_color',
  // In 1.00 this name is free for the shader's own use.
  texture: 'exact_texture',
  ...Object.fromEntries(
    ['2D', '2DProj', 'Cube'].flatMap((kind) =>
      ['', 'Lod', 'LodEXT', 'GradEXT'].map((level) => [
        `texture${kind}${level}`,
        `texture${kind === '2DProj' ? 'Proj' : ''}${level.replace('EXT', '')}`,
      ]),
    ),
  ),
  // An extension's macro becomes one that is always 1.
  GL_OES_standard_derivatives: 'GL_ES',
  GL_EXT_shader_texture_lod: 'GL_ES',
  GL_EXT_draw_buffers: 'GL_ES',
};

export const isEs300 = (tokens: Tokens): boolean => matchesAt(tokens, 0, '#', 'version', '300');

export function toEs300(tokens: Tokens, isFragment: boolean): Tokens {
  const written = indicesOf(tokens, 'gl_FragData')
    .filter((at) => matchesAt(tokens, at + 1, '['))
    .map((at) => integerValue(tokens[at + 2]?.text ?? '') ?? 0);
  const output = isFragment ? `out highp vec4 exact_color[${Math.max(0, ...written) + 1}];` : '';
  const body = rename(withoutVersionAndExtensions(tokens), { ...RENAMED, varying: isFragment ? 'in' : 'out' });
  return tokenize(`#version 300 es\n${output}\n${spell(body)}`);
}
