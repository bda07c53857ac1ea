// The fuzzer's shaders. They are short and their family is small, because drivers take long to compile each one.

import { DIALECTS, type Version } from '../kit/program.ts';

/** Where a fragment's colour comes from. `TEXTURE` stands for the version's lookup function. */
export const COLOR_SOURCES = {
  varying: 'vColor',
  texture: 'TEXTURE(image, vUv)',
  modulated: 'TEXTURE(image, vUv) * vColor',
  fragCoord: 'vec4(fract(gl_FragCoord.xy / 16.0), gl_FragCoord.zw)',
  facing: 'gl_FrontFacing ? vColor : vColor.gbra',
  pointCoord: 'vec4(gl_PointCoord, vColor.ba)',
  sprite: 'TEXTURE(image, gl_PointCoord)',
};

/** What else the fragment shader does. */
export const EFFECTS = {
  none: '',
  discard: 'if (fract(vUv.x + vUv.y) < 0.3) discard;',
  fragDepth: 'gl_FragDepth = gl_FragCoord.z + vUv.x * 0.25;',
};

export interface Shaders {
  version: Version;
  tintType: 'vec4' | 'ivec4' | 'uvec4';
  /** Positions are multiplied by a uniform matrix. */
  matrix: boolean;
  flat: boolean;
  source: keyof typeof COLOR_SOURCES;
  effect: keyof typeof EFFECTS;
}

export function shaderSources({ version, tintType, matrix, flat, source, effect }: Shaders): [string, string] {
  const dialect = DIALECTS[version];
  const varyings = (direction: string): string =>
    `${flat ? 'flat ' : ''}${direction} vec4 vColor;\n${direction} vec2 vUv;`;
  const vertex = `${dialect.header}
${dialect.attribute} vec4 position;
${dialect.attribute} ${tintType} tint;
${dialect.attribute} vec2 uv, extra;
${dialect.attribute} float size;
uniform mat4 matrix;
uniform float tintScale;
${varyings(dialect.out)}
void main() {
  gl_Position = ${matrix ? 'matrix * position' : 'position'};
  gl_Position.xy += extra * gl_Position.w;
  gl_PointSize = size;
  vColor = abs(vec4(tint) * tintScale);
  vUv = uv;
}`;
  const fragment = `${dialect.header}
uniform highp sampler2D image;
${varyings(dialect.in)}
${dialect.output}
void main() {
  ${dialect.fragColor} = ${COLOR_SOURCES[source].replace('TEXTURE', dialect.texture)};
  ${EFFECTS[effect]}
}`;
  return [vertex, fragment];
}
