// A random texture of any kind and format, and a way to look it up.

import { type Image, isFilterable, MIPMAP_FILTERS, type Settings, TEXTURE_FORMATS } from '../../kit/images.ts';
import { times, type Random } from '../../kit/random.ts';
import { COMPARISONS } from '../../kit/state.ts';
import { FILTERS, WRAPS } from '../../kit/texture.ts';

type Kind = NonNullable<Image['kind']>;

const COMMON_FORMATS = ['RGBA8', 'RGBA8', 'SRGB8_ALPHA8', 'RGBA16F', 'DEPTH_COMPONENT24'];
/** Those that can be both filtered and drawn into. */
const GENERATED = /^(R|RG|RGB|RGBA)8$|^(R|RG|RGBA)16F$|^RGB565$|^RGB10_A2$/;

/** The coordinates that each kind of sampler takes, from the varyings. */
const PLACES: Record<Kind, string[]> = {
  '2D': ['vUv'],
  '3D': ['vUv', 'vColor.r * 2.0 - 0.5'],
  '2DArray': ['vUv', 'vColor.r * 6.0 - 1.0'],
  Cube: ['vUv - 0.5', 'vColor.r * 2.0 - 1.0'],
};

function randomSettings(random: Random, { format, mipmap }: Image): Settings {
  const compares = format!.startsWith('DEPTH') && random.chance(0.7);
  const filters = compares || isFilterable(format!) ? FILTERS : (['NEAREST'] as const);
  const between = filters.length > 1 ? MIPMAP_FILTERS : (['NEAREST_MIPMAP_NEAREST'] as const);
  const [WRAP_S, WRAP_T, WRAP_R] = times(3, () => random.pick(WRAPS));
  return {
    MAG_FILTER: random.pick(filters),
    MIN_FILTER: random.pick(mipmap === undefined ? filters : between),
    WRAP_S,
    WRAP_T,
    WRAP_R,
    ...(compares && { COMPARE_MODE: 'COMPARE_REF_TO_TEXTURE', COMPARE_FUNC: random.pick(COMPARISONS) }),
    ...(mipmap !== undefined && random.chance(0.1) && { BASE_LEVEL: 1 }),
    ...(mipmap !== undefined && random.chance(0.1) && { MAX_LEVEL: random.integer(1, 3) }),
    ...(random.chance(0.1) && { MIN_LOD: random.integer(-4, 6) / 4, MAX_LOD: random.integer(6, 14) / 4 }),
  };
}

export function randomImage(random: Random): Image {
  const format = random.pick(random.chance(0.5) ? COMMON_FORMATS : TEXTURE_FORMATS);
  const kind = random.weighted({ '2D': 6, '3D': format.startsWith('DEPTH') ? 0 : 1, '2DArray': 1, Cube: 2 });
  const side = (most: number): number => (random.chance(0.5) ? most >> random.integer(0, 3) : random.integer(2, most));
  const [width, height] = times(2, () => side(kind === '2D' ? 32 : 16));
  const size = { '2D': [width, height], Cube: [width, width] }[kind as string] ?? [width, height, side(8)];
  const mipmap = random.weighted({ none: 3, noise: 5, generated: GENERATED.test(format) ? 2 : 0 });
  const image: Image = { kind, format, size, seed: random.integer(0, 0xffff), ...(mipmap !== 'none' && { mipmap }) };
  return { ...image, set: randomSettings(random, image) };
}

/** A call of a texture function that GLSL has for the image's sampler. The family is small, as drivers compile slowly. */
export function randomLookup(random: Random, { kind = '2D', set }: Image): string {
  const compares = set?.COMPARE_MODE !== undefined;
  const axes = kind === '3D' || kind === 'Cube' ? 3 : 2;
  const parts = [...PLACES[kind], ...(compares ? ['vColor.g'] : [])];
  const place = `vec${parts.length + 1}(${parts.join(', ')})`;
  const isFlat = kind === '2D' || kind === '3D';
  const [dx, dy] = ['rgb', 'gbr'].map((order) => `vColor.${order.slice(0, axes)} * 0.2`);
  const calls = {
    plain: [5, `texture(image, ${place})`],
    biased: [!compares || kind !== '2DArray', `texture(image, ${place}, vColor.b * 3.0 - 1.0)`],
    level: [!compares || kind === '2D', `textureLod(image, ${place}, vColor.b * 4.0 - 0.5)`],
    gradients: [true, `textureGrad(image, ${place}, ${dx}, ${dy})`],
    offset: [isFlat || (kind === '2DArray' && !compares), `textureOffset(image, ${place}, ivec${axes}(-3))`],
    projective: [isFlat, `textureProj(image, vec${parts.length + 2}(${place}, 1.0 + vColor.b))`],
  } as const;
  return random.pick(Object.values(calls).flatMap(([weight, call]) => times(Number(weight), () => call)));
}
