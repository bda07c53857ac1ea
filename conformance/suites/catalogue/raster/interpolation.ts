// Varyings and gl_FragCoord across triangles and along lines, with and without perspective.

import { group, sized } from '../case.ts';
import { FIGURE, scatter, TRIANGLE } from '../shapes.ts';

const CHECKERS = 'color.rgb = vec3(vUv, mod(floor(vUv.x * 8.0) + floor(vUv.y * 8.0), 2.0));';
const UV = '0,0 1,0 0,1 1,1';
const RECEDING = '3.2,4.1,0.1,1 60.7,5.3,0.1,1 23.4,58.2,0.9,4 38.9,58.6,0.9,4';
const DEEP_LINES = '3.2,6.1,0.1,1 60.4,20.3,0.9,6 10.3,60.2,0.2,0.3 20.6,14.9,0.7,2 60.1,58.3,0.3,5 24.8,25.2,0.6,1';

/** Shows a varying's last bits, which 8-bit colour would round away. */
const LOW_BITS = 'color.rgb = vec3(fract(vUv * 65536.0), 0.4);';

export const interpolation = group('interpolation', {
  'colour-on-a-fan': ({ draw }) => draw('TRIANGLE_FAN', FIGURE),
  'colour-beyond-0-and-1': ({ draw }) =>
    draw('TRIANGLES', TRIANGLE, {
      colors: [
        [3, -1, 0.3, 2],
        [-2, 2, 0.6, 1],
        [0.4, -1, 4, 0],
      ],
    }),
  perspective: ({ draw }) => draw('TRIANGLE_STRIP', RECEDING, { uv: UV, fragment: CHECKERS }),
  'perspective-of-a-thousand-to-one': ({ draw }) => draw('TRIANGLES', '4,5,0.5,0.03 60,9,0.5,30 25,60,0.5,0.4'),
  'same-w-at-every-vertex': ({ draw }) => draw('TRIANGLES', '4,5,0.5,7 60,9,0.5,7 25,60,0.5,7'),
  'depth-is-linear-in-the-window': ({ draw }) =>
    draw('TRIANGLE_STRIP', RECEDING, {
      depth: 'LESS',
      fragment: 'color.rgb = vec3(gl_FragCoord.zw, fract(gl_FragCoord.z * 8.0));',
    }),
  'last-bits': ({ draw }) => draw('TRIANGLE_STRIP', RECEDING, { uv: UV, fragment: LOW_BITS }),
  'last-bits-clockwise': ({ draw }) =>
    draw('TRIANGLES', RECEDING, { uv: UV, indices: [1, 0, 2, 3, 1, 2], fragment: LOW_BITS }),
  'unsnapped-vertices': ({ draw }) =>
    draw('TRIANGLES', '2.001,30.499 62.002,30.501 30.003,33.0015', {
      uv: '0,0 9,1 4,40',
      fragment: 'color.rg = fract(vUv * 5.0);',
    }),
  'along-lines': ({ draw }) => draw('LINE_LOOP', FIGURE),
  'along-lines-in-perspective': ({ draw }) => draw('LINES', DEEP_LINES, { depth: 'LESS' }),
  'along-wide-lines': ({ draw }) => draw('LINES', DEEP_LINES, { depth: 'LESS', lineWidth: 7 }),
  'constant-over-points': ({ draw }) => draw('POINTS', DEEP_LINES, { size: 9, depth: 'LESS' }),
  'across-tiles': sized(290, 220, ({ draw }) =>
    draw(
      'TRIANGLES',
      scatter(8, 18, 290, 220).map((point, n) => [...point, 1 + (n % 4)]),
      { depth: 'LESS' },
    ),
  ),
});
