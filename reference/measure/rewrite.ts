// The two changes to a shader's text that let it be measured. A picture drawn with them is never the one compared.

export const withoutComments = (source: string): string => source.replace(/\/\/.*|\/\*[^]*?\*\//g, ' ');
const isEs300 = (source: string): boolean => /^\s*#\s*version\s+300/.test(source);

/** The words of GLSL ES 1.00 and its extensions that 3.00 spells differently. */
const RENAMED: Record<string, string | undefined> = {
  attribute: 'in',
  gl_FragColor: 'exact_color[0]',
  gl_FragData: 'exact_color',
  texture: 'exact_texture',
};

/** WebGL 2 refuses the shader extensions of WebGL 1, whose features it has in GLSL ES 3.00 instead. */
export function toEs300(source: string, isFragment: boolean): string {
  const code = withoutComments(source);
  const indices = Array.from(code.matchAll(/\bgl_FragData\s*\[\s*(\d+)/g), ([, index]) => Number(index));
  const body = code.replace(/^[ \t]*#[ \t]*(version|extension)\b.*/gm, '').replace(/\b\w+\b/g, (word) => {
    if (word === 'varying') return isFragment ? 'in' : 'out';
    if (/^GL_(OES_standard_derivatives|EXT_shader_texture_lod|EXT_draw_buffers)$/.test(word)) return 'GL_ES';
    const renamed = Object.hasOwn(RENAMED, word) ? RENAMED[word] : undefined;
    return renamed ?? word.replace(/^texture(?:2D|Cube)((?:Proj)?(?:Lod|Grad)?)(?:EXT)?$/, 'texture$1');
  });
  return `#version 300 es\n${isFragment ? `out highp vec4 exact_color[${Math.max(0, ...indices) + 1}];` : ''}\n${body}`;
}

/** Counting needs a colour output, which the fragment shader of a depth-only pass may lack. */
export function withOutput(fragmentSource: string): string {
  const code = withoutComments(fragmentSource);
  const outsideParameters = code.replace(/\([^()]*\)/g, ' ');
  if (/\b(out|gl_FragColor|gl_FragData)\b/.test(outsideParameters)) return fragmentSource;
  const main = /\bvoid\s+main\s*\([^)]*\)\s*\{/g;
  return code.replace(
    main,
    isEs300(code) ? 'out highp vec4 exact_color; $& exact_color = vec4(0);' : '$& gl_FragColor = vec4(0.0);',
  );
}
