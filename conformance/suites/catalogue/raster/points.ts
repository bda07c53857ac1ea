// Points and point sprites: their squares, their sizes and gl_PointCoord.

import { times } from '../../kit/random.ts';
import { bindNoise } from '../../kit/texture.ts';
import { each, group, sized } from '../case.ts';
import { cells, ring, scatter, SEE_THROUGH, SHOW_DEPTH, SHOW_POINT_COORD } from '../shapes.ts';

const EVERY_EIGHTH = cells(8, 8, (x, y, column, row) => [[x - 1 + column / 8, y - 1 + row / 8]]);
const SPRITES = '14.3,15.1 45.5,18.5 18,47 46.8,46.2';
const SPRITE_SIZES = [21, 16, 25.5, 30];

export const points = group(
  'points',
  each(
    'size-*',
    [1, 1.5, 2, 3, 4.75],
    (size) =>
      ({ draw }) =>
        draw('POINTS', EVERY_EIGHTH, { ...SEE_THROUGH, size }),
  ),
  {
    'size-below-one': ({ draw }) => draw('POINTS', EVERY_EIGHTH, { size: 0.25 }),
    'size-for-each-vertex': ({ draw }) =>
      draw(
        'POINTS',
        cells(5, 12.8, (x, y) => [[x, y]]),
        { size: times(25, (n) => 1 + n * 0.45) },
      ),
    'size-above-the-limit': sized(300, 280, ({ draw }) =>
      draw('POINTS', '150.2,140.3', { size: 4000, fragment: SHOW_POINT_COORD }),
    ),
    'snap-ties-to-even': ({ draw }) =>
      draw(
        'POINTS',
        cells(8, 8, (x, y, column, row) => [[x + (column - 4) / 512, y + (row - 4) / 512]]),
        { size: 3 },
      ),
    'size-ignores-w': ({ draw }) =>
      draw('POINTS', '12,32,0.5,0.25 32,32,0.5,1 52,32,0.5,40', { size: 14, fragment: SHOW_POINT_COORD }),
    'point-coord': ({ draw }) => draw('POINTS', SPRITES, { size: SPRITE_SIZES, fragment: SHOW_POINT_COORD }),
    'point-coord-of-small-points': ({ draw }) =>
      draw('POINTS', EVERY_EIGHTH, { size: times(64, (n) => 1 + (n % 3)), fragment: SHOW_POINT_COORD }),
    'textured-sprites': ({ gl, draw }) => {
      bindNoise(gl, { width: 5, height: 3, wrapS: 'CLAMP_TO_EDGE' });
      draw('POINTS', SPRITES, { size: SPRITE_SIZES, fragment: 'color = texture(image, gl_PointCoord);' });
    },
    'round-sprites': ({ draw }) =>
      draw('POINTS', SPRITES, { size: SPRITE_SIZES, fragment: 'if (length(gl_PointCoord - 0.5) > 0.47) discard;' }),
    'sprites-at-the-border': ({ draw }) =>
      draw('POINTS', ring(32, 32, 30.7, 3), { size: 13, fragment: SHOW_POINT_COORD }),
    'sprites-have-one-depth': ({ draw }) =>
      draw('POINTS', scatter(2, 30), { size: 15, depth: 'LESS', fragment: SHOW_DEPTH }),
    'sprites-across-tiles': sized(222, 201, ({ draw }) =>
      draw('POINTS', scatter(4, 60, 222, 201), { size: times(60, (n) => 70 - n), fragment: SHOW_POINT_COORD }),
    ),
  },
);
