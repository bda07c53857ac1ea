// Clipping and the viewport transformation in integers of any length, so that nothing is rounded until a window
// coordinate is written down, and then by less than a millionth of a pixel (sections 2.13 and 2.18).

/** Clip x, y, z and w, and then their common denominator. */
export type Position = readonly bigint[];

export type Box = readonly [x: number, y: number, width: number, height: number];

/** Window coordinates are whole numbers of this many parts of a pixel. */
export const PIXEL = 2 ** 20;

export interface WindowPoint {
  x: number;
  y: number;
  /** Clip w. */
  w: number;
  /** Whether float32 arithmetic, in any order, arrives at this very place. */
  isExact: boolean;
}

/** Every float32 is a whole multiple of the smallest one. */
const FLOAT_SCALE = 2 ** 149;

export const positionOf = (clip: readonly number[]): Position =>
  [...clip, 1].map((value) => BigInt(value * FLOAT_SCALE));

export const abs = (value: bigint): bigint => (value < 0n ? -value : value);

export const signOf = (value: bigint): number => Number(value > 0n) - Number(value < 0n);

/** Rounds down, for a positive divisor. */
export const floorDivide = (dividend: bigint, divisor: bigint): bigint =>
  (dividend < 0n ? dividend - divisor + 1n : dividend) / divisor;

/** The quotient as a double, however long the two are. */
export const ratio = (dividend: bigint, divisor: bigint): number => Number((dividend << 256n) / divisor) / 2 ** 256;

const PLANES = [0, 1, 2].flatMap((axis) => [1n, -1n].map((side) => ({ axis, side })));

type Plane = (typeof PLANES)[number];

const distance = (position: Position, { axis, side }: Plane): bigint => position[3] + side * position[axis];

/**
 * Clips a polygon, or a segment if it has two corners. The near and far planes first move outwards by `margin`, in
 * clip coordinates: where a primitive meets them at a shallow angle, a rounding error moves the cut a long way.
 * The other four move outwards by `guard`, in normalized device coordinates.
 */
export function clip(corners: readonly Position[], margin: number, guard = 0): Position[] {
  const shift = BigInt(Math.round(margin * FLOAT_SCALE));
  const band = BigInt(Math.ceil(guard * PIXEL));
  const isSegment = corners.length === 2;
  let kept = [...corners];
  for (const plane of PLANES) {
    const distances = kept.map(
      (corner) =>
        distance(corner, plane) +
        (plane.axis === 2 ? (shift * corner[4]) / BigInt(FLOAT_SCALE) : (band * corner[3]) / BigInt(PIXEL)),
    );
    kept = kept.flatMap((corner, at, all) => {
      const next = (at + 1) % all.length;
      const [here, there] = [distances[at], distances[next]];
      const own = here >= 0n ? [corner] : [];
      if (here >= 0n === there >= 0n || (isSegment && at === 1)) return own;
      return [...own, corner.map((value, axis) => abs(there) * value + abs(here) * all[next][axis])];
    });
  }
  return kept;
}

const isPowerOfTwo = (value: bigint): boolean => (value & (value - 1n)) === 0n;

/** For a position whose w is positive. */
export function toWindow(position: Position, [left, bottom, width, height]: Box): WindowPoint {
  const w = position[3];
  const scaled = [width, height].map((extent, axis) => (position[axis] + w) * BigInt((extent * PIXEL) / 2));
  const [x, y] = scaled.map((value) => Number(floorDivide(value, w)));
  const isWhole = scaled.every((value) => value % w === 0n);
  return { x: x + left * PIXEL, y: y + bottom * PIXEL, w: ratio(w, position[4]), isExact: isWhole && isPowerOfTwo(w) };
}
