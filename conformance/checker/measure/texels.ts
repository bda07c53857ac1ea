// Measures what a side's textures hold, at each step that asks for the texels of a level.
import type { Sources } from '../instrumentation/shaders.ts';
import { COVER_ALL, VERSION, WRITE } from '../instrumentation/words.ts';
import type { TexelsStep, Script } from '../script/steps.ts';
import { CUBE } from '../script/textures.ts';
import { directionOf } from '../texture/cube.ts';
import { Derivation, spareUnit, squareFor, type Replay } from './derive.ts';
import { numbersOf, type Numbers } from './vertices.ts';

/** Four numbers a texel, as a lookup gives them, by layer, row and column. */
export type Texels = Map<TexelsStep, Numbers>;

/** For each face, the matrix that takes a place on it to its direction. */
const FACES = [0, 1, 2, 3, 4, 5].map((face) => {
  const centre = directionOf(face, 0.5, 0.5);
  const away = (s: number, t: number): number[] => directionOf(face, s, t).map((value, axis) => value - centre[axis]);
  return `mat3(${[...away(1, 0.5), ...away(0.5, 1), ...centre].join()})`;
});

/** For each target, the sampler's type and the texel at `ivec3 at`. */
const FETCHES: Record<string, [type: string, texel: string]> = {
  TEXTURE_2D: ['sampler2D', 'texelFetch(image, at.xy, 0)'],
  TEXTURE_3D: ['sampler3D', 'texelFetch(image, at, 0)'],
  TEXTURE_2D_ARRAY: ['sampler2DArray', 'texelFetch(image, at, 0)'],
  [CUBE]: [
    'samplerCube',
    `textureLod(image, mat3[](${FACES.join()})[at.z % 6] * vec3((vec2(at) * 2.0 + 1.0) / vec2(table) - 1.0, 1), 0.0)`,
  ],
};

const readers = new Map<string, Sources>();

/** `table` is the level's width and height, and the framebuffer's side. */
function readerFor(target: string, prefix: string): Sources {
  const [type, texel] = FETCHES[target];
  const sources: Sources = readers.get(prefix + type) ?? [
    COVER_ALL,
    `${VERSION}${WRITE}
    uniform highp ${prefix}${type} image;
    uniform ivec3 table;
    out vec4 report;
    void main() {
      int word = int(gl_FragCoord.y) * table.z + int(gl_FragCoord.x), texel = word / 4;
      ivec3 at = ivec3(texel % table.x, texel / table.x % table.y, texel / (table.x * table.y));
      report = exact_bytes(exact_bits(${texel}[word % 4]));
    }`,
  ];
  readers.set(prefix + type, sources);
  return sources;
}

export async function measureTexels(script: Script, replay: Replay): Promise<Texels> {
  const all: Texels = new Map();
  const derivation = new Derivation(script);
  await derivation.run('texels', replay, { wanted: script.texelsSteps, needsTextures: true }, (step) => {
    const { format, size, level } = step.image;
    const { handle, target } = level!.texture;
    const type = format.kind === 'int' || format.kind === 'uint' ? format.kind : 'float';
    const words = 4 * size[0] * size[1] * size[2];
    const [side, unit] = [squareFor(words), spareUnit(script)];
    const sampler = derivation.object('nearest', 'createSampler', (made) => {
      for (const filter of ['MIN', 'MAG'])
        derivation.call('samplerParameteri', made, `TEXTURE_${filter}_FILTER`, 'NEAREST');
    });
    const setLevels = (base: number, max: number): void => {
      derivation.call('texParameteri', target, 'TEXTURE_BASE_LEVEL', base);
      derivation.call('texParameteri', target, 'TEXTURE_MAX_LEVEL', max);
    };
    derivation.enter([side, side]);
    derivation.call('bindVertexArray', derivation.object('empty', 'createVertexArray'));
    derivation.call('activeTexture', `TEXTURE${unit}`);
    derivation.call('bindSampler', unit, sampler);
    derivation.call('bindTexture', target, handle);
    setLevels(level!.number, level!.number);
    derivation.useProgram(readerFor(target, type === 'float' ? '' : type[0]));
    derivation.uniform('uniform1i', 'image', unit);
    derivation.uniform('uniform3i', 'table', size[0], size[1], side);
    derivation.call('drawArrays', 'TRIANGLES', 0, 3);
    derivation.read([0, 0, side, Math.ceil(words / side)], (read) =>
      all.set(step, numbersOf(read.slice(0, words), type)),
    );
    setLevels(step.parameters.BASE_LEVEL, step.parameters.MAX_LEVEL);
    derivation.call('bindTexture', target, null);
  });
  return all;
}
