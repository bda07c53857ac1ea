// Every kind of texture lookup, with special coordinates, biases, levels, gradients and reference values.
import { bindImage, type Image, prefixOf, type Settings } from '../../kit/images.ts';
import { WRAPS } from '../../kit/texture.ts';
import { drawValues, type Experiment, type Experiments, showBits } from './values.ts';

type Kind = NonNullable<Image['kind']>;

const FILTERS: Record<string, Settings> = {
  nearest: {},
  linear: { MIN_FILTER: 'LINEAR', MAG_FILTER: 'LINEAR' },
  'nearest-level': { MIN_FILTER: 'NEAREST_MIPMAP_NEAREST', MAG_FILTER: 'LINEAR' },
  trilinear: { MIN_FILTER: 'LINEAR_MIPMAP_LINEAR', MAG_FILTER: 'LINEAR' },
  anisotropic: { MIN_FILTER: 'LINEAR_MIPMAP_LINEAR', MAG_FILTER: 'LINEAR', MAX_ANISOTROPY: 4 },
};

const SIZES: Record<Kind, number[]> = { '2D': [8, 4], '3D': [4, 4, 4], '2DArray': [4, 4, 3], Cube: [4, 4] };

/** The arguments of each function that this kind of texture has, after the sampler. */
function functionsOf(kind: Kind): Record<string, string> {
  const place = kind === '2D' ? 'a.xy' : 'a.xyz';
  const [slopes, offset] =
    kind === '3D' || kind === 'Cube' ? ['b.xyz, c.xyz', 'ivec3(1, -2, 3)'] : ['b.yw, c.xz', 'ivec2(1, -2)'];
  const whole = kind === '2D' ? 'ivec2(a)' : 'ivec3(a)';
  return {
    texture: place,
    'texture-biased': `${place}, a.w`,
    textureLod: `${place}, a.w`,
    textureGrad: `${place}, ${slopes}`,
    ...(kind !== 'Cube' && {
      textureOffset: `${place}, ${offset}`,
      textureLodOffset: `${place}, a.w, ${offset}`,
      textureGradOffset: `${place}, ${slopes}, ${offset}`,
      texelFetch: `${whole}, int(a.w)`,
      texelFetchOffset: `${whole}, int(a.w), ${offset}`,
    }),
    ...((kind === '2D' || kind === '3D') && {
      textureProj: 'a',
      textureProjOffset: `a, ${offset}`,
      textureProjLod: 'a, b.x',
      textureProjLodOffset: `a, b.x, ${offset}`,
      textureProjGrad: `a, ${slopes}`,
      textureProjGradOffset: `a, ${slopes}, ${offset}`,
    }),
  };
}

function lookingUp(image: Partial<Image>, lookup: string): Experiment {
  const { kind = '2D', format, set } = image;
  const prefix = prefixOf(format);
  const sampler = `${prefix}sampler${kind}${set?.COMPARE_MODE === undefined ? '' : 'Shadow'}`;
  const body = `bits = ${prefix === '' ? `floatBitsToUint(vec4(${lookup}))` : `uvec4(${lookup})`};`;
  return (gl, values) => {
    bindImage(gl, { size: SIZES[kind], mipmap: 'noise', ...image });
    showBits(gl, () => drawValues(gl, values, `uniform highp ${sampler} image; out uvec4 bits;`, body));
  };
}

export const lookups: Experiments = {};

for (const kind of Object.keys(SIZES) as Kind[]) {
  const functions = functionsOf(kind);
  const plain = `texture(image, ${functions.texture})`;
  for (const [name, args] of Object.entries(functions)) {
    lookups[`${kind}-${name}`] = lookingUp({ kind, set: FILTERS.trilinear }, `${name.split('-')[0]}(image, ${args})`);
  }
  for (const [filter, set] of Object.entries(FILTERS)) {
    lookups[`${kind}-RGBA16F-${filter}`] = lookingUp({ kind, format: 'RGBA16F', set }, plain);
  }
  lookups[`${kind}-integer`] = lookingUp({ kind, format: 'RGBA8UI' }, plain);
  if (kind === '3D') continue;
  for (const format of ['DEPTH_COMPONENT16', 'DEPTH_COMPONENT32F']) {
    const set: Settings = { ...FILTERS.linear, COMPARE_MODE: 'COMPARE_REF_TO_TEXTURE' };
    lookups[`${kind}-${format}`] = lookingUp({ kind, format, set }, `texture(image, ${kind === '2D' ? 'a.xyz' : 'a'})`);
  }
}

// A side that is a power of two wraps in another way, and bytes are filtered in fixed point.
for (const format of ['RGBA8', 'RGBA32F']) {
  for (const wrap of WRAPS) {
    for (const filter of ['nearest', 'linear']) {
      const set: Settings = { ...FILTERS[filter], WRAP_S: wrap, WRAP_T: wrap };
      const lookup = 'texture(image, a.xy) + textureOffset(image, a.yz, ivec2(1, -2))';
      lookups[`${format}-${wrap}-${filter}`] = lookingUp({ format, size: [8, 5], set }, lookup);
    }
  }
}

lookups['zero-direction'] = lookingUp({ kind: 'Cube' }, 'texture(image, normalize(a.xyz))');
lookups['limits-of-detail'] = lookingUp(
  { set: { ...FILTERS.trilinear, MIN_LOD: NaN, MAX_LOD: NaN } },
  'texture(image, a.xy, a.z)',
);
