// The Stanford bunny and the Utah teapot, with normals, and a camera to see them through.
//
// The bunny was scanned by Greg Turk and Marc Levoy, and is from the Stanford 3D Scanning Repository. The teapot is by
// Martin Newell. Mikola Lysenko packaged both for npm.

import bunnyData from 'bunny';
import { mat4, vec3 } from 'gl-matrix';
import teapotData from 'teapot';

/** Stands on the plane y = 0, centred on the y axis, and is one unit long where it is longest. */
export interface Mesh {
  positions: number[][];
  normals: number[][];
  /** Three for each triangle, counter-clockwise from outside. */
  indices: number[];
}

function prepare({ positions, cells }: typeof bunnyData): Mesh {
  const [low, high] = [Math.min, Math.max].map((extreme) =>
    [0, 1, 2].map((axis) => extreme(...positions.map((p) => p[axis]))),
  );
  const length = Math.max(...high.map((end, axis) => end - low[axis]));
  const foot = [(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2];

  // Summed by position, not by index: the teapot repeats the vertices along the seams of its patches.
  const sums = new Map(positions.map((position) => [position.join(), vec3.create()]));
  for (const cell of cells) {
    const [a, b, c] = cell.map((index) => positions[index]);
    const faceNormal = vec3.cross(
      vec3.create(),
      vec3.subtract(vec3.create(), b, a),
      vec3.subtract(vec3.create(), c, a),
    );
    for (const sum of [a, b, c].map((corner) => sums.get(corner.join())!)) vec3.add(sum, sum, faceNormal);
  }
  return {
    positions: positions.map((position) => position.map((value, axis) => (value - foot[axis]) / length)),
    normals: positions.map((position) => [...vec3.normalize(vec3.create(), sums.get(position.join())!)]),
    indices: cells.flat(),
  };
}

export const bunny = (): Mesh => prepare(bunnyData);
export const teapot = (): Mesh => prepare(teapotData);

export interface Camera {
  eye: [number, number, number];
  target: [number, number, number];
  /** Half the picture's height at a distance of 1. An angle would need `Math.tan`, whose last bits vary by engine. */
  spread: number;
}

const [NEAR, FAR] = [0.25, 12];

/** From world to clip coordinates, column by column. */
export function viewProjection({ eye, target, spread }: Camera, aspect: number): number[] {
  const top = spread * NEAR;
  const projection = mat4.frustum(mat4.create(), -top * aspect, top * aspect, -top, top, NEAR, FAR);
  return [...mat4.multiply(projection, projection, mat4.lookAt(mat4.create(), eye, target, [0, 1, 0]))];
}
