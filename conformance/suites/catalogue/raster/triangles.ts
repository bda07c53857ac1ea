// Which samples a triangle covers: the fill rule, subpixel snapping, shared edges, slivers and tile borders.

import { corners } from '../../kit/painter.ts';
import { Random, times } from '../../kit/random.ts';
import { each, group, rows, sized, type Paint } from '../case.ts';
import { cells, COUNT_HITS, gridMesh, ring, scatter, SEE_THROUGH, TRIANGLE } from '../shapes.ts';

const SUBPIXEL = 1 / 256;

/** Triangles whose edges run through pixel centres. */
const ON_SAMPLES = {
  'left-and-bottom': '8.5,8.5 56.5,8.5 8.5,56.5',
  'right-and-top': '56.5,56.5 8.5,56.5 56.5,8.5',
  'left-and-top-clockwise': '8.5,8.5 8.5,56.5 56.5,56.5',
  'right-and-bottom-clockwise': '8.5,8.5 56.5,56.5 56.5,8.5',
  'slopes-of-thirds': '4.5,4.5 58.5,22.5 22.5,58.5',
};

/** Squares whose sides lie `step` times -4 to 3 from the pixel centres, in x by column and in y by row. */
function nudgedSquares(step: number): Paint {
  const squares = cells(8, 8, (x, y, column, row) => {
    const [a, b, c, d] = corners([x - 2.5 + (column - 4) * step, y - 2.5 + (row - 4) * step, 4, 4]);
    return [a, b, c, c, b, d];
  });
  return ({ draw }) => draw('TRIANGLES', squares, SEE_THROUGH);
}

/** A mesh whose nodes are moved at random by whole multiples of `step`. */
function jitteredMesh(across: number, step: number): Paint {
  return ({ gl, draw }) => {
    const random = new Random(across);
    const place = (node: number, extent: number): number =>
      Math.round((3 + ((node + random.between(-0.24, 0.24)) * (extent - 6)) / across) / step) * step;
    const [nodes, indices] = gridMesh(across, (column, row) => [
      place(column, gl.drawingBufferWidth),
      place(row, gl.drawingBufferHeight),
    ]);
    draw('TRIANGLES', nodes, { ...COUNT_HITS, indices });
  };
}

function fan(x: number, y: number): Paint {
  const rim = ring(x, y, 27, 9);
  return ({ draw }) => {
    draw('TRIANGLE_FAN', [[x, y], ...rim, rim[0]], COUNT_HITS);
    draw('TRIANGLE_FAN', [[x, y], ...rim, rim[0]], SEE_THROUGH);
  };
}

export const triangles = group(
  'triangles',
  { one: ({ draw }) => draw('TRIANGLES', TRIANGLE) },
  rows(
    'edges-on-samples-*',
    ON_SAMPLES,
    (points) =>
      ({ draw }) =>
        draw('TRIANGLES', points, SEE_THROUGH),
  ),
  {
    'vertices-on-samples': ({ draw }) => {
      const spokes = ring(0, 0, 3, 2);
      const wedges = cells(8, 8, (x, y, column, row) =>
        [[0, 0], spokes[column], spokes[(column + row) % 8]].map(([dx, dy]) => [x + 0.5 + dx, y + 0.5 + dy]),
      );
      draw('TRIANGLES', wedges, SEE_THROUGH);
    },
    'snap-by-subpixels': nudgedSquares(SUBPIXEL),
    'snap-ties-to-even': nudgedSquares(SUBPIXEL / 2),
    'snap-below-a-subpixel': nudgedSquares(SUBPIXEL / 5),
    'shared-edges-fan-on-a-sample': fan(31.5, 32.5),
    'shared-edges-fan-between-samples': fan(32, 31),
    'shared-edges-mesh-on-half-pixels': jitteredMesh(9, 0.5),
    'shared-edges-mesh-on-subpixel-ties': jitteredMesh(12, SUBPIXEL / 2),
    'shared-edges-mesh-finer-than-pixels': sized(32, 32, jitteredMesh(40, SUBPIXEL / 16)),
    'shared-edges-mesh-across-tiles': sized(259, 203, jitteredMesh(11, SUBPIXEL / 16)),
    'slivers-along-the-axes': ({ draw }) => {
      const level = times(12, (n) => [
        [2, 3.5 + 5 * n],
        [62, 3.5 + 5 * n - n / 64],
        [62, 3.5 + 5 * n + (n % 3) / 32],
      ]).flat();
      draw('TRIANGLES', [...level, ...level.map(([x, y]) => [y, x])], SEE_THROUGH);
    },
    'slivers-in-every-direction': ({ draw }) =>
      draw(
        'TRIANGLES',
        ring(32, 32, 30, 10).flatMap(([x, y]) => [
          [32.1, 31.8],
          [x, y],
          [x + 0.4, y + 0.3],
        ]),
        SEE_THROUGH,
      ),
    'smaller-than-a-pixel': ({ draw }) => {
      const random = new Random(3);
      const near = (centre: number): number => centre + 0.5 + random.between(-0.6, 0.6);
      draw(
        'TRIANGLES',
        cells(32, 2, (x, y) => times(3, () => [near(x - 1), near(y - 1)])),
        { flat: true },
      );
    },
    'no-area': ({ draw }) =>
      draw(
        'TRIANGLES',
        `4.5,4.5 30.5,30.5 60.5,60.5 8.5,50.5 8.5,50.5 8.5,50.5 4.5,20.5 60.5,20.5 30.5,20.501 ${TRIANGLE}`,
        SEE_THROUGH,
      ),
    'edges-on-tile-borders': sized(256, 256, ({ draw }) =>
      draw(
        'TRIANGLES',
        '64,64 192,64 64,192 192,192 64,192 192,64 63.5,0 128.5,63.5 0,63.5 191.5,127.5 256,256 127.5,191.5',
        SEE_THROUGH,
      ),
    ),
    'long-and-thin-across-tiles': sized(2048, 16, ({ draw }) =>
      draw('TRIANGLES', '0.5,0.5 2047.5,1.5 2047.5,7.5 2047.3,15.1 0.2,14.4 1.7,6.6', SEE_THROUGH),
    ),
    'submission-order-across-tiles': sized(210, 270, ({ draw }) =>
      draw('TRIANGLES', scatter(5, 240, 210, 270), { flat: true }),
    ),
  },
  each('window-*', ['1x1', '3x5', '65x63'], (name) => {
    const [width, height] = name.split('x').map(Number);
    return sized(width, height, ({ draw }) => draw('TRIANGLES', '-1,-1 1,-0.6 0.2,1', { clip: true }));
  }),
);
