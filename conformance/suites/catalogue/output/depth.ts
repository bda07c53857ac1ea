// The depth test, the depth mask and gl_FragDepth.

import { BLUE, GREEN, paletteColor, RED, YELLOW } from '../../kit/painter.ts';
import { clear, COMPARISONS } from '../../kit/state.ts';
import { each, group, rows, sized } from '../case.ts';
import { CROSSING, drawEveryKind, scatter, TRIANGLE } from '../shapes.ts';

const FRAG_DEPTHS = {
  'replaces-depth': 'gl_FragDepth = 0.2 + length(vUv - 0.5);',
  'is-clamped': 'gl_FragDepth = vUv.x * 3.0 - 1.0;',
  'in-both-branches': 'if (vUv.x > vUv.y) gl_FragDepth = 0.125; else gl_FragDepth = gl_FragCoord.z;',
  'with-discard': 'gl_FragDepth = vUv.y; if (fract(vUv.x * 4.0) < 0.4) discard;',
};

export const depth = group(
  'depth',
  // Three bars: nearer than, level with and farther than what is stored.
  each('function-*', COMPARISONS, (test) => ({ rectangle }) => {
    rectangle([4, 16, 56, 32], { color: BLUE, depth: 'ALWAYS' }, 0.5);
    [0.25, 0.5, 0.75].forEach((z, bar) => rectangle([8 + bar * 18, 6, 12, 52], { color: YELLOW, depth: test }, z));
  }),
  rows('frag-depth-*', FRAG_DEPTHS, (fragment) => ({ draw, fill }) => {
    draw('TRIANGLES', CROSSING, { depth: 'LESS', flat: true });
    fill({ depth: 'LEQUAL', color: YELLOW, fragment }, 0.7);
  }),
  {
    'crossing-triangles': ({ draw }) => draw('TRIANGLES', CROSSING, { depth: 'LESS' }),
    'lines-and-points': (painter) => {
      painter.fill({ depth: 'LESS', color: BLUE }, 0.45);
      drawEveryKind(painter, { depth: 'LESS' });
    },
    'mask-off': ({ draw, fill }) => {
      draw('TRIANGLES', CROSSING, { depth: 'LESS', count: 3 });
      draw('TRIANGLES', CROSSING, { depth: 'LESS', first: 3, depthMask: false });
      fill({ depth: 'LESS', color: YELLOW, scissor: [0, 24, 64, 12] }, 0.6);
    },
    'no-test-no-write': ({ draw, rectangle }) => {
      draw('TRIANGLES', CROSSING);
      rectangle([8, 20, 48, 20], { depth: 'LESS', color: YELLOW }, 0.95);
    },
    'discard-writes-nothing': ({ draw, fill }) => {
      draw('TRIANGLES', TRIANGLE, { depth: 'LESS', fragment: 'if (fract(gl_FragCoord.x / 9.0) < 0.4) discard;' });
      fill({ depth: 'LESS', color: BLUE }, 0.8);
    },
    'second-pass-is-equal': ({ draw }) => {
      draw('TRIANGLES', scatter(3, 24), { depth: 'LESS', color: RED });
      draw('TRIANGLES', scatter(3, 24), { depth: 'EQUAL' });
    },
    'steps-of-24-bits': ({ gl, rectangle }) => {
      clear(gl, { depth: 0.25 });
      for (let bar = 0; bar < 8; bar++) {
        rectangle([bar * 8, 8, 7, 48], { depth: 'LESS', color: paletteColor(bar) }, 0.25 + (bar - 5) / 0x2000000);
      }
    },
    'no-depth-buffer': {
      attributes: { depth: false, stencil: false },
      paint: ({ draw }) => draw('TRIANGLES', CROSSING, { depth: 'NEVER', color: GREEN }),
    },
    'across-tiles': sized(233, 217, ({ draw }) =>
      draw('TRIANGLES', scatter(11, 120, 233, 217), { depth: 'LESS', flat: true }),
    ),
  },
);
