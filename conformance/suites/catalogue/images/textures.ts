// RGBA8 2D textures: filters, wrap modes, sizes, uploads and units.

import type { Style } from '../../kit/painter.ts';
import { bindNoise, FILTERS, noiseBytes, WRAPS, type Texture } from '../../kit/texture.ts';
import { each, group, rows, sized, type Paint } from '../case.ts';
import { cells, SHOW_TEXTURE } from '../shapes.ts';

/** Beyond the texture on every side, and slightly sheared. */
const WIDE_UV = '-1.31,-1.17 2.23,-1.09 -1.22,2.36 2.32,2.44';

function textured(texture: Texture, style: Style = {}): Paint {
  return ({ gl, fill }) => {
    bindNoise(gl, texture);
    fill({ uv: WIDE_UV, fragment: SHOW_TEXTURE, ...style });
  };
}

const SIZES: Record<string, Texture> = { 'power-of-two': { width: 8, height: 4 }, 'odd-size': { width: 7, height: 5 } };

/** The floor's near end is magnified and its far end minified. */
function floor(texture: Texture): Paint {
  return ({ gl, draw }) => {
    bindNoise(gl, texture);
    draw('TRIANGLE_STRIP', '1,2,0.1,1 63,3,0.1,1 25,61,0.9,5 39,62,0.9,5', {
      uv: '0,0 1,0 0,3 1,3',
      fragment: SHOW_TEXTURE,
    });
  };
}

export const textures = group(
  'textures',
  ...FILTERS.flatMap((filter) =>
    Object.entries(SIZES).map(([name, size]) =>
      each(`${filter.toLowerCase()}-${name}-*`, WRAPS, (wrapS) => textured({ ...size, filter, wrapS })),
    ),
  ),
  each('*-in-perspective', FILTERS, (filter) => floor({ width: 16, height: 16, filter })),
  // Every second pixel centre falls on the border between two texels.
  each('*-on-texel-borders', FILTERS, (filter) =>
    textured({ width: 32, height: 32, filter }, { fragment: 'color = texture(image, floor(gl_FragCoord.xy) / 64.0);' }),
  ),
  rows(
    '*',
    {
      'wrap-differs-by-axis': {
        width: 6,
        height: 8,
        filter: 'LINEAR',
        wrapS: 'MIRRORED_REPEAT',
        wrapT: 'CLAMP_TO_EDGE',
      },
      'one-texel-high': { width: 9, height: 1, filter: 'LINEAR' },
      'magnified-by-its-own-filter': { width: 4, height: 4, filter: 'LINEAR', minFilter: 'NEAREST' },
      'minified-by-its-own-filter': { width: 61, height: 47, filter: 'LINEAR', minFilter: 'NEAREST' },
    } satisfies Record<string, Texture>,
    textured,
  ),
  {
    'far-from-the-origin': textured(
      { width: 8, height: 8, filter: 'LINEAR' },
      { uv: '100,-51 101.5,-51 100,-49.5 101.5,-49.5' },
    ),
    'dependent-read': textured(
      { width: 4, height: 4 },
      { fragment: 'color = texture(image, texture(image, vUv).rg + vUv * 0.3);' },
    ),
    'texel-fetch-and-size': textured(
      { width: 7, height: 5 },
      { fragment: 'color = texelFetch(image, ivec2(gl_FragCoord.xy) / 3 % textureSize(image, 0), 0);' },
    ),
    projective: textured({ width: 8, height: 8 }, { fragment: 'color = textureProj(image, vec3(vUv, 2.0 + vUv.y));' }),
    'in-the-vertex-shader': ({ gl, draw }) => {
      bindNoise(gl, { width: 5, height: 4, filter: 'LINEAR' });
      draw(
        'POINTS',
        cells(16, 4, (x, y) => [[x, y]]),
        { size: 4, inputs: 'uniform highp sampler2D image;', vertex: 'color = texture(image, position.xy);' },
      );
    },
    'two-units': ({ gl, fill }) => {
      bindNoise(gl, { width: 4, height: 4 });
      gl.activeTexture(gl.TEXTURE3);
      bindNoise(gl, { width: 3, height: 9, seed: 2 });
      fill({ fragment: SHOW_TEXTURE });
      gl.uniform1i(gl.getUniformLocation(gl.getParameter(gl.CURRENT_PROGRAM), 'image'), 3);
      fill({ fragment: SHOW_TEXTURE, scissor: [32, 0, 32, 64] });
    },
    'rewritten-between-draws': ({ gl, rectangle }) => {
      bindNoise(gl, { width: 8, height: 8 });
      rectangle([0, 0, 32, 64], { fragment: SHOW_TEXTURE });
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 2, 1, 5, 3, gl.RGBA, gl.UNSIGNED_BYTE, noiseBytes(60, 9));
      rectangle([32, 0, 32, 64], { fragment: SHOW_TEXTURE });
    },
    'incomplete-reads-black': ({ gl, rectangle }) => {
      bindNoise(gl, { width: 8, height: 8 });
      rectangle([4, 4, 26, 56], { fragment: SHOW_TEXTURE });
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_LINEAR);
      rectangle([34, 4, 26, 56], { fragment: SHOW_TEXTURE });
    },
    'across-tiles': sized(211, 200, textured({ width: 33, height: 19, filter: 'LINEAR', wrapS: 'MIRRORED_REPEAT' })),
  },
);
