// The five draw calls, with their index types, offsets and instances.

import { INDEX_TYPES, METHODS, MODES } from '../../kit/draw-call.ts';
import { paletteColor, type Style } from '../../kit/painter.ts';
import { times } from '../../kit/random.ts';
import { each, group } from '../case.ts';
import { cells, FIGURE, scatter, SEE_THROUGH, TRIANGLE } from '../shapes.ts';

/** Shrinks the figure and gives each instance a cell and a shade of its own. */
const BY_INSTANCE: Style = {
  vertex: `gl_Position.xy = position.xy * 0.45 + vec2(gl_InstanceID % 2, gl_InstanceID / 2) - 0.5;
    color.b = float(gl_InstanceID) / 3.0;`,
  size: 3,
};

const INDICES = [8, 8, 0, 1, 2, 0, 3, 5, 4, 5, 3, 0, 6, 7, 1, 4];
const INDEXED_METHODS = METHODS.filter((method) => method.includes('Elements'));

export const drawCalls = group(
  'draw-calls',
  { 'arrays-first-and-count': ({ draw }) => draw('TRIANGLES', FIGURE, { first: 2, count: 6 }) },
  ...INDEXED_METHODS.map((method) =>
    each(
      `${method
        .slice(4)
        .replace(/\B[A-Z]/g, '-$&')
        .toLowerCase()}-*`,
      INDEX_TYPES,
      (indexType) =>
        ({ draw }) =>
          draw('TRIANGLES', FIGURE, {
            ...BY_INSTANCE,
            method,
            indexType,
            indices: INDICES,
            first: 2,
            count: 12,
            instances: 3,
          }),
    ),
  ),
  // A strip, loop or fan starts afresh in each instance.
  each(
    'arrays-instanced-*',
    MODES,
    (mode) =>
      ({ draw }) =>
        draw(mode, FIGURE, { ...BY_INSTANCE, first: 1, count: 7, instances: 4 }),
  ),
  {
    'nothing-to-draw': ({ draw }) => {
      draw('TRIANGLES', FIGURE, { count: 3 });
      for (const method of METHODS) draw('TRIANGLES', TRIANGLE, { method, indices: [0, 1, 2], count: 0 });
      draw('TRIANGLES', TRIANGLE, { instances: 0 });
      draw('TRIANGLES', TRIANGLE, { instances: 0, indices: [0, 1, 2] });
    },
    'instances-in-order': ({ draw }) =>
      draw('TRIANGLES', '2,2 30,6 8,34 34,30 8,34 30,6', {
        instances: 7,
        vertex: 'gl_Position.xy += 0.14 * float(gl_InstanceID); color.r = float(gl_InstanceID) / 7.0;',
      }),
    'thousand-instances': ({ draw }) =>
      draw('POINTS', '1,1', {
        instances: 1000,
        vertex:
          'ivec2 at = ivec2(gl_InstanceID % 32, gl_InstanceID / 32); gl_Position.xy += vec2(at) / 16.0; color.rg = vec2(at) / 31.0;',
        size: 2,
      }),
    'scattered-indices': ({ draw }) =>
      draw('TRIANGLES', scatter(1, 3000), {
        indices: times(60, (n) => (n * n * 1021) % 2999),
        ...SEE_THROUGH,
        depth: 'LESS',
      }),
    'many-small-draws': ({ draw }) =>
      cells(6, 10.5, (x, y) => [
        [
          [x - 5, y - 5],
          [x + 8, y - 3],
          [x, y + 8],
        ],
      ]).forEach((triangle, n) => draw('TRIANGLES', triangle, { color: paletteColor(n) })),
    'indices-rewritten-between-draws': ({ gl, draw }) => {
      draw('TRIANGLES', FIGURE, { indices: [0, 1, 2], flat: true });
      gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 2, new Uint16Array([5, 6]));
      gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 0);
    },
  },
);
