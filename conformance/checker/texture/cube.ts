// Which face of a cube map a direction meets, and where (section 3.8.9).
import type { Interval } from '../tolerances.ts';

/** Table 3.21: for each face, the axis and the sign of its s, of its t, and of the face itself. */
const FACES = ['-z -y +x', '+z -y -x', '+x +z +y', '+x -z -y', '+x -y +z', '-x -y -z'].map((row) =>
  row.split(' ').map(([sign, axis]) => ({ axis: 'xyz'.indexOf(axis), sign: sign === '+' ? 1 : -1 })),
);

/** A vector's parts along a face's s and t, and out through it. */
const onFace = (face: number, vector: number[]): number[] => FACES[face].map(({ axis, sign }) => sign * vector[axis]);

/** From 0 to 1 on the face. */
function placeOn(face: number, direction: number[]): number[] {
  const [s, t, major] = onFace(face, direction);
  return [(s / major + 1) / 2, (t / major + 1) / 2];
}

export function directionOf(face: number, s: number, t: number): number[] {
  const direction = [0, 0, 0];
  [2 * s - 1, 2 * t - 1, 1].forEach((part, at) => (direction[FACES[face][at].axis] = FACES[face][at].sign * part));
  return direction;
}

const faceMet = (direction: number[]): number =>
  [...FACES.keys()].find((face) => onFace(face, direction)[2] === Math.max(...direction.map(Math.abs)))!;

/** The same for a vector that is known only to lie in a box. */
export const boxOnFace = (face: number, box: Interval[]): Interval[] =>
  FACES[face].map(({ axis, sign }) => (sign > 0 ? box[axis] : [-box[axis][1], -box[axis][0]]));

/**
 * The column, row and face of the texel that stands at a place one past a face's edge (section 3.8.9.1). A corner has
 * none, and takes its value from the three that meet there.
 */
export function texelsAround(face: number, column: number, row: number, side: number): number[][] {
  const inside = (at: number): number => Math.min(Math.max(at, 0), side - 1);
  const [i, j] = [inside(column), inside(row)];
  if (i === column && j === row) return [[i, j, face]];
  if (i !== column && j !== row) {
    return [[i, j, face], ...texelsAround(face, i, row, side), ...texelsAround(face, column, j, side)];
  }
  // Only just past the edge, so that the other coordinate stays in its texel.
  const [s, t] = [column, row].map((at) => (at < 0 ? -1e-6 : at >= side ? 1 + 1e-6 : (at + 0.5) / side));
  const direction = directionOf(face, s, t);
  const other = faceMet(direction);
  return [[...placeOn(other, direction).map((at) => inside(Math.floor(at * side))), other]];
}
