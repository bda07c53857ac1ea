// Cube maps: from a direction to a place on a face, and over the seams between faces (OpenGL ES 3.0, section 3.8.9).
// Faces are numbered +X, -X, +Y, -Y, +Z, -Z.
import { type Float4, Int4, subroutine, type Vector } from '../../compiler/wasm/index.ts';
import type { Texel } from './texels.ts';

const SIGN = 0x80000000;

/** Table 3.21: the face that a direction points at, and how to read any vector as that face's (sc, tc, ma). */
function chooseFace(direction: readonly Float4[]): { face: Int4; inFace: (vector: readonly Float4[]) => Float4[] } {
  const [absX, absY, absZ] = direction.map((component) => component.abs());
  const [isX, isZ] = [absX.gt(absY), absZ.ge(absX.max(absY))];
  const byAxis = <T extends Vector>(x: T, y: T, z: T): T => isZ.select(z, isX.select(x, y));
  const sign = byAxis(direction[0], direction[1], direction[2]).asInt4().and(SIGN);
  return {
    face: byAxis(Int4.of(0), Int4.of(2), Int4.of(4)).or(sign.shrUnsigned(31)),
    inFace: ([x, y, z]) => [
      byAxis(z.neg().xor(sign), x, x.xor(sign)),
      isX.or(isZ).select(y.neg(), z.xor(sign)),
      byAxis(x, y, z),
    ],
  };
}

/** The face, the coordinates on it, and their derivatives by the quotient rule, of which only the magnitude counts. */
export function projectOntoCube(
  direction: readonly Float4[],
  gradients: readonly (readonly Float4[])[],
): { face: Int4; coordinates: Float4[]; gradients: Float4[][] } {
  // A NaN loses every comparison, so it is the major component only as y. It then counts as negative, whatever its sign.
  const y = direction[1];
  const { face, inFace } = chooseFace(direction.with(1, y.or(y.ne(y))));
  const [sc, tc, major] = inFace(direction);
  const inverse = major.reciprocal();
  const half = inverse.mul(0.5);
  const scale = half.abs().and(major.ne(0));
  return {
    face,
    coordinates: [sc, tc].map((minor) => minor.mul(scale).add(0.5)),
    gradients: gradients.map((gradient) => {
      const slopes = inFace(gradient);
      return [sc, tc].map((minor, axis) => slopes[axis].sub(slopes[2].mul(inverse).mul(minor)).mul(half));
    }),
  };
}

/**
 * Where a texel that is at most one step outside its face really is. It is placed on the cube in units of half a texel,
 * folded over the edge, and projected again. Of one that is outside both ways, the row is clamped.
 */
export function acrossSeam([column, row, face]: Texel, size: Int4): Texel {
  return subroutine('over seam', [column, row, face, size], Int4, (x, y, from, side) => {
    const last = side.sub(1);
    const xInside = x.ltUnsigned(side);
    const keptY = xInside.select(y, y.max(0).min(last));
    const inside = xInside.and(keptY.ltUnsigned(side));
    const [sc, tc] = [x, keptY].map((texel) => texel.shl(1).sub(last).toFloat());
    const sign = from.shl(31);
    const major = inside.select(side, last).toFloat().xor(sign);
    const [isX, isZ] = [from.lt(2), from.gt(3)];
    const point = [
      isX.select(major, isZ.select(sc.xor(sign), sc)),
      isX.or(isZ).select(tc.neg(), major),
      isZ.select(major, isX.select(sc.neg(), tc).xor(sign)),
    ];
    const onto = chooseFace(point);
    const [s, t] = onto.inFace(point).map((half) => half.roundSmallToInt().add(last).shr(1));
    return [s, t, onto.face];
  });
}
