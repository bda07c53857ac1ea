// The scissor test.

import { paletteColor } from '../../kit/painter.ts';
import type { Rectangle } from '../../kit/state.ts';
import { group, rows, sized } from '../case.ts';
import { drawEveryKind, TRIANGLE } from '../shapes.ts';

const BOXES: Record<string, Rectangle> = {
  'even-box': [16, 6, 36, 44],
  'odd-box': [13, 7, 40, 46],
  'one-pixel': [27, 21, 1, 1],
  'negative-origin': [-10, -20, 43, 55],
  'past-the-window': [29, 24, 500, 400],
};

export const scissor = group(
  'scissor',
  rows(
    '*',
    BOXES,
    (box) => (painter) => drawEveryKind(painter, { scissor: box, depth: 'ALWAYS', stencil: { pass: 'INCR' } }),
  ),
  {
    'empty-or-outside': ({ draw, fill }) => {
      draw('TRIANGLES', TRIANGLE);
      fill({ scissor: [10, 10, 0, 30] });
      fill({ scissor: [64, 0, 10, 64] });
      fill({ scissor: [0, -10, 64, 10] });
    },
    'box-without-the-test': ({ gl, draw }) => {
      gl.scissor(20, 20, 10, 10);
      draw('TRIANGLES', TRIANGLE);
    },
    'with-a-viewport': (painter) => drawEveryKind(painter, { viewport: [4, 14, 45, 45], scissor: [19, 3, 42, 40] }),
    'derivatives-at-the-edge': ({ fill }) =>
      fill({
        scissor: [11, 13, 38, 34],
        fragment: 'color.rg = vec2(dFdx(vUv.x * vUv.x), dFdy(vUv.y * vUv.y)) * 31.0;',
      }),
    'across-tiles': sized(260, 200, ({ fill }) => {
      const boxes: Rectangle[] = [
        [63, 63, 130, 66],
        [64, 0, 64, 64],
        [1, 127, 127, 2],
        [191, 65, 2, 130],
      ];
      boxes.forEach((box, n) => fill({ scissor: box, color: paletteColor(n) }));
    }),
  },
);
