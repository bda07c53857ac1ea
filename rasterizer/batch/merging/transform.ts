// Transforms interleaved vertices on the CPU, as a vertex shader would have with the mesh's own matrix.
import { BatchError } from '../errors.ts';

/** Where the attributes that a transform changes lie, in floats. */
export interface TransformLayout {
  stride: number;
  position: number;
  normal?: number;
  tangent?: number;
  /** The tangent's fourth component, which says which way the bitangent points. */
  handedness?: number;
}

/** Matrices are stored column by column. */
export interface Transform {
  /** 4x4. */
  matrix: ArrayLike<number>;
  /** 3x3: the inverse transpose, up to a positive factor, which keeps normals upright under an uneven scale. */
  normalMatrix: number[];
  /** Whether it turns the mesh inside out. */
  mirrors: boolean;
}

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function isAffine(m: ArrayLike<number>): boolean {
  if (m?.length !== 16) return false;
  for (let at = 0; at < 16; at++) if (!Number.isFinite(m[at])) return false;
  return m[3] === 0 && m[7] === 0 && m[11] === 0 && m[15] === 1;
}

export function prepareTransform(m: ArrayLike<number>, mesh: number): Transform {
  if (!isAffine(m)) {
    throw new BatchError(
      `The transform of mesh ${mesh} must be 16 finite numbers, column by column, with a last row of 0, 0, 0, 1.`,
    );
  }
  // The cofactors are the inverse transpose times the determinant, and exist even if a scale is 0.
  const cofactors: number[] = [];
  for (let column = 0; column < 3; column++) {
    const a = ((column + 1) % 3) * 4;
    const b = ((column + 2) % 3) * 4;
    cofactors.push(
      m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1],
      m[a + 2] * m[b] - m[a] * m[b + 2],
      m[a] * m[b + 1] - m[a + 1] * m[b],
    );
  }
  const mirrors = m[0] * cofactors[0] + m[1] * cofactors[1] + m[2] * cofactors[2] < 0;
  return { matrix: m, normalMatrix: mirrors ? cofactors.map((cofactor) => -cofactor) : cofactors, mirrors };
}

/** Multiplies a direction in place by the first three rows and columns of `m`, and makes it a unit vector. */
function transformDirection(vertices: Float32Array, at: number, m: ArrayLike<number>, rows: number): void {
  const u = vertices[at];
  const v = vertices[at + 1];
  const w = vertices[at + 2];
  const x = m[0] * u + m[rows] * v + m[2 * rows] * w;
  const y = m[1] * u + m[rows + 1] * v + m[2 * rows + 1] * w;
  const z = m[2] * u + m[rows + 2] * v + m[2 * rows + 2] * w;
  const length = Math.sqrt(x * x + y * y + z * z);
  const scale = length === 0 ? 0 : 1 / length;
  vertices[at] = x * scale;
  vertices[at + 1] = y * scale;
  vertices[at + 2] = z * scale;
}

/** In place. Other attributes are not touched, so their bits need not be floats. */
export function transformVertices(vertices: Float32Array, layout: TransformLayout, transform: Transform): void {
  const { stride, position, normal, tangent, handedness } = layout;
  const { matrix: m, normalMatrix, mirrors } = transform;
  for (let start = 0; start < vertices.length; start += stride) {
    const at = start + position;
    const x = vertices[at];
    const y = vertices[at + 1];
    const z = vertices[at + 2];
    for (let row = 0; row < 3; row++) vertices[at + row] = m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row];
    if (normal !== undefined) transformDirection(vertices, start + normal, normalMatrix, 3);
    if (tangent !== undefined) transformDirection(vertices, start + tangent, m, 4);
    if (handedness !== undefined && mirrors) vertices[start + handedness] *= -1;
  }
}
