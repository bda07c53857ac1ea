// The colour mask.

import { YELLOW } from '../../kit/painter.ts';
import type { State } from '../../kit/state.ts';
import { each, group } from '../case.ts';
import { CROSSING, fillWithNoise, TRIANGLE } from '../shapes.ts';

function only(channels: string): State {
  return {
    colorMask: [channels.includes('r'), channels.includes('g'), channels.includes('b'), channels.includes('a')],
  };
}

export const mask = group(
  'mask',
  each('only-*', ['r', 'g', 'b', 'a', 'rgb'], (channels) => (painter) => {
    fillWithNoise(painter, 1);
    painter.draw('TRIANGLES', TRIANGLE, { ...only(channels), fragment: 'color.a = 0.8;' });
  }),
  {
    'with-blending': (painter) => {
      fillWithNoise(painter, 1);
      fillWithNoise(painter, 2, { ...only('ga'), blend: { color: ['DST_ALPHA', 'SRC_COLOR'] } });
    },
    'none-still-writes-depth-and-stencil': ({ draw, fill }) => {
      draw('TRIANGLES', CROSSING, { ...only(''), depth: 'LESS', stencil: { pass: 'INCR' } });
      fill({ color: YELLOW, depth: 'LESS', stencil: { test: 'NOTEQUAL' } }, 0.35);
    },
  },
);
