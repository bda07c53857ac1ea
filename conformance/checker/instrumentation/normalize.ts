// Brings a scene's shader into the one form that the checker adds its code to.
import { withoutInvariance } from '../../../support/glsl-rewrite/declarations.ts';
import { withoutVersionAndExtensions } from '../../../support/glsl-rewrite/directives.ts';
import { isEs300, toEs300 } from '../../../support/glsl-rewrite/es300.ts';
import { rename, replaceWords, spell, tokenize, type Tokens } from '../../../support/glsl-rewrite/tokens.ts';

/** Names that a shader in GLSL ES 1.00 may use for its own, and that 3.00 has taken. `toEs300` renames `texture`. */
const TAKEN = new Set(
  `inverse transpose determinant outerProduct round roundEven trunc modf isnan isinf sinh cosh tanh asinh acosh atanh
  textureSize texelFetch textureProj textureLod textureGrad centroid smooth layout sample filter common active
  partition resource patch`.split(/\s+/),
);

const withOwnNames = (tokens: Tokens): Tokens =>
  replaceWords(tokens, (word) => (TAKEN.has(word) ? `exact_${word}` : undefined));

/** What `normalize` makes of the name of one of the shader's attributes or uniforms. */
export const normalizedName = (name: string, shader: Tokens): string =>
  isEs300(shader) ? name : spell(rename(withOwnNames(tokenize(name)), { texture: 'exact_texture' })).trimEnd();

/** The shader in GLSL ES 3.00, with no version or extensions, and with `main` renamed to `exact_main`. */
export function normalize(shader: Tokens, isFragment: boolean): Tokens {
  const upgraded = isEs300(shader)
    ? shader
    : rename(toEs300(withOwnNames(shader), isFragment), {
        gl_FragDepthEXT: 'gl_FragDepth',
        GL_EXT_frag_depth: 'GL_ES',
        __VERSION__: '100',
      });
  const renamed = rename(withoutVersionAndExtensions(upgraded), { main: 'exact_main' });
  // In 3.00 a fragment shader's input cannot be invariant.
  return isFragment ? withoutInvariance(renamed) : renamed;
}
