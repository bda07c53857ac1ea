// A field of grass tufts: the mesh of one tuft, where each stands, and how the wind bends it.

import { Random, times } from '../../conformance/suites/kit/random.ts';
import { VertexBuffer, VertexFormat } from '../../rasterizer/batch/index.ts';

export interface Field {
  /** One tuft. */
  vertices: VertexBuffer;
  indices: number[];
  count: number;
  /** Writes the matrix of a tuft, at a time in frames, into 16 floats. */
  place(matrix: Float32Array, tuft: number, time: number): void;
}

const FORMAT = new VertexFormat({
  position: { type: 'f32', size: 3 },
  normal: { type: 'f32', size: 3 },
  color: { type: 'u8', size: 3, fetch: 'normalized' },
});

/** A unit vector in the ground's plane. An angle would need `Math.sin`, whose last bits vary by engine. */
function heading(random: Random): [x: number, z: number] {
  const [x, z] = [random.between(-1, 1), random.between(-1, 1)];
  const length = Math.sqrt(x * x + z * z);
  return [x / length, z / length];
}

/** A smooth wave from -1 to 1 with a period of 1, made of two parabolas. */
function wave(phase: number): number {
  const along = 2 * (phase - Math.floor(phase)) - 1;
  return 4 * along * (1 - Math.abs(along));
}

/** Each blade has five vertices and three triangles, and arches away from the middle. */
function makeTuft(blades: number, random: Random): Pick<Field, 'vertices' | 'indices'> {
  const [position, normal, color]: number[][][] = [[], [], []];
  const indices: number[] = [];
  for (let blade = 0; blade < blades; blade++) {
    const [x, z] = heading(random);
    const [height, arch, dryness] = [random.between(0.6, 1), random.between(0.15, 0.5), random.between(0, 0.25)];
    // Many blades are thin ones, so that a tuft covers about as many pixels however many it has.
    const halfWidth = 0.2 / blades;
    indices.push(...[0, 1, 2, 2, 1, 3, 2, 3, 4].map((corner) => position.length + corner));
    for (const [up, side] of [
      [0, -1],
      [0, 1],
      [0.55, -0.8],
      [0.55, 0.8],
      [1, 0],
    ]) {
      const out = 0.04 + arch * up * up;
      position.push([x * out - z * side * halfWidth, height * up, z * out + x * side * halfWidth]);
      normal.push([-x * 0.6, 0.8, -z * 0.6]);
      color.push([0.06 + (0.42 + dryness) * up, 0.2 + 0.62 * up, 0.05 + 0.18 * up]);
    }
  }
  return { vertices: VertexBuffer.from(FORMAT, { position, normal, color }, { name: 'tuft' }), indices };
}

export function makeField({ count = 2000, blades = 5 } = {}): Field {
  const random = new Random(7);
  const tufts = times(count, () => {
    const distance = 5.4 * Math.sqrt(random.between(0.01, 1));
    return {
      x: random.between(-1, 1) * (0.4 + 0.56 * distance),
      z: 2.6 - distance,
      turn: heading(random),
      width: random.between(0.2, 0.3),
      height: random.between(0.16, 0.36),
    };
  });
  return {
    ...makeTuft(blades, new Random(3)),
    count,
    place(matrix, tuft, time) {
      const { x, z, turn, width, height } = tufts[tuft];
      const lean = height * (0.2 + 0.25 * wave(time / 60 + x / 3 + z / 5));
      matrix.set([
        turn[0] * width,
        0,
        turn[1] * width,
        0,
        lean,
        height,
        0,
        0,
        -turn[1] * width,
        0,
        turn[0] * width,
        0,
        x,
        0,
        z,
        1,
      ]);
    },
  };
}
