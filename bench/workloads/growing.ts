// Workloads in pairs that differ tenfold in one thing, and one very large draw.
import {
  clear,
  setAttributes,
  setIndices,
  SQUARE,
  useShaders,
  VERTEX_COLOR_SHADERS,
  type Workload,
} from '../workload.ts';
import { textures } from './core/fragments.ts';

/** A grid of cells over the window, each cut into two triangles. Returns the number of indices. */
function setGrid(gl: WebGL2RenderingContext, columns: number, rows: number): number {
  const vertices = new Float32Array((columns + 1) * (rows + 1) * 3);
  const indices = new Uint32Array(columns * rows * SQUARE.length);
  for (let row = 0, vertex = 0, index = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++, vertex++) {
      vertices.set([(2 * column) / columns - 1, (2 * row) / rows - 1, 0], 3 * vertex);
      if (row === rows || column === columns) continue;
      for (const [x, y] of SQUARE) indices[index++] = vertex + (x + 1) / 2 + ((y + 1) / 2) * (columns + 1);
    }
  }
  useShaders(gl, ...VERTEX_COLOR_SHADERS);
  setAttributes(gl, vertices, [3]);
  gl.vertexAttribPointer(1, 3, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(1);
  setIndices(gl, indices);
  return indices.length;
}

/** The grid in `draws` equal draws; with 0, it is uploaded and not drawn. */
function grid(name: string, columns: number, rows: number, draws: number): Workload {
  return {
    name,
    description: `${2 * columns * rows} triangles in ${draws} draws`,
    setUp(gl) {
      const count = setGrid(gl, columns, rows) / draws;
      return () => {
        clear(gl);
        for (let draw = 0; draw < draws; draw++)
          gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * count * draw);
      };
    },
  };
}

export const PAIRS: Record<string, [Workload, Workload]> = {
  triangles: [grid('triangles-1', 500, 500, 1), grid('triangles-10', 2500, 1000, 1)],
  draws: [grid('draws-1', 200, 200, 4000), grid('draws-10', 1000, 400, 40_000)],
  pixels: [
    { ...textures, name: 'pixels-1', size: 648 },
    { ...textures, name: 'pixels-10', size: 2049 },
  ],
};

export const HUGE = { uploaded: grid('huge-uploaded', 2500, 2000, 0), drawn: grid('huge-drawn', 2500, 2000, 1) };
