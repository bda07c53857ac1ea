// The shaders that write a texture's texels into a framebuffer of bytes, one word of each at a time. They look the texture
// up as a scene's shaders would, so what they give is what a later draw sees.
import type { Format } from '../script/formats.ts';
import { CUBE } from '../script/textures.ts';
import { directionOf } from '../texture/cube.ts';
import type { Packing } from './packing.ts';

export type Sources = [vertex: string, fragment: string];

/** `exact_place` is the corner of the box, its layer, and the word. `exact_size` is that of the level. */
const UNIFORMS = 'precision highp float; precision highp int; uniform vec4 exact_place; uniform vec2 exact_size;';

/** For each face, the matrix that takes a place on it to its direction. */
const FACES = [0, 1, 2, 3, 4, 5].map((face) => {
  const centre = directionOf(face, 0.5, 0.5);
  const away = (s: number, t: number): number[] => directionOf(face, s, t).map((value, axis) => value - centre[axis]);
  return `exact_place.z == ${face}.0 ? mat3(${[...away(1, 0.5), ...away(0.5, 1), ...centre].join()}) :`;
});

const DIRECTION = `(${FACES.join(' ')} mat3(1)) * vec3(at / exact_size * 2.0 - 1.0, 1)`;

/** For each target: the sampler's type, and the texel whose centre is `at`, in GLSL ES 3.00 and in 1.00. */
const FETCHES: Record<string, string[]> = {
  TEXTURE_2D: ['sampler2D', 'texelFetch(image, ivec2(at), 0)', 'texture2D(image, at / exact_size)'],
  TEXTURE_3D: ['sampler3D', 'texelFetch(image, ivec3(at, exact_place.z), 0)'],
  TEXTURE_2D_ARRAY: ['sampler2DArray', 'texelFetch(image, ivec3(at, exact_place.z), 0)'],
  [CUBE]: ['samplerCube', `textureLod(image, ${DIRECTION}, 0.0)`, `textureCube(image, ${DIRECTION})`],
};

const ENCODED =
  'vec4(mix(12.92 * texel.rgb, 1.055 * pow(texel.rgb, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, texel.rgb)), texel.a)';

const BYTES_OF_WORD = 'vec4 bytes(uint word) { return vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 255u) / 255.0; }';

/** GLSL ES 1.00 cannot see a float's bits, so they are taken apart by powers of two, which is exact. */
const BYTES_OF_FLOAT = `vec4 bytes(float value) {
  float size = abs(value), exponent = 127.0;
  if (!(size <= 3.4028234e38)) return vec4(0, 0, size > 0.0 ? 128 : 192, value < 0.0 ? 255 : 127) / 255.0;
  if (size < 1.1754944e-38) return vec4(0);
  ${[64, 32, 16, 8, 4, 2, 1]
    .map((power) => {
      const [up, down, least] = [power, -power, 1 - power].map((one) => (2 ** one).toExponential());
      return `if (size >= ${up}) { size *= ${down}; exponent += ${power}.0; }
      else if (size < ${least}) { size *= ${up}; exponent -= ${power}.0; }`;
    })
    .join('\n')}
  vec3 parts = floor((size - 1.0) * vec3(8388608, 32768, 128));
  float half_exponent = floor(exponent * 0.5);
  return vec4(parts.xy - 256.0 * parts.yz, parts.z + 128.0 * (exponent - 2.0 * half_exponent), half_exponent + (value < 0.0 ? 128.0 : 0.0)) / 255.0;
}`;

export function readerFor(target: string, { kind }: Format, packing: Packing, webgl2: boolean): Sources {
  const [sampler, fetch, lookUp] = FETCHES[target];
  const prefix = kind === 'int' || kind === 'uint' ? kind[0] : '';
  const head = `${UNIFORMS} uniform highp ${prefix}${sampler} image;`;
  const start = `vec2 at = gl_FragCoord.xy + exact_place.xy; ${prefix}vec4 texel = ${webgl2 ? fetch : lookUp}; int word = int(exact_place.w);`;
  const channel = '(word == 0 ? texel.r : word == 1 ? texel.g : word == 2 ? texel.b : texel.a)';
  const color = {
    bytes: kind === 'srgb' ? ENCODED : 'texel',
    halves: 'bytes(packHalf2x16(word == 0 ? texel.rg : texel.ba))',
    words: `bytes(${!webgl2 ? '' : prefix === '' ? 'floatBitsToUint' : 'uint'}${channel})`,
  }[packing];
  if (!webgl2) {
    return [
      'attribute vec4 position; void main() { gl_Position = position; }',
      `${head} ${packing === 'words' ? BYTES_OF_FLOAT : ''} void main() { ${start} gl_FragColor = ${color}; }`,
    ];
  }
  return [
    '#version 300 es\nin vec4 position; void main() { gl_Position = position; }',
    `#version 300 es\n${head} ${BYTES_OF_WORD} out vec4 color; void main() { ${start} color = ${color}; }`,
  ];
}
