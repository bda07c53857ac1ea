// Facing and culling.

import { FACES, WINDINGS } from '../../kit/state.ts';
import { each, group } from '../case.ts';
import { drawEveryKind, FIGURE, scatter, SEE_THROUGH, SHOW_FACING } from '../shapes.ts';

/** A counter-clockwise triangle on the left and a clockwise one on the right. */
const PAIR = '3,10 30,6 14,58 34,8 47,55 61,14';

export const culling = group(
  'culling',
  ...WINDINGS.map((frontFace) =>
    each(`*-when-front-is-${frontFace.toLowerCase()}`, FACES, (cull) => ({ draw }) => {
      draw('LINE_LOOP', PAIR);
      draw('TRIANGLES', PAIR, { frontFace, cull, fragment: SHOW_FACING, depth: 'LESS', stencil: { pass: 'INCR' } });
    }),
  ),
  each(
    'front-facing-*',
    WINDINGS,
    (frontFace) =>
      ({ draw }) =>
        draw('TRIANGLES', PAIR, { frontFace, fragment: SHOW_FACING }),
  ),
  each(
    '*',
    ['TRIANGLE_STRIP', 'TRIANGLE_FAN'],
    (mode) =>
      ({ draw }) =>
        draw(mode, scatter(6, 12), { ...SEE_THROUGH, cull: 'BACK' }),
  ),
  {
    'face-without-the-test': ({ gl, draw }) => {
      gl.cullFace(gl.FRONT_AND_BACK);
      draw('TRIANGLES', PAIR);
    },
    'spares-lines-and-points': (painter) => drawEveryKind(painter, { cull: 'FRONT_AND_BACK' }),
    'lines-and-points-face-front': (painter) => drawEveryKind(painter, { fragment: SHOW_FACING }),
    'mirrored-by-the-shader': ({ draw }) =>
      draw('TRIANGLE_FAN', FIGURE, { cull: 'FRONT', vertex: 'gl_Position.x = -position.x;' }),
    'winding-after-division': ({ draw }) =>
      draw('TRIANGLES', '34,34,0.5,9 60,40,0.5,0.2 40,60,0.5,0.3 30,30,0.5,9 24,4,0.5,0.2 4,24,0.5,0.3', {
        fragment: SHOW_FACING,
      }),
  },
);
