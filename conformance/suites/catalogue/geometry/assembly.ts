// Primitive assembly: the seven modes, strip winding, the provoking vertex, restart and unfinished primitives.

import { INDEX_TYPES, MODES, RESTART, type Mode } from '../../kit/draw-call.ts';
import { parsePoints, type Style } from '../../kit/painter.ts';
import { times } from '../../kit/random.ts';
import { each, group, type Paint } from '../case.ts';
import { cells, COUNT_HITS, FIGURE, SEE_THROUGH, SHOW_FACING } from '../shapes.ts';

const BOLD: Style = { ...SEE_THROUGH, size: 5, lineWidth: 2 };

/** Two rows of six vertices, each in the order of a strip. */
const LADDERS = times(12, (n) => [5.2 + (n % 6) * 10.6, (n < 6 ? 27.3 : 59.3) - (n % 2) * 22]);

function indexed(mode: Mode, indices: number[], style: Style = {}): Paint {
  return ({ draw }) => draw(mode, LADDERS, { ...BOLD, indices, ...style });
}

/** The figure's first 0 to 8 vertices, each count in a cell of its own. */
function everyCount(mode: Mode): Paint {
  const figures = cells(3, 21, (x, y) => [
    parsePoints(FIGURE).map(([dx, dy]) => [x - 10 + dx / 3.1, y - 10 + dy / 3.1]),
  ]);
  return ({ draw }) => figures.forEach((figure, count) => draw(mode, figure, { ...SEE_THROUGH, size: 2, count }));
}

/** A vertex for every index up to `last`, of which only the last three make a triangle with any area. */
function endingAt(last: number, indexType: Style['indexType']): Paint {
  return ({ draw }) => {
    const vertices = [...times(last - 2, () => [0, 0]), ...parsePoints('6,6 58,12 30,57')];
    draw('TRIANGLES', vertices, { indices: [last - 2, last - 1, last], indexType, color: COUNT_HITS.color });
  };
}

export const assembly = group(
  'assembly',
  each(
    'provoking-vertex-*',
    MODES,
    (mode) =>
      ({ draw }) =>
        draw(mode, FIGURE, BOLD),
  ),
  each('unfinished-*', MODES.slice(1), everyCount),
  each('restart-*', MODES, (mode) => indexed(mode, [0, 1, 2, 3, 4, RESTART, 6, 7, 8, 9, 10, 11, RESTART, 5])),
  each('restart-mid-strip-*', INDEX_TYPES, (indexType) =>
    indexed('TRIANGLE_STRIP', [0, 1, 2, 3, 4, RESTART, 6, 7, 8, 9, 10, 11], { indexType, fragment: SHOW_FACING }),
  ),
  {
    'restart-first-last-and-twice': indexed('TRIANGLE_STRIP', [
      RESTART,
      0,
      1,
      2,
      3,
      RESTART,
      RESTART,
      7,
      8,
      9,
      10,
      RESTART,
    ]),
    'restart-after-too-few': indexed('TRIANGLE_FAN', [0, RESTART, 1, 2, RESTART, 3, 4, 5, RESTART, 6, 7, 9, 8]),
    'restart-closes-short-loops': indexed('LINE_LOOP', [0, RESTART, 1, 2, RESTART, 3, 4, 5, RESTART, 6, 7, 9, 8]),
    'restart-in-each-instance': indexed('TRIANGLE_STRIP', [0, 1, 2, RESTART, 7, 8, 9, 10], {
      instances: 3,
      vertex: 'gl_Position.x += 0.25 * float(gl_InstanceID);',
    }),
    'index-254-is-a-vertex': endingAt(254, 'UNSIGNED_BYTE'),
    'index-255-is-a-vertex-in-16-bits': endingAt(255, 'UNSIGNED_SHORT'),
    'index-65535-is-a-vertex-in-32-bits': endingAt(65535, 'UNSIGNED_INT'),
    'strip-keeps-its-winding': ({ draw }) => draw('TRIANGLE_STRIP', LADDERS, { count: 6, fragment: SHOW_FACING }),
    'strip-winding-counts-from-first': ({ draw }) =>
      draw('TRIANGLE_STRIP', LADDERS, { first: 7, fragment: SHOW_FACING }),
    'strip-folds-over': ({ draw }) => draw('TRIANGLE_STRIP', FIGURE, { ...BOLD, fragment: SHOW_FACING }),
    'strips-joined-by-degenerate-triangles': indexed('TRIANGLE_STRIP', [0, 1, 2, 3, 4, 4, 6, 6, 6, 7, 8, 9, 10, 11], {
      cull: 'BACK',
    }),
    'long-strip': ({ draw }) =>
      draw(
        'TRIANGLE_STRIP',
        times(5001, (n) => [2 + n * 0.012, n % 2 === 0 ? 60 : 4]),
        { ...SEE_THROUGH, cull: 'BACK' },
      ),
    'long-fan': ({ draw }) =>
      draw('TRIANGLE_FAN', [[4, 4], ...times(5000, (n) => [62 - n * 0.011, 6 + n * 0.011])], SEE_THROUGH),
    'long-loop': ({ draw }) =>
      draw(
        'LINE_LOOP',
        times(5000, (n) => [4.2 + n * 0.011, 6.3 + n * n * 2e-6]),
        SEE_THROUGH,
      ),
  },
);
