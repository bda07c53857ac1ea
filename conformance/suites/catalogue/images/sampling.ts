// Lookups in every format and kind of texture.

import {
  bindImage,
  type Image,
  isFilterable,
  MIPMAP_FILTERS,
  type Settings,
  parametersOf,
  showing,
  TEXTURE_FORMATS,
} from '../../kit/images.ts';
import { COMPARISONS } from '../../kit/state.ts';
import { WRAPS } from '../../kit/texture.ts';
import { each, group, rows, sized } from '../case.ts';
import { flat, floor, levelsOf, LINEAR, SIDE, TRILINEAR } from './lookups.ts';

/** One format for each arithmetic of filtering, and the two that libraries use most. */
const COMMON_FORMATS = ['RGBA8', 'SRGB8_ALPHA8', 'RGBA16F'];
const WIDE = 'vUv * 2.7 - 0.83';

export const formats = group(
  'formats',
  each('*', TEXTURE_FORMATS, (format) =>
    flat(
      { format, size: [5, 4], set: isFilterable(format) ? LINEAR : {} },
      `vUv.y < 0.75 ? texture(image, ${WIDE}) : texelFetch(image, ivec2(gl_FragCoord.xy) / 2 % ivec2(5, 4), 0)`,
    ),
  ),
);

const mipmapped = (set: Settings, format?: string, size = [16, 16]): Image => ({
  format,
  size,
  mipmap: 'noise',
  set,
});

export const mipmaps = group(
  'mipmaps',
  each('*', MIPMAP_FILTERS, (MIN_FILTER) => floor(mipmapped({ ...LINEAR, MIN_FILTER }, 'RGBA8', [24, 13]))),
  each('trilinear-*', ['R8', 'RGB565', 'SRGB8_ALPHA8', 'RGBA16F', 'RGBA32F'], (format) =>
    floor(mipmapped(TRILINEAR, format)),
  ),
  rows(
    '*',
    {
      bias: 'texture(image, vUv, vUv.x * 3.0 - 1.0)',
      'explicit-level': 'textureLod(image, vUv, vUv.y)',
      gradients: 'textureGrad(image, vUv, vUv * 0.07, vUv.yx * 0.02)',
      offset: 'textureOffset(image, vUv, ivec2(-3, 7))',
      'projective-with-offset': 'textureProjLodOffset(image, vec4(vUv, 0, 1.3), vUv.x + 1.0, ivec2(2, -8))',
    },
    (lookup) => floor(mipmapped(TRILINEAR, 'SRGB8_ALPHA8'), lookup),
  ),
  rows<Settings>(
    '*',
    {
      'base-level': { BASE_LEVEL: 1 },
      'max-level': { MAX_LEVEL: 2 },
      'limited-level-of-detail': { MIN_LOD: 0.6, MAX_LOD: 2.3 },
    },
    (set) => floor(mipmapped({ ...TRILINEAR, ...set })),
  ),
  each('anisotropic-*', COMMON_FORMATS, (format) =>
    floor(mipmapped({ ...TRILINEAR, MAX_ANISOTROPY: 8 }, format, [32, 20])),
  ),
  each('generated-*', [...COMMON_FORMATS, 'RG8', 'RGB565', 'RGB10_A2', 'R11F_G11F_B10F', 'R32F'], (format) =>
    levelsOf({ format, size: [32, 64], mipmap: 'generated' }),
  ),
  { 'generated-odd-size': levelsOf({ size: [23, 61], mipmap: 'generated' }) },
);

/** Every face, seam and corner. */
const AROUND = 'vec3(vUv * 5.0 - 2.45, 1.0) * sign(vUv.x + vUv.y - 0.83)';
const cube = (set: Settings, format?: string, mipmap?: Image['mipmap']): Image => ({
  kind: 'Cube',
  format,
  size: [8, 8],
  mipmap,
  set,
});

export const cubeMaps = group(
  'cube-maps',
  each('seamless-*', COMMON_FORMATS, (format) => flat(cube(LINEAR, format), `texture(image, ${AROUND})`)),
  each('*', MIPMAP_FILTERS, (MIN_FILTER) =>
    flat(cube({ ...LINEAR, MIN_FILTER }, 'RGBA8', 'noise'), `texture(image, (${AROUND}).zxy * vec3(1, 3, 3))`),
  ),
  {
    nearest: flat(cube({}), `texture(image, (${AROUND}).yzx)`),
    integer: flat(cube({}, 'RG16I'), `texture(image, ${AROUND})`),
    'explicit-level': flat(cube(TRILINEAR, 'RGBA16F', 'noise'), `textureLod(image, ${AROUND}, vUv.x * 3.5)`),
    gradients: flat(cube(TRILINEAR, 'RGBA8', 'noise'), `textureGrad(image, ${AROUND}, vUv.xyx, vUv.yyx * 0.5)`),
    generated: flat(cube(TRILINEAR, 'RGBA8', 'generated'), `textureLod(image, ${AROUND}, 1.0 + vUv.y)`),
  },
);

const volume = (set: Settings, more?: Partial<Image>): Image => ({ kind: '3D', size: [8, 5, 6], set, ...more });
const THROUGH = `vec3(${WIDE}, vUv.x * 1.9 - vUv.y)`;

export const volumes = group(
  'volumes',
  each('linear-*', WRAPS, (WRAP_R) => flat(volume({ ...LINEAR, WRAP_R }), `texture(image, ${THROUGH})`)),
  each('trilinear-*', COMMON_FORMATS, (format) =>
    floor(volume(TRILINEAR, { format, mipmap: 'noise' }), 'texture(image, vec3(vUv, vUv.x * 4.0))'),
  ),
  each('array-*', COMMON_FORMATS, (format) =>
    floor(
      volume(TRILINEAR, { kind: '2DArray', format, mipmap: 'noise' }),
      'texture(image, vec3(vUv, vUv.x * 9.0 - 1.0))',
    ),
  ),
  each('fetch-and-size-*', ['3D', '2DArray'], (kind) =>
    flat(
      volume({}, { kind, format: 'RGBA16UI' }),
      'texelFetch(image, ivec3(gl_FragCoord.xyx) / ivec3(1, 1, 4) % textureSize(image, 0), 0)',
    ),
  ),
  each('generated-*', ['3D', '2DArray'], (kind) =>
    levelsOf(
      { kind, size: [16, 12, 7], mipmap: 'generated' },
      'ivec3(at, int(gl_FragCoord.y) / 8 % textureSize(image, level).z)',
    ),
  ),
  { 'nearest-with-offset': flat(volume({}), `textureOffset(image, ${THROUGH}, ivec3(1, -2, 3))`) },
);

const depths = (set: Settings, more?: Partial<Image>): Image => ({
  format: 'DEPTH_COMPONENT24',
  size: [6, 6],
  set: { ...set, COMPARE_MODE: 'COMPARE_REF_TO_TEXTURE' },
  ...more,
});
/** The reference runs past both ends of the range. */
const COMPARED = `texture(image, vec3(${WIDE}, vUv.x * 1.2 - 0.1))`;

export const shadows = group(
  'shadows',
  each('*', COMPARISONS, (COMPARE_FUNC) => flat(depths({ COMPARE_FUNC }), COMPARED)),
  each(
    'linear-*',
    TEXTURE_FORMATS.filter((format) => format.startsWith('DEPTH')),
    (format) => flat(depths(LINEAR, { format }), COMPARED),
  ),
  {
    trilinear: floor(depths(TRILINEAR, { size: [16, 16], mipmap: 'noise' }), 'textureProj(image, vec4(vUv, 0.6, 1.1))'),
    cube: flat(depths(LINEAR, { kind: 'Cube' }), `texture(image, vec4(${AROUND}, 0.5))`),
    array: flat(
      depths(LINEAR, { kind: '2DArray', size: [4, 5, 3] }),
      `texture(image, vec4(${WIDE}, vUv.y * 3.0, 0.5))`,
    ),
  },
);

export const samplers = group(
  'samplers',
  rows<Settings>(
    'overrides-*',
    {
      filters: { MIN_FILTER: 'LINEAR_MIPMAP_NEAREST', MAG_FILTER: 'LINEAR' },
      wraps: { ...TRILINEAR, WRAP_S: 'MIRRORED_REPEAT', WRAP_T: 'CLAMP_TO_EDGE' },
      'min-lod': { ...TRILINEAR, MIN_LOD: 2.4 },
      'max-lod': { ...TRILINEAR, MAX_LOD: 0.3 },
      'with-its-defaults': {},
    },
    (set) =>
      sized(SIDE, SIDE, ({ gl, rectangle }) => {
        const image = mipmapped({});
        bindImage(gl, image);
        const sampler = gl.createSampler();
        for (const [name, value] of parametersOf(gl, set)) gl.samplerParameterf(sampler, name, value);
        [sampler, null].forEach((bound, half) => {
          gl.bindSampler(0, bound);
          rectangle([0, (half * SIDE) / 2, SIDE, SIDE / 2], showing(image, `texture(image, ${WIDE})`));
        });
      }),
  ),
);
