// Clipping against the six planes of the clip volume. Vertices here are clip coordinates.

import type { Mode } from '../../kit/draw-call.ts';
import { parsePoints, type Points, type Style } from '../../kit/painter.ts';
import { Random, times } from '../../kit/random.ts';
import { group, rows, sized, type Paint } from '../case.ts';
import { COUNT_HITS, gridMesh, ring, SEE_THROUGH, SHOW_FACING } from '../shapes.ts';

/** The viewport leaves a margin, where whatever escapes the clipper shows. */
function clipped(mode: Mode, vertices: Points, style: Style = {}): Paint {
  return ({ draw }) => draw(mode, vertices, { clip: true, viewport: [8, 8, 48, 48], depth: 'ALWAYS', ...style });
}

/** Each moves a vertex that is beyond the right plane to beyond another. */
const PLANES: Record<string, (vertex: number[]) => number[]> = {
  right: ([out, a, b]) => [out, a, b],
  left: ([out, a, b]) => [-out, a, b],
  top: ([out, a, b]) => [a, out, b],
  bottom: ([out, a, b]) => [a, -out, b],
  far: ([out, a, b]) => [a, b, out],
  near: ([out, a, b]) => [a, b, -out],
};

/** With one vertex outside, with two, and with all three. */
const TRIANGLES_OUT = parsePoints(`-0.7,-0.9,-0.8 1.9,-0.8,0.7 -0.2,-0.1,-0.3  -0.3,0.6,-0.8 1.6,0.1,0.8 2.3,0.95,0.6
  1.1,-0.9,0.2 1.3,0.9,0.3 1.2,0,0.9`);
/** Leaving, entering, and wholly outside. */
const LINES_OUT = parsePoints('-0.6,-0.8,-0.7 1.7,-0.2,0.8  2.1,0.9,0.6 -0.4,0.2,-0.8  1.1,-0.9,0 1.2,0.9,0.3');

const TRIANGLES = {
  'all-six-planes': '-1.9,-1.3,-1.7 2.2,-0.4,0.2 -0.3,2.1,1.9',
  'round-a-corner': '0.2,0.3,0 1.8,0.6,0 0.5,1.7,0  -0.6,-1.7,0 -1.7,-0.6,0 -1.8,-1.8,0',
  'round-the-whole-volume': '-5,-4,-0.5 6,-3,0.2 0.3,7,0.6',
  'vertices-on-the-planes': '-1,-1,-1 1,-0.5,0 0.25,1,1',
  'lying-in-the-near-and-far-planes': '-0.9,-0.9,-1 0.7,-0.8,-1 -0.8,0.6,-1  0.9,0.9,1 -0.6,0.8,1 0.8,-0.5,1',
  'barely-outside': '-1.000001,-0.8,0 1.000001,-0.6,0 0.1,0.9,1.000001',
  'far-outside': '-0.7,-0.6,0 9000,700,0.5 -300,8000,-0.5',
  'one-vertex-behind-the-eye': '-0.8,-0.7,0.5,1 1.5,-1.2,1.4,2 0.1,1.9,-1.5,-0.4',
  'two-vertices-behind-the-eye': '0.1,0.9,2.2,3 -2,-0.8,-1.6,-0.5 2.4,-0.6,-2,-0.9',
  'all-behind-the-eye': '0.8,0.8,0,-1 -0.8,0.7,0,-1 0,-0.9,0,-1  -0.3,-0.3,0,1 0.3,-0.2,0,1 0,0.4,0,1',
  'one-vertex-at-w-zero': '-0.7,-0.8,0,1 0.6,-0.6,0.2,1 0.2,1,0.1,0',
  'two-vertices-at-w-zero': '-0.3,-0.6,0,1 1,0.3,0.2,0 -0.4,1,-0.1,0',
  'tiny-and-huge-w': '-8e-5,-7e-5,0,1e-4 14000,-3000,2000,1e4 0.1,0.8,-0.3,1',
};

const BEHIND = TRIANGLES['one-vertex-behind-the-eye'];

function soup(seed: number, count: number): number[][] {
  const random = new Random(seed);
  return times(count, () => [...times(3, () => random.between(-2, 2)), random.between(-0.5, 2.5)]);
}

/** A floor that runs from behind the eye to beyond the far plane. */
const [FLOOR, FLOOR_INDICES] = gridMesh(7, (column, row) => {
  const distance = row * 1.3 - 2.1;
  return [column * 1.7 - 6.1, distance * 0.6 - 1.3, distance * 1.2 - 1.1, distance];
});

export const clipping = group(
  'clipping',
  rows('triangles-*', PLANES, (move) => clipped('TRIANGLES', TRIANGLES_OUT.map(move))),
  rows('lines-*', PLANES, (move) => clipped('LINES', LINES_OUT.map(move))),
  rows('*', TRIANGLES, (vertices) => clipped('TRIANGLES', vertices)),
  {
    'provoking-vertex-clipped-away': clipped('TRIANGLE_STRIP', '-0.8,-0.7 0.5,-0.8 -0.2,2.4 2.5,0.6', { flat: true }),
    'provoking-vertex-of-a-line': clipped('LINE_LOOP', '-0.5,-0.4 1.9,0.1 0.2,0.6 -1.7,1.4', { flat: true }),
    'winding-behind-the-eye': clipped('TRIANGLES', BEHIND, {
      indices: [0, 1, 2, 1, 0, 2],
      cull: 'FRONT',
      fragment: SHOW_FACING,
    }),
    'shared-edges-hit-once': clipped('TRIANGLES', FLOOR, { ...COUNT_HITS, indices: FLOOR_INDICES }),
    'lines-behind-the-eye': clipped(
      'LINES',
      '-0.6,-0.5,0.3,1 0.9,0.4,-2,-1  -0.4,0.9,-1.5,-0.4 0.5,0.3,0.5,1.5  0.1,-0.7,0,1 1,0.2,0,0',
    ),
    'lines-through-two-planes': clipped('LINES', '-2,-0.7 2.2,0.4  0.3,-3 -0.4,1.9  -1.4,0.2 0.1,1.5  0.7,1.6 1.6,0.7'),
    'wide-lines': clipped(
      'LINES',
      ring(0, 0.03, 1.6, 3).flatMap((end) => [[end[0] / 4, end[1] / 4], end]),
      { lineWidth: 4, flat: true },
    ),
    'points-by-their-centres': clipped('POINTS', [...ring(0, 0, 0.97, 2), ...ring(0, 0, 1.03, 3)], { size: 9 }),
    'points-by-depth-and-w': clipped(
      'POINTS',
      '-0.7,0.5,-1.01,1 -0.25,0.5,-1,1 0.25,0.5,1,1 0.7,0.5,1.01,1 0.7,0.5,0,-1 0.1,0.1,0,0 1,-1,1.9,2',
      { size: 7 },
    ),
    'random-triangles': clipped('TRIANGLES', soup(1, 45), { depth: 'LESS' }),
    'random-lines': clipped('LINES', soup(2, 120)),
    'random-across-tiles': sized(
      240,
      210,
      clipped('TRIANGLES', soup(3, 30), { ...SEE_THROUGH, viewport: [9, 7, 221, 190] }),
    ),
  },
);
