// readPixels. What a case reads is compared, together with the bytes that the call must leave alone.

import { BLUE } from '../../kit/painter.ts';
import type { GL } from '../../kit/program.ts';
import { clear, type Rectangle } from '../../kit/state.ts';
import { group, rows, sized } from '../case.ts';
import { fillWithNoise, TRIANGLE } from '../shapes.ts';

type Packing = Partial<Record<'PACK_ALIGNMENT' | 'PACK_ROW_LENGTH' | 'PACK_SKIP_PIXELS' | 'PACK_SKIP_ROWS', number>>;

/** Reads into an array with room for any packing here. */
function read(gl: GL, [x, y, width, height]: Rectangle, packing: Packing = {}): void {
  for (const [name, value] of Object.entries(packing)) gl.pixelStorei(gl[name as keyof Packing], value);
  gl.readPixels(
    x,
    y,
    width,
    height,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    new Uint8Array((width + 8) * (height + 4) * 4).fill(0xcd),
  );
}

const READS: Record<string, [Rectangle, Packing?]> = {
  'whole-window': [[0, 0, 64, 64]],
  'odd-rectangle': [[13, 7, 21, 30]],
  'last-pixel': [[63, 63, 1, 1]],
  'partly-outside': [[-3, 55, 12, 14]],
  'rows-aligned-to-8': [[5, 9, 7, 6], { PACK_ALIGNMENT: 8 }],
  'row-length-and-skips': [[20, 30, 9, 5], { PACK_ROW_LENGTH: 14, PACK_SKIP_PIXELS: 3, PACK_SKIP_ROWS: 2 }],
};

export const readPixels = group(
  'read-pixels',
  rows('*', READS, ([box, packing]) => (painter) => {
    fillWithNoise(painter, 3);
    read(painter.gl, box, packing);
  }),
  {
    'between-draws': ({ gl, draw }) => {
      read(gl, [16, 16, 16, 16]);
      draw('TRIANGLES', TRIANGLE);
      read(gl, [16, 16, 16, 16]);
      clear(gl, { color: BLUE }, { scissor: [20, 20, 30, 8] });
      read(gl, [16, 16, 16, 16]);
    },
    'across-tiles': sized(201, 133, (painter) => {
      fillWithNoise(painter, 4);
      read(painter.gl, [61, 59, 135, 71]);
    }),
  },
);
