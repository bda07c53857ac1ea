// The viewport transformation and the depth range.

import type { Rectangle } from '../../kit/state.ts';
import { group, rows, sized } from '../case.ts';
import { CROSSING, drawEveryKind, SHOW_DEPTH, TRIANGLE } from '../shapes.ts';

const VIEWPORTS: Record<string, Rectangle> = {
  inset: [16, 8, 32, 32],
  'odd-size': [5, 11, 51, 37],
  'negative-origin': [-21, -13, 64, 64],
  'past-the-window': [23, 30, 64, 64],
  'larger-than-the-window': [-90, -70, 250, 230],
  'one-pixel-wide': [30, 3, 1, 58],
};

const DEPTH_RANGES: Record<string, [number, number]> = {
  narrow: [0.3, 0.6],
  collapsed: [0.4, 0.4],
  clamped: [-1, 2.5],
};

export const viewport = group(
  'viewport',
  rows('*', VIEWPORTS, (box) => (painter) => drawEveryKind(painter, { viewport: box })),
  rows(
    'depth-range-*',
    DEPTH_RANGES,
    (depthRange) => (painter) => drawEveryKind(painter, { depthRange, depth: 'LEQUAL', fragment: SHOW_DEPTH }),
  ),
  {
    empty: ({ draw, fill }) => {
      draw('TRIANGLES', TRIANGLE);
      fill({ viewport: [20, 20, 0, 30] });
    },
    'changed-between-draws': sized(200, 150, ({ draw }) => {
      for (let n = 0; n < 5; n++)
        draw('TRIANGLES', '-1.2,-1 1.3,-0.7 0,1.4', { clip: true, viewport: [n * 33, n * 21, 70 - n, 61 + n] });
    }),
    'depth-range-orders-draws': ({ draw }) => {
      draw('TRIANGLES', CROSSING, { count: 3, depthRange: [0, 0.5], depth: 'LESS' });
      draw('TRIANGLES', CROSSING, { first: 3, depthRange: [0.25, 1], depth: 'LESS' });
    },
  },
);
