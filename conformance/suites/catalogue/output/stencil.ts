// The stencil test and its operations.

import { BLUE, GREEN, RED, YELLOW, type Painter } from '../../kit/painter.ts';
import { clear, COMPARISONS, STENCIL_OPS, type State } from '../../kit/state.ts';
import { each, group, rows, sized, type Paint } from '../case.ts';
import { CROSSING, drawEveryKind, FIGURE, scatter, TRIANGLE } from '../shapes.ts';

/** Both ends of the range, where operations clamp or wrap, and the neighbours of the usual reference. */
const COLUMNS = [0, 1, 0x59, 0x5a, 0x5b, 0xa5, 254, 255];
const REFERENCE = 0x5a;

/** Paints the stencil buffer's low bits into the top rows, so that the picture shows them too. */
function reveal({ fill }: Painter): void {
  [RED, GREEN, BLUE].forEach((color, bit) =>
    fill({ color, scissor: [0, 52 + 4 * bit, 64, 4], stencil: { test: 'EQUAL', reference: 255, mask: 1 << bit } }),
  );
}

/** Draws over columns of known stencil values. The depth test fails in the bottom rows. */
function overColumns(state: State): Paint {
  return (painter) => {
    COLUMNS.forEach((value, column) => clear(painter.gl, { stencil: value }, { scissor: [column * 8, 0, 8, 64] }));
    clear(painter.gl, { depth: 0 }, { scissor: [0, 0, 64, 20] });
    painter.rectangle([1, 6, 62, 58], { color: YELLOW, depth: 'LESS', ...state });
    reveal(painter);
  };
}

const STATES: Record<string, State> = {
  'operation-for-each-outcome': {
    stencil: { test: 'LEQUAL', reference: REFERENCE, fail: 'INVERT', depthFail: 'DECR_WRAP', pass: 'INCR' },
  },
  'replace-on-failure': { stencil: { test: 'GREATER', reference: REFERENCE, fail: 'REPLACE', depthFail: 'ZERO' } },
  'value-mask': { stencil: { test: 'EQUAL', reference: 0xf1, mask: 0x03, pass: 'REPLACE' } },
  'write-mask': { stencil: { pass: 'INVERT', depthFail: 'INCR_WRAP' }, stencilMask: 0x35 },
  'reference-clamped-above': { stencil: { test: 'EQUAL', reference: 0x101, fail: 'REPLACE' } },
  'reference-clamped-below': { stencil: { test: 'EQUAL', reference: -2, fail: 'REPLACE' } },
  'no-depth-test-counts-as-a-pass': { depth: undefined, stencil: { depthFail: 'ZERO', pass: 'INVERT' } },
};

export const stencil = group(
  'stencil',
  each('function-*', COMPARISONS, (test) => overColumns({ stencil: { test, reference: REFERENCE } })),
  each('operation-*', STENCIL_OPS, (pass) => overColumns({ stencil: { pass, reference: REFERENCE } })),
  rows('*', STATES, overColumns),
  {
    'two-sided-winding-number': ({ draw, fill }) => {
      draw('TRIANGLE_FAN', scatter(4, 11), {
        color: BLUE,
        stencil: { pass: 'INCR_WRAP', back: { pass: 'DECR_WRAP' } },
      });
      fill({ stencil: { test: 'NOTEQUAL' } });
    },
    'two-sided-functions': ({ draw }) =>
      draw('TRIANGLE_STRIP', FIGURE, {
        frontFace: 'CW',
        stencil: { reference: 7, pass: 'INCR', back: { test: 'NEVER', fail: 'REPLACE' } },
      }),
    'lines-and-points-use-the-front': (painter) =>
      drawEveryKind(painter, { stencil: { pass: 'INCR', back: { test: 'NEVER', fail: 'INVERT' } } }),
    'discard-writes-nothing': ({ draw, fill }) => {
      draw('TRIANGLES', TRIANGLE, {
        stencil: { test: 'NEVER', fail: 'INCR' },
        fragment: 'if (fract(gl_FragCoord.y / 9.0) < 0.4) discard;',
      });
      fill({ stencil: { test: 'EQUAL', reference: 1 } });
    },
    'depth-failure-by-frag-depth': ({ draw, fill }) => {
      draw('TRIANGLES', CROSSING, { depth: 'LESS' });
      fill({ color: YELLOW, depth: 'LESS', stencil: { depthFail: 'INVERT' }, fragment: 'gl_FragDepth = vUv.y;' }, 0);
    },
    'overdraw-across-tiles': sized(205, 140, ({ draw }) =>
      draw('TRIANGLES', scatter(12, 90, 205, 140), {
        flat: true,
        stencil: { test: 'GREATER', reference: 3, pass: 'INCR' },
      }),
    ),
  },
);
