// Blending. Noise is blended over noise, so each case tries thousands of pairs of colours.

import { rgba } from '../../kit/painter.ts';
import { BLEND_EQUATIONS, BLEND_FACTORS, type State } from '../../kit/state.ts';
import { each, group, rows, sized, type Paint } from '../case.ts';
import { drawEveryKind, fillWithNoise, scatter, TRIANGLE } from '../shapes.ts';

const OVER: State = { blend: { color: ['SRC_ALPHA', 'ONE_MINUS_SRC_ALPHA'] } };

function noiseOverNoise(...states: State[]): Paint {
  return (painter) => {
    fillWithNoise(painter, 1);
    const width = painter.gl.drawingBufferWidth / states.length;
    states.forEach((state, band) =>
      fillWithNoise(painter, 2, { blendColor: rgba(0x3ac17e59), scissor: [band * width, 0, width, 60], ...state }),
    );
  };
}

const STATES: Record<string, State> = {
  over: OVER,
  premultiplied: { blend: { color: ['ONE', 'ONE_MINUS_SRC_ALPHA'] } },
  'sum-saturates': { blend: { color: ['ONE', 'ONE'] } },
  'separate-factors': {
    blend: { color: ['DST_COLOR', 'SRC_ALPHA'], alpha: ['ONE_MINUS_DST_ALPHA', 'CONSTANT_COLOR'] },
  },
  'separate-equations': {
    blend: { color: ['SRC_ALPHA', 'ONE', 'FUNC_REVERSE_SUBTRACT'], alpha: ['ONE', 'ONE', 'MAX'] },
  },
  'constant-is-clamped': {
    blend: { color: ['CONSTANT_COLOR', 'ONE_MINUS_CONSTANT_COLOR'] },
    blendColor: [1.7, -0.6, 0.4, 2],
  },
};

export const blending = group(
  'blending',
  // The factor weighs the source on the left and the destination on the right.
  each('factor-*', BLEND_FACTORS, (factor) =>
    noiseOverNoise(
      { blend: { color: [factor, 'ZERO'] } },
      { blend: { color: ['DST_COLOR', factor === 'SRC_ALPHA_SATURATE' ? 'ZERO' : factor] } },
    ),
  ),
  each('equation-*', BLEND_EQUATIONS, (equation) =>
    noiseOverNoise({ blend: { color: ['SRC_ALPHA', 'DST_ALPHA', equation] } }),
  ),
  rows('*', STATES, noiseOverNoise),
  {
    'source-is-clamped': (painter) => {
      fillWithNoise(painter, 1);
      painter.draw('TRIANGLES', TRIANGLE, {
        ...OVER,
        colors: [
          [3, -1, 0.3, 2],
          [-2, 2, 0.6, 0.5],
          [0.4, -1, 4, -1],
        ],
      });
    },
    'lines-and-points': (painter) => drawEveryKind(painter, { ...OVER, fragment: 'color.a = 0.6;' }),
    'no-alpha-channel': {
      attributes: { alpha: false },
      paint: noiseOverNoise({ blend: { color: ['DST_ALPHA', 'ONE_MINUS_DST_ALPHA'] } }, OVER),
    },
    'layers-across-tiles': sized(201, 213, ({ draw }) =>
      draw('TRIANGLES', scatter(13, 150, 201, 213), { ...OVER, flat: true, fragment: 'color.a = 0.2;' }),
    ),
  },
);
