// Line segments: the diamond-exit rule, joints, widths, and the one known fault of the reference's driver.

import { WHITE } from '../../kit/painter.ts';
import { times } from '../../kit/random.ts';
import { each, group, rows, sized, type Paint } from '../case.ts';
import { cells, COUNT_HITS, FIGURE, ring, scatter, SEE_THROUGH } from '../shapes.ts';

/** The segment, or nothing if it is steep and starts downwards from a row of pixel centres, where the driver errs. */
function safeSegment([x0, y0]: number[], [x1, y1]: number[]): number[][] {
  return y0 % 1 === 0.5 && y0 - y1 > Math.abs(x1 - x0)
    ? []
    : [
        [x0, y0],
        [x1, y1],
      ];
}

const DIRECTIONS = {
  right: [4, 0],
  left: [-4, 0],
  up: [0, 4],
  down: [0, -4],
  diagonal: [3, 3],
  antidiagonal: [3, -3],
  shallow: [-3.5, 1.25],
  steep: [1.25, -3.5],
};

/** The same short segment from every eighth of a pixel: inside, outside and on the border of the diamond. */
function fromEveryEighth([dx, dy]: number[]): Paint {
  const segments = cells(8, 8, (x, y, column, row) => {
    const start = [x - Math.trunc(dx / 2) - 1 + column / 8, y - Math.trunc(dy / 2) - 1 + row / 8];
    return safeSegment(start, [start[0] + dx, start[1] + dy]);
  });
  return ({ draw }) => draw('LINES', segments, SEE_THROUGH);
}

function star(x: number, y: number, hole: number, perSide: number): number[][] {
  const outer = ring(x, y, 27, perSide);
  return ring(x, y, hole, perSide).flatMap((inner, spoke) => safeSegment(inner, outer[spoke]));
}

function losesFirstPixel(mode: 'LINES' | 'LINE_STRIP', points: string): Paint {
  return ({ draw }) => draw(mode, points, { color: WHITE });
}

export const lines = group(
  'lines',
  rows('diamond-exit-*', DIRECTIONS, fromEveryEighth),
  {
    'star-from-pixel-centres': ({ draw }) => draw('LINES', star(31.5, 31.5, 9, 6), SEE_THROUGH),
    'star-from-pixel-corners': ({ draw }) => draw('LINES', star(32, 32, 9, 6), SEE_THROUGH),
    'star-inwards': ({ draw }) => draw('LINES', star(32.2, 31.7, 9, 6).reverse(), SEE_THROUGH),
    'shorter-than-a-pixel': ({ draw }) => {
      const steps = ring(0, 0, 0.45, 4);
      const segments = cells(16, 4, (x, y, column, row) => {
        const start = [x + 0.03 + row / 16, y + 0.41];
        return [start, [start[0] + steps[column][0], start[1] + steps[column][1]]];
      });
      draw('LINES', segments, SEE_THROUGH);
    },
    'no-length': ({ draw }) => draw('LINES', '9.5,9.5 9.5,9.5 20.2,40.7 20.2,40.7 5.2,30.3 58.1,50.6', COUNT_HITS),
    'strip-joints-hit-once': ({ draw }) =>
      draw(
        'LINE_STRIP',
        times(15, (n) => [3.5 + 4 * n, 20.5 + 3 * (n % 2) + n]),
        COUNT_HITS,
      ),
    'loop-joints-hit-once': ({ draw }) => draw('LINE_LOOP', ring(32.4, 31.6, 24, 3), COUNT_HITS),
    'random-across-tiles': sized(251, 199, ({ draw }) => draw('LINES', scatter(7, 160, 251, 199), { flat: true })),
    'wide-strip': ({ draw }) => draw('LINE_STRIP', FIGURE, { ...SEE_THROUGH, lineWidth: 5 }),
    'wide-at-the-border': ({ draw }) =>
      draw('LINE_LOOP', '1.2,1.3 62.7,0.8 63.1,62.6 0.7,63.2', { flat: true, lineWidth: 9 }),
    'wide-across-tiles': sized(230, 200, ({ draw }) =>
      draw('LINES', scatter(9, 24, 230, 200), { ...SEE_THROUGH, lineWidth: 21 }),
    ),
  },
  each('width-*', [0.4, 1.4, 2, 2.6, 3, 4], (lineWidth) => ({ draw }) => {
    draw('LINES', star(32.2, 31.7, 12, 4), { ...SEE_THROUGH, lineWidth });
    draw('LINES', '24.5,27.5 39.5,27.5 24,36 40,36', { ...SEE_THROUGH, lineWidth });
  }),
  {
    'first-pixel-straight-down': losesFirstPixel('LINES', '20.5,56.5 20.5,8.5'),
    'first-pixel-steeply-down': losesFirstPixel('LINES', '24.5,56.5 9.3,8.2 40.5,50.5 55.1,6.7'),
    'first-pixel-after-a-joint': losesFirstPixel('LINE_STRIP', '6.5,48.5 40.5,48.5 50.2,7.8'),
    'first-pixel-beside-a-centre': losesFirstPixel('LINE_STRIP', '30.25,60.2 32.25,40.5 36.1,7.8'),
  },
);
