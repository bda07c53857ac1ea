// Occlusion queries. Each answer is read back, and shown as a green or red square.

import { BLUE, GREEN, RED, type Painter, type Style } from '../../kit/painter.ts';
import { QUERY_TARGETS, queryResults, withQuery } from '../../kit/query.ts';
import { clear } from '../../kit/state.ts';
import { each, group, rows } from '../case.ts';
import { TRIANGLE } from '../shapes.ts';

async function show({ gl, rectangle }: Painter, queries: WebGLQuery[], row = 0): Promise<void> {
  const results = await queryResults(gl, queries);
  results.forEach((passed, n) => rectangle([2 + n * 8, 56 - row * 8, 6, 6], { color: passed ? GREEN : RED }));
}

/** Two styles for the same triangle: under the first no sample passes, and under the second some do. */
const CONTRASTS: Record<string, [Style, Style]> = {
  'depth-test': [{ depth: 'GREATER' }, { depth: 'LESS' }],
  'stencil-test': [{ stencil: { test: 'NOTEQUAL' } }, { stencil: { test: 'EQUAL' } }],
  scissor: [{ scissor: [50, 40, 9, 9] }, { scissor: [30, 30, 1, 1] }],
  culling: [{ cull: 'FRONT' }, { cull: 'BACK' }],
  clipping: [{ vertex: 'gl_Position.z = 1.5;' }, { vertex: 'gl_Position.z = 1.5 + position.x;' }],
  discard: [{ fragment: 'if (color.a > 0.5) discard;' }, { fragment: 'if (color.r > 0.5) discard;' }],
  'masks-do-not-matter': [{ count: 0 }, { colorMask: [false, false, false, false], depthMask: false }],
};

export const queries = group(
  'queries',
  rows(
    '*',
    CONTRASTS,
    (styles) => (painter) =>
      show(
        painter,
        styles.map((style) =>
          withQuery(painter.gl, 'ANY_SAMPLES_PASSED', () => painter.draw('TRIANGLES', TRIANGLE, style)),
        ),
      ),
  ),
  each('*', QUERY_TARGETS, (target) => (painter) => {
    const query = withQuery(painter.gl, target, () => {
      painter.draw('POINTS', '30.5,30.5');
      painter.draw('TRIANGLES', TRIANGLE, { depth: 'NEVER' });
    });
    return show(painter, [query]);
  }),
  {
    'between-samples': (painter) => {
      const slivers = ['2,20.6 62,20.6 30,21.4', '2,30.6 62,30.6 30,31.6'];
      return show(
        painter,
        slivers.map((sliver) => withQuery(painter.gl, 'ANY_SAMPLES_PASSED', () => painter.draw('TRIANGLES', sliver))),
      );
    },
    'clears-and-outside-draws-do-not-count': (painter) => {
      painter.draw('TRIANGLES', TRIANGLE);
      const query = withQuery(painter.gl, 'ANY_SAMPLES_PASSED', () =>
        clear(painter.gl, { color: BLUE }, { scissor: [8, 8, 30, 30] }),
      );
      painter.draw('POINTS', '50,40', { size: 9 });
      return show(painter, [query]);
    },
    'used-again': async (painter) => {
      const query = painter.gl.createQuery();
      for (const [row, depth] of (['LESS', 'NEVER'] as const).entries()) {
        withQuery(painter.gl, 'ANY_SAMPLES_PASSED', () => painter.draw('TRIANGLES', TRIANGLE, { depth }), query);
        await show(painter, [query], row);
      }
    },
  },
);
