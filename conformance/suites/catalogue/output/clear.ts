// Clears, and which state they heed.

import { BLUE, GREEN, YELLOW } from '../../kit/painter.ts';
import { clear, type ClearValues, type State } from '../../kit/state.ts';
import { group, rows, sized } from '../case.ts';
import { cells, CROSSING, scatter } from '../shapes.ts';

const ALL: ClearValues = { color: BLUE, depth: 0.4, stencil: 0xa6 };

const CLEARS: Record<string, [ClearValues, State?]> = {
  'colour-only': [{ color: BLUE }],
  'depth-only': [{ depth: 0.3 }],
  'stencil-only': [{ stencil: 2 }],
  'values-out-of-range': [{ color: [-1, 0.4, 7, 2], depth: 3, stencil: 0x1f2 }],
  scissored: [ALL, { scissor: [11, 17, 37, 29] }],
  'colour-mask': [ALL, { colorMask: [true, false, true, false] }],
  'depth-and-stencil-masks': [ALL, { depthMask: false, stencilMask: 0x3c }],
  'ignores-other-state': [
    ALL,
    { viewport: [8, 8, 9, 9], depth: 'NEVER', stencil: { test: 'NEVER' }, blend: { color: ['ZERO', 'ONE'] } },
  ],
};

export const clears = group(
  'clear',
  rows('*', CLEARS, ([values, state]) => ({ gl, draw, rectangle }) => {
    draw('TRIANGLES', CROSSING, { depth: 'LESS', stencil: { pass: 'REPLACE', reference: 0x51 } });
    clear(gl, values, state);
    rectangle([2, 22, 60, 8], { color: YELLOW, depth: 'LESS' }, 0.35);
    rectangle([2, 36, 60, 8], { color: GREEN, stencil: { test: 'EQUAL', reference: 2, mask: 2 } });
  }),
  {
    'rounding-to-8-bits': ({ gl }) =>
      cells(8, 8, (x, y) => [[x - 4, y - 4]]).forEach(([x, y], n) =>
        clear(
          gl,
          { color: [(n * 4 + 0.45) / 255, (n * 4 + 0.55) / 255, n / 67, 1], depth: n / 67 },
          { scissor: [x, y, 8, 8] },
        ),
      ),
    'across-tiles': sized(203, 197, ({ gl, draw }) => {
      draw('TRIANGLES', scatter(14, 15, 203, 197), { depth: 'LESS' });
      clear(gl, ALL, { scissor: [31, 63, 162, 66] });
      draw('TRIANGLES', scatter(15, 9, 203, 197), { depth: 'LESS' });
    }),
  },
);
