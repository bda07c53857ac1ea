// Four samples a pixel: coverage, depth and stencil for each sample, centroid varyings and the coverage operations.

import { multisampled } from '../../kit/multisample.ts';
import { type Painter, type Style, WHITE } from '../../kit/painter.ts';
import { useProgram } from '../../kit/program.ts';
import { Random, times } from '../../kit/random.ts';
import { each, group, type Paint, sized } from '../case.ts';

/** Vertices in perspective over a window of this side, a little past it, and on a grid if one is given. */
function scattered(count: number, side: number, seed: number, grid?: number): number[][] {
  const random = new Random(seed);
  const coordinate = (): number => {
    const value = random.between(-0.1, 1.1) * side;
    return grid === undefined ? value : Math.round(value / grid) * grid;
  };
  return times(count, () => [coordinate(), coordinate(), random.between(0, 1), random.pick([0.5, 1, 2])]);
}

const triangles = (style: Style, grid?: number): Paint =>
  multisampled(({ draw }) => draw('TRIANGLES', scattered(36, 64, 1, grid), style));

/** Sixteen bands, each drawn after `prepare` has had its number. */
function bands({ rectangle }: Painter, prepare: (band: number) => Style): void {
  for (let band = 0; band < 16; band++) rectangle([2.3, 4 * band + 0.4, 59, 3.5], prepare(band));
}

const CENTROID_SHADERS: [string, string] = [
  `#version 300 es
  centroid out vec2 inside;
  out float plain;
  void main() {
    inside = vec2(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2);
    plain = inside.x;
    vec2 corner = vec2(gl_VertexID / 3 % 4, gl_VertexID / 12) * 0.47 - 0.93;
    gl_Position = vec4(corner + mat2(0.41, 0.07, 0.11, 0.39) * inside, 0, 1);
  }`,
  `#version 300 es
  precision highp float;
  centroid in vec2 inside;
  in float plain;
  out vec4 color;
  void main() { color = vec4(fract(vec3(inside, plain) * 4.0), 1); }`,
];

export const multisample = group(
  'multisample',
  {
    triangles: triangles({}),
    'samples-on-edges': triangles({ flat: true }, 1 / 8),
    'level-edges-on-samples': multisampled(({ rectangle }) => {
      for (let n = 0; n < 8; n++) rectangle([4 + n * 7.125, 4 + n * 7.125, 5, 5], { color: WHITE });
    }),
    depth: triangles({ depth: 'LESS' }),
    'polygon-offset': multisampled(({ draw }) => {
      draw('TRIANGLES', scattered(12, 64, 2), { depth: 'LESS' });
      draw('TRIANGLES', scattered(12, 64, 3), { depth: 'LESS', polygonOffset: [-2, 40] });
    }),
    stencil: triangles({ stencil: { test: 'EQUAL', reference: 1, mask: 1, fail: 'INCR', pass: 'INCR' } }),
    blending: triangles({ blend: { color: ['ONE_MINUS_DST_COLOR', 'SRC_COLOR', 'FUNC_ADD'] } }),
    discard: triangles({ depth: 'LESS', fragment: 'if (fract(color.r * 5.0) < 0.4) discard;' }),
    'frag-coord': triangles({ depth: 'LESS', fragment: 'color.rgb = fract(gl_FragCoord.xzw * vec3(0.1, 50, 20));' }),
    'frag-depth': triangles({ depth: 'LESS', fragment: 'gl_FragDepth = color.g;' }),
    'across-tiles': sized(
      201,
      201,
      multisampled(({ draw }) => draw('TRIANGLE_STRIP', scattered(20, 201, 4), { depth: 'LEQUAL' })),
    ),
    points: multisampled(({ draw }) =>
      draw('POINTS', scattered(60, 64, 5), { size: times(60, (n) => 0.5 + n * 0.17), depth: 'LESS' }),
    ),
    'points-on-samples': multisampled(({ draw }) => draw('POINTS', scattered(60, 64, 6, 1 / 8), { size: 3.25 })),
    centroid: multisampled(({ gl }) => {
      useProgram(gl, ...CENTROID_SHADERS);
      gl.drawArrays(gl.TRIANGLES, 0, 48);
    }),
    'alpha-to-coverage': multisampled((painter) => {
      painter.gl.enable(painter.gl.SAMPLE_ALPHA_TO_COVERAGE);
      bands(painter, (band) => ({ color: [1, 1, 1, band / 12], depth: 'LESS' }));
    }),
    'sample-coverage': multisampled((painter) => {
      painter.gl.enable(painter.gl.SAMPLE_COVERAGE);
      bands(painter, (band) => {
        painter.gl.sampleCoverage((band >> 1) / 7, band % 2 === 1);
        return { color: WHITE };
      });
    }),
  },
  each('lines-of-width-*', [1, 2.5, 7], (lineWidth) =>
    multisampled(({ draw }) => draw('LINES', scattered(40, 64, 7), { lineWidth, flat: true })),
  ),
  { 'lines-on-samples': multisampled(({ draw }) => draw('LINE_STRIP', scattered(30, 64, 8, 4.125), { flat: true })) },
);
