// The primitive modes, and how each is rewritten as a list of separate primitives (OpenGL ES 3.0, section 2.7.1).
import { splitAtRestarts } from '../buffers/indices.ts';

interface ModeDescription {
  glMode: GLenum;
  /** The list mode that draws the same primitives. */
  list: 'points' | 'lines' | 'triangles';
  primitives(vertices: number): number;
  /** The vertices of a primitive, in its winding and with its provoking vertex last. */
  corners(primitive: number, vertices: number): number[];
}

export const MODES = {
  points: { glMode: 0, list: 'points', primitives: (n) => n, corners: (i) => [i] },
  lines: { glMode: 1, list: 'lines', primitives: (n) => Math.floor(n / 2), corners: (i) => [2 * i, 2 * i + 1] },
  'line-loop': { glMode: 2, list: 'lines', primitives: (n) => (n < 2 ? 0 : n), corners: (i, n) => [i, (i + 1) % n] },
  'line-strip': { glMode: 3, list: 'lines', primitives: (n) => n - 1, corners: (i) => [i, i + 1] },
  triangles: {
    glMode: 4,
    list: 'triangles',
    primitives: (n) => Math.floor(n / 3),
    corners: (i) => [3 * i, 3 * i + 1, 3 * i + 2],
  },
  'triangle-strip': {
    glMode: 5,
    list: 'triangles',
    primitives: (n) => n - 2,
    corners: (i) => (i % 2 === 0 ? [i, i + 1, i + 2] : [i + 1, i, i + 2]),
  },
  'triangle-fan': { glMode: 6, list: 'triangles', primitives: (n) => n - 2, corners: (i) => [0, i + 1, i + 2] },
} satisfies Record<string, ModeDescription>;

export type Mode = keyof typeof MODES;

/** The same primitives in the mode's list form, which needs no restarts. */
export function toList(mode: Mode, indices: Uint32Array): Uint32Array {
  const { primitives, corners }: ModeDescription = MODES[mode];
  const list: number[] = [];
  for (const run of splitAtRestarts(indices)) {
    for (let primitive = 0; primitive < primitives(run.length); primitive++) {
      for (const corner of corners(primitive, run.length)) list.push(run[corner]);
    }
  }
  return Uint32Array.from(list);
}
