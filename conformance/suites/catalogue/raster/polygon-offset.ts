// Polygon offset: its slope term, its units term, and what it leaves alone.

import { BLUE, parsePoints, RED, YELLOW, type Style } from '../../kit/painter.ts';
import { group, rows, type Paint } from '../case.ts';
import { drawEveryKind, SHOW_DEPTH } from '../shapes.ts';

type Slopes = [x: number, y: number];

const TILTED: Slopes = [0.004, 0.007];

/** A wall, and over it a decal in the same plane but on other vertices, so that rounding makes them fight. */
function decal([slopeX, slopeY]: Slopes, style: Style): Paint {
  const inPlane = ([x, y]: number[]): number[] => [x, y, 0.5 + slopeX * (x - 32) + slopeY * (y - 32)];
  return ({ draw }) => {
    draw('TRIANGLE_STRIP', parsePoints('2,2 62,3 3,61 61,62').map(inPlane), {
      color: BLUE,
      depth: 'LESS',
      depthRange: style.depthRange,
    });
    draw('TRIANGLES', parsePoints('9.3,11.2 56.1,19.7 24.6,55.4').map(inPlane), {
      color: YELLOW,
      depth: 'LESS',
      ...style,
    });
  };
}

const DECALS: Record<string, [Slopes, factor: number, units: number]> = {
  'units-on-a-level-wall': [[0, 0], 0, -1],
  'units-on-a-tilted-wall': [TILTED, 0, -8],
  'factor-on-a-level-wall': [[0, 0], -50, 0],
  'slope-in-x': [[0.009, 0], -1, 0],
  'slope-in-y': [[0, -0.009], -1, 0],
  'larger-of-two-slopes': [[-0.008, 0.005], -1.5, 0],
  'both-terms': [TILTED, -0.25, -300],
  'terms-that-oppose': [TILTED, 0.01, -900],
};

export const polygonOffset = group(
  'polygon-offset',
  rows('decal-*', DECALS, ([slopes, ...terms]) => decal(slopes, { polygonOffset: terms })),
  {
    'decal-pushed-behind': decal(TILTED, { polygonOffset: [1, 2], depth: 'GREATER' }),
    'decal-with-a-depth-range': decal(TILTED, { polygonOffset: [-2, -4], depthRange: [0.25, 0.75] }),
    'decal-fights-without-it': (painter) => {
      painter.gl.polygonOffset(-1, -1);
      decal(TILTED, {})(painter);
    },
    'spares-lines-and-points': (painter) =>
      drawEveryKind(painter, { polygonOffset: [9, 5000], depth: 'LESS', fragment: SHOW_DEPTH }),
    'clamped-to-0-and-1': ({ draw }) => {
      draw('TRIANGLES', '2,2,0.01 60,4,0.4 4,56,0.1', { color: RED, depth: 'ALWAYS', polygonOffset: [-20, 0] });
      draw('TRIANGLES', '62,62,0.99 6,60,0.6 60,8,0.9', { color: BLUE, depth: 'LESS', polygonOffset: [20, 0] });
    },
    'both-windings-and-clipped': ({ draw }) =>
      draw('TRIANGLES', '-20,5,0.2 40,3,0.6,2 10,80,0.4 30,20,0.7 50,70,-0.3 90,4,0.5,3', {
        depth: 'LESS',
        polygonOffset: [3, 40],
        flat: true,
      }),
    'outline-over-a-face': ({ draw }) => {
      const face = '6.2,8.1,0.2 57.7,14.3,0.5 28.4,57.2,0.8';
      draw('TRIANGLES', face, { color: BLUE, depth: 'LESS', polygonOffset: [2, 2] });
      draw('LINE_LOOP', face, { color: YELLOW, depth: 'LESS', lineWidth: 2 });
    },
  },
);
